package dev.kindred.appengine.internal;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An object of a servlet container, or null. */
public record Reflected(@Nullable Object target) {
    /** By name, and those of interfaces first, since a class may be private or in a module that is closed. */
    private static final ClassValue<Map<String, List<Method>>> METHODS = new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
            return Stream.concat(
                            Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                                    .flatMap(each -> Stream.of(each.getInterfaces())),
                            Stream.of(type))
                    .flatMap(each -> Stream.of(each.getMethods()))
                    .filter(method -> !Modifier.isStatic(method.getModifiers()) && method.trySetAccessible())
                    .collect(Collectors.groupingBy(Method::getName));
        }
    };

    public boolean has(String method) {
        return target != null && METHODS.get(target.getClass()).containsKey(method);
    }

    /** For a method from which no checked exception is expected. */
    public Reflected call(String name, Object... arguments) {
        try {
            return invoke(name, arguments);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(
                    "Kindred cannot call " + requireNonNull(target).getClass().getName() + "." + name
                            + " in this version of the servlet container.",
                    e);
        }
    }

    /** Throws what the method throws. */
    public Reflected invoke(String name, Object... arguments) throws Exception {
        for (Method method : METHODS.get(requireNonNull(target).getClass()).getOrDefault(name, List.of())) {
            if (accepts(method.getParameterTypes(), arguments)) {
                try {
                    return new Reflected(method.invoke(target, arguments));
                } catch (InvocationTargetException e) {
                    if (e.getCause() instanceof Error error) {
                        throw error;
                    }
                    throw e.getCause() instanceof Exception cause ? cause : e;
                }
            }
        }
        throw new NoSuchMethodException(name);
    }

    /** The values of some of its fields, as far as the module system lets them be read. */
    public List<Reflected> fields(Predicate<Field> wanted) {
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
                && IntStream.range(0, types.length)
                        .allMatch(i -> MethodType.methodType(types[i])
                                .wrap()
                                .returnType()
                                .isInstance(arguments[i]));
    }

    public boolean isTrue() {
        return Boolean.TRUE.equals(target);
    }

    public int number() {
        return (Integer) requireNonNull(target);
    }

    public String text() {
        return String.valueOf(target);
    }

    /** The elements of an array, a collection or an enumeration, or else the object itself if it is not null. */
    public List<Reflected> each() {
        Stream<?> elements = target instanceof Object[] array
                ? Stream.of(array)
                : target instanceof Collection<?> collection
                        ? collection.stream()
                        : target instanceof Enumeration<?> all
                                ? Collections.list(all).stream()
                                : Stream.ofNullable(target);
        return elements.map(Reflected::new).toList();
    }

    public Set<String> texts() {
        return each().stream().map(Reflected::text).collect(Collectors.toSet());
    }
}
