package dev.kindred.internal.hibernate.query.compile;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.hibernate.property.access.spi.Setter;
import org.hibernate.query.SemanticException;
import org.hibernate.query.sqm.tree.domain.SqmMapEntryReference;
import org.hibernate.query.sqm.tree.expression.SqmLiteralNull;
import org.hibernate.query.sqm.tree.select.SqmDynamicInstantiation;
import org.hibernate.query.sqm.tree.select.SqmDynamicInstantiationArgument;
import org.hibernate.query.sqm.tree.select.SqmSelectableNode;

/** Works out how the selected values are put together: constructor calls, lists, maps, arrays and map entries. */
final class ResultShapes {
    private final List<TypedExpr> outputs;
    private final Compilation compilation;
    private int next;

    private record Typed(ResultShape shape, Class<?> javaType) {}

    ResultShapes(List<TypedExpr> outputs, Compilation compilation) {
        this.outputs = outputs;
        this.compilation = compilation;
    }

    /** Call it for each selected item in turn. */
    ResultShape of(SqmSelectableNode<?> node) {
        return typed(node).shape;
    }

    private Typed typed(SqmSelectableNode<?> node) {
        List<Typed> parts = Selects.components(node).stream().map(this::typed).toList();
        if (parts.isEmpty()) {
            int index = next++;
            return new Typed(
                    values -> values[index],
                    node instanceof SqmLiteralNull && outputs.get(index).javaType() == Object.class
                            ? Void.class
                            : outputs.get(index).javaType());
        }
        Function<Object[], Object> combine = combiner(node, parts);
        ResultShape shape = values -> combine.apply(
                parts.stream().map(part -> part.shape.build(values)).toArray());
        return new Typed(shape, Types.javaType(node));
    }

    private Function<Object[], Object> combiner(SqmSelectableNode<?> node, List<Typed> parts) {
        if (node instanceof SqmMapEntryReference) {
            return values -> new java.util.AbstractMap.SimpleImmutableEntry<>(values[0], values[1]);
        }
        if (!(node instanceof SqmDynamicInstantiation<?> instantiation)) {
            return values -> values;
        }
        List<String> aliases = instantiation.getArguments().stream()
                .map(SqmDynamicInstantiationArgument::getAlias)
                .toList();
        return switch (instantiation.getInstantiationTarget().getNature()) {
            case LIST -> values -> new ArrayList<>(Arrays.asList(values));
            case MAP ->
                values -> {
                    Map<String, Object> map = new HashMap<>();
                    for (int i = 0; i < values.length; i++) {
                        map.put(Objects.toString(aliases.get(i), Integer.toString(i)), values[i]);
                    }
                    return map;
                };
            case CLASS -> creator(instantiation.getInstantiationTarget().getJavaType(), parts, aliases);
        };
    }

    private Function<Object[], Object> creator(Class<?> type, List<Typed> parts, List<String> aliases) {
        List<Class<?>> types = parts.stream().<Class<?>>map(Typed::javaType).toList();
        Constructor<?> constructor = SqmInternals.constructor(type, types, compilation.factory);
        if (constructor != null) {
            return calling(constructor);
        }
        Constructor<?> plain = SqmInternals.constructor(type, List.of(), compilation.factory);
        if (plain == null || aliases.stream().anyMatch(Objects::isNull)) {
            throw new SemanticException(type.getName() + " has no constructor that takes " + types + ".");
        }
        Function<Object[], Object> create = calling(plain);
        List<Setter> setters =
                aliases.stream().map(alias -> SqmInternals.setter(type, alias)).toList();
        return values -> {
            Object bean = create.apply(new Object[0]);
            for (int i = 0; i < values.length; i++) {
                setters.get(i).set(bean, values[i]);
            }
            return bean;
        };
    }

    private static Function<Object[], Object> calling(Constructor<?> constructor) {
        constructor.setAccessible(true);
        return values -> {
            try {
                return constructor.newInstance(values);
            } catch (ReflectiveOperationException | IllegalArgumentException e) {
                throw SqmInternals.instantiationFailure(
                        "The query cannot call " + constructor + " with " + Arrays.toString(values),
                        e instanceof InvocationTargetException thrown ? thrown.getCause() : e);
            }
        };
    }
}
