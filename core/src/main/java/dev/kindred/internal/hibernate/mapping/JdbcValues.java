package dev.kindred.internal.hibernate.mapping;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.atomic.AtomicReference;
import org.hibernate.HibernateException;
import org.hibernate.type.descriptor.ValueBinder;
import org.hibernate.type.descriptor.ValueExtractor;
import org.hibernate.type.descriptor.WrapperOptions;
import org.hibernate.type.descriptor.java.JavaType;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.jspecify.annotations.Nullable;

/**
 * Converts between an attribute's value and what a JDBC driver would be handed for it. Only the JDBC type knows which
 * of the Java type's conversions it asks for, so its binder and extractor run against a statement and a result of one value.
 */
final class JdbcValues {
    private final ValueBinder<Object> binder;
    private final ValueExtractor<Object> extractor;
    private final JavaType<Object> columnType;
    private final WrapperOptions options;

    /** @param columnType a type of Hibernate's own for the column's values */
    JdbcValues(JavaType<Object> javaType, JdbcType jdbcType, JavaType<Object> columnType, WrapperOptions options) {
        this.binder = jdbcType.getBinder(javaType);
        this.extractor = jdbcType.getExtractor(javaType);
        this.columnType = columnType;
        this.options = options;
    }

    @Nullable
    Object toColumn(Object value) {
        AtomicReference<@Nullable Object> bound = new AtomicReference<>();
        PreparedStatement statement = proxy(PreparedStatement.class, (self, method, arguments) -> {
            requireAccessor(method, "set", 2);
            bound.set(method.getName().equals("setNull") ? null : columnType.wrap(arguments[1], options));
            return null;
        });
        try {
            binder.bind(statement, value, 1, options);
            return bound.get();
        } catch (SQLException e) {
            throw new HibernateException("A " + value.getClass().getName() + " cannot be stored: " + e.getMessage(), e);
        }
    }

    @Nullable
    Object fromColumn(Object value) {
        ResultSet row = proxy(ResultSet.class, (self, method, arguments) -> {
            if (method.getName().equals("wasNull")) {
                return false;
            }
            requireAccessor(method, "get", 1);
            Class<?> wanted = arguments[arguments.length - 1] instanceof Class<?> given
                    ? given
                    : MethodType.methodType(method.getReturnType()).wrap().returnType();
            return wanted.isInstance(value) ? value : columnType.unwrap(value, wanted, options);
        });
        try {
            return extractor.extract(row, 1, options);
        } catch (SQLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static void requireAccessor(Method method, String prefix, int parameters) throws SQLException {
        if (!method.getName().startsWith(prefix) || method.getParameterCount() < parameters) {
            throw new SQLFeatureNotSupportedException(
                    "its JdbcType calls " + method.getName() + ", which needs a database. Use an AttributeConverter.");
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(JdbcValues.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
