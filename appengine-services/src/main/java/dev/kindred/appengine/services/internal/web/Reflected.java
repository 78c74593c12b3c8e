package dev.kindred.appengine.services.internal.web;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object of a servlet container, or null. */
record Reflected(@Nullable Object target) {
    boolean has(String method) {
        return target != null
                && Stream.of(target.getClass().getMethods())
                        .anyMatch(each -> each.getName().equals(method));
    }

    Reflected call(String name, Object... arguments) {
        Class<?> type = requireNonNull(target).getClass();
        try {
            for (Method method : type.getMethods()) {
                if (method.getName().equals(name) && accepts(method.getParameterTypes(), arguments)) {
                    // The class may be a private one that implements a public interface.
                    method.trySetAccessible();
                    return new Reflected(method.invoke(target, arguments));
                }
            }
            throw new NoSuchMethodException(name);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "Kindred cannot call " + type.getName() + "." + name + " in this version of the servlet container.",
                    e);
        }
    }

    /** The values of some of its fields, as far as the module system lets them be read. */
    List<Reflected> fields(Predicate<Field> wanted) {
        List<Reflected> values = new ArrayList<>();
        for (Class<?> type = target == null ? null : target.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (wanted.test(field) && field.trySetAccessible()) {
                    try {
                        values.add(new Reflected(field.get(target)));
                    } catch (IllegalAccessException e) {
                        throw new IllegalStateException(e);
                    }
                }
            }
        }
        return values;
    }

    private static boolean accepts(Class<?>[] types, Object[] arguments) {
        return types.length == arguments.length
                && IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]));
    }

    boolean isTrue() {
        return Boolean.TRUE.equals(target);
    }

    int number() {
        return (Integer) requireNonNull(target);
    }

    String text() {
        return String.valueOf(target);
    }

    /** The elements of an array or a collection, or else the object itself if it is not null. */
    List<Reflected> each() {
        Stream<?> elements = target instanceof Object[] array
                ? Stream.of(array)
                : target instanceof Collection<?> collection ? collection.stream() : Stream.ofNullable(target);
        return elements.map(Reflected::new).toList();
    }

    Set<String> texts() {
        return each().stream().map(Reflected::text).collect(Collectors.toSet());
    }
}
