package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Stands before one of H2's JDBC objects, and hands on the calls that a subclass does not take. */
public abstract class JdbcGuard<T> implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};

    private final Class<? extends T> type;
    private @Nullable T proxy;
    protected final T target;

    protected JdbcGuard(Class<? extends T> type, T target) {
        this.target = target;
        this.type = type;
    }

    /** What callers get in the target's place. A native query never asks for its connection's. */
    public final T proxy() {
        if (proxy == null) {
            proxy = type.cast(Proxy.newProxyInstance(JdbcGuard.class.getClassLoader(), new Class<?>[] {type}, this));
        }
        return proxy;
    }

    protected abstract @Nullable Object call(Method method, Object[] arguments) throws SQLException;

    @Override
    @SuppressWarnings("ReferenceEquality")
    public final @Nullable Object invoke(Object self, Method method, Object @Nullable [] given) throws SQLException {
        Object[] arguments = given == null ? NO_ARGUMENTS : given;
        return switch (method.getName()) {
            case "equals" -> self == arguments[0];
            case "hashCode" -> System.identityHashCode(self);
            case "toString" -> target.toString();
            case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(self);
            case "unwrap" -> {
                if (!((Class<?>) arguments[0]).isInstance(self)) {
                    throw new SQLException("Kindred's SQL objects wrap no " + arguments[0] + ".");
                }
                yield self;
            }
            default -> call(method, arguments);
        };
    }

    protected final @Nullable Object forward(Method method, Object[] arguments) throws SQLException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
