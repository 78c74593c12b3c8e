package dev.kindred.internal.model;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.PropertyContainer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and changes values deep inside an entity. */
public final class PropertyPaths {
    private PropertyPaths() {}

    public static List<Attribute> plus(List<Attribute> path, Attribute step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }

    /** The entity with the attribute at the end of a path set to a stored value, and all else as it was. */
    public static Entity with(Entity entity, List<Attribute> path, @Nullable Object value) {
        Attribute first = path.get(0);
        String name = requireNonNull(first.property());
        return entity.toBuilder()
                .set(name, within(entity.get(name), path, 1, value), first.is(Attribute.Trait.INDEXED))
                .build();
    }

    /** The same for an embedded entity, which may be null before and after. */
    public static @Nullable Object within(@Nullable Object embedded, List<Attribute> path, @Nullable Object value) {
        return within(embedded, path, 0, value);
    }

    /** What the property at the end of a path holds, without defaults or conversion. */
    public static @Nullable Object held(@Nullable Object container, List<Attribute> path) {
        Object held = container;
        for (Attribute step : path) {
            held = held instanceof PropertyContainer properties ? properties.get(step.storedName()) : null;
        }
        return held;
    }

    private static @Nullable Object within(
            @Nullable Object old, List<Attribute> path, int depth, @Nullable Object value) {
        if (depth == path.size()) {
            return value;
        }
        Attribute step = path.get(depth);
        String name = requireNonNull(step.property());
        EmbeddedEntity before = old instanceof EmbeddedEntity embedded
                ? embedded
                : EmbeddedEntity.builder().build();
        EmbeddedEntity after = before.toBuilder()
                .set(name, within(before.get(name), path, depth + 1, value), step.is(Attribute.Trait.INDEXED))
                .build();
        return depth > 0 && path.get(depth - 1).value() instanceof ValueModel.Embedded type
                ? type.orNull(after)
                : orNull(after);
    }

    /** An embeddable whose attributes are all null is null, as it is in SQL. */
    public static @Nullable EmbeddedEntity orNull(EmbeddedEntity embedded) {
        return embedded.properties().values().stream().allMatch(Objects::isNull) ? null : embedded;
    }

    /** Every value under a dotted name, which may lead through lists. A property's own name may have dots too. */
    public static List<Object> valuesAt(@Nullable Object holder, String name) {
        List<Object> found = new ArrayList<>();
        collect(holder, name, found);
        return found;
    }

    private static void collect(@Nullable Object holder, String name, List<Object> found) {
        if (!(holder instanceof PropertyContainer container)) {
            return;
        }
        found.addAll(Attribute.elementsOf(container.get(name)));
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            for (Object inner : Attribute.elementsOf(container.get(name.substring(0, dot)))) {
                collect(inner, name.substring(dot + 1), found);
            }
        }
    }
}
