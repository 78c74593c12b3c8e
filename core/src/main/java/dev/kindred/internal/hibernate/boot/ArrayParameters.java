package dev.kindred.internal.hibernate.boot;

import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.hibernate.dialect.Dialect;
import org.hibernate.tool.schema.extract.spi.ColumnTypeInformation;
import org.hibernate.type.descriptor.ValueBinder;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.jdbc.ArrayJdbcType;
import org.hibernate.type.descriptor.jdbc.ArrayJdbcTypeConstructor;
import org.hibernate.type.descriptor.jdbc.BasicBinder;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.hibernate.type.spi.TypeConfiguration;

/** Binds an array as its elements. Hibernate would have the session's connection make it, and a session has none. */
final class ArrayParameters extends ArrayJdbcTypeConstructor {
    @Override
    public JdbcType resolveType(
            TypeConfiguration types, Dialect dialect, JdbcType element, ColumnTypeInformation column) {
        return new PlainArray(element);
    }

    private static final class PlainArray extends ArrayJdbcType {
        private static final long serialVersionUID = 1;

        PlainArray(JdbcType element) {
            super(element);
        }

        @Override
        public <X> ValueBinder<X> getBinder(JavaType<X> type) {
            ValueBinder<X> standard = super.getBinder(type);
            return new BasicBinder<>(type, this) {
                private static final long serialVersionUID = 1;

                @Override
                public Object getBindValue(X value, WrapperOptions options) throws SQLException {
                    return standard.getBindValue(value, options);
                }

                @Override
                protected void doBind(PreparedStatement statement, X value, int index, WrapperOptions options)
                        throws SQLException {
                    statement.setObject(index, getBindValue(value, options));
                }

                @Override
                protected void doBind(CallableStatement statement, X value, String name, WrapperOptions options)
                        throws SQLException {
                    statement.setObject(name, getBindValue(value, options));
                }
            };
        }
    }
}
