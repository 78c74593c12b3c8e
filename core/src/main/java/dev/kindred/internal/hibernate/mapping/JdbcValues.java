package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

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
    Object toColumn(@Nullable Object value) {
        AtomicReference<@Nullable Object> bound = new AtomicReference<>();
        PreparedStatement statement = proxy(PreparedStatement.class, (self, method, arguments) -> {
            requireAccessor(method, "set", 2);
            bound.set(method.getName().equals("setNull") ? null : inColumnType(arguments[1]));
            return null;
        });
        try {
            binder.bind(statement, value, 1, options);
            return bound.get();
        } catch (SQLException e) {
            throw new HibernateException(
                    (value == null ? "Null" : "A " + value.getClass().getName()) + " cannot be stored: "
                            + e.getMessage(),
                    e);
        }
    }

    @Nullable
    Object fromColumn(@Nullable Object value) {
        ResultSet row = proxy(ResultSet.class, (self, method, arguments) -> {
            if (method.getName().equals("wasNull")) {
                return value == null;
            }
            requireAccessor(method, "get", 1);
            if (value == null) {
                return method.getReturnType().isPrimitive()
                        ? java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(method.getReturnType(), 1), 0)
                        : null;
            }
            Class<?> wanted = arguments[arguments.length - 1] instanceof Class<?> given
                    ? given
                    : MethodType.methodType(method.getReturnType()).wrap().returnType();
            return converted(value, columnType, wanted);
        });
        try {
            return extractor.extract(row, 1, options);
        } catch (SQLException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private @Nullable Object inColumnType(@Nullable Object bound) {
        try {
            return columnType.wrap(bound, options);
        } catch (HibernateException unknownToTheColumn) {
            return converted(requireNonNull(bound), descriptor(bound.getClass()), columnType.getJavaTypeClass());
        }
    }

    /** A driver converts between more classes than any one of Hibernate's types does, so both are asked. */
    private Object converted(Object value, JavaType<Object> from, Class<?> wanted) {
        try {
            return wanted.isInstance(value) ? value : from.unwrap(value, wanted, options);
        } catch (HibernateException unknownToTheValue) {
            return descriptor(wanted).wrap(value, options);
        }
    }

    @SuppressWarnings("unchecked") // it is given values of that class only
    private JavaType<Object> descriptor(Class<?> type) {
        JavaType<?> known = options.getTypeConfiguration().getJavaTypeRegistry().findDescriptor(type);
        if (known == null) {
            throw new HibernateException(
                    "A custom type binds or reads a %s, and its column holds a %s. Use a class of JDBC's own, or an AttributeConverter."
                            .formatted(type.getName(), columnType.getTypeName()));
        }
        return (JavaType<Object>) known;
    }

    private static void requireAccessor(Method method, String prefix, int parameters) throws SQLException {
        if (!method.getName().startsWith(prefix) || method.getParameterCount() < parameters) {
            throw new SQLFeatureNotSupportedException(
                    "its type calls " + method.getName() + ", which needs a database. Use an AttributeConverter.");
        }
    }

    static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(JdbcValues.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
