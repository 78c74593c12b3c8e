package dev.kindred.internal.hibernate.session;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Revisions;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs each call of the native API under the timeout of the session's transaction, if that has one at the time.
 *
 * @param target a datastore, or something from it that reads later
 */
record TimedCalls(Object target, Supplier<@Nullable Deadline> deadline) implements InvocationHandler {
    static <T> T of(Class<T> type, Object target, Supplier<@Nullable Deadline> deadline) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, new TimedCalls(target, deadline)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(
                    this,
                    method.getName().equals("equals") ? new Object[] {handlerOf(requireNonNull(arguments)[0])} : null);
        }
        Deadline limit = deadline.get();
        if (limit == null) {
            return call(method, arguments);
        }
        Class<?> type = method.getReturnType();
        if (type == Stream.class && method.isDefault()) {
            // Its results must come through the proxy too.
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }
        Object result = limit.<@Nullable Object>call(() -> call(method, arguments));
        return type == Results.class || type == Revisions.class ? of(type, requireNonNull(result), deadline) : result;
    }

    private static @Nullable Object handlerOf(@Nullable Object other) {
        return other != null && Proxy.isProxyClass(other.getClass()) ? Proxy.getInvocationHandler(other) : null;
    }

    private @Nullable Object call(Method method, Object @Nullable [] arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            // The native API declares no checked exceptions.
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
