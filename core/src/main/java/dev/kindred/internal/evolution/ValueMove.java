package dev.kindred.internal.evolution;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.PropertyPaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes a value from one dotted path of an entity to another. All moves of an entity read it as it was, so two may swap.
 *
 * @param inElements for a collection, the moves within each element, where an empty path is the element itself
 */
record ValueMove(String from, String to, List<ValueMove> inElements) {
    private record Held(@Nullable Object value, boolean indexed) {}

    /** Where the value of a removed attribute goes when another takes its name. */
    static String displaced(String path) {
        return path + "$displaced";
    }

    /** @param inUse whether a stored path holds some attribute's values */
    static List<ValueMove> of(List<AttributeRenames.Pair> pairs, Predicate<String> inUse) {
        Map<List<String>, List<ValueMove>> collections = new LinkedHashMap<>();
        for (AttributeRenames.Pair pair : pairs) {
            List<ValueMove> inElements = collections.computeIfAbsent(
                    List.of(pair.source().collection(), pair.now().collection()), unused -> new ArrayList<>());
            if (!pair.source().inElement().equals(pair.now().inElement())) {
                inElements.add(
                        new ValueMove(pair.source().inElement(), pair.now().inElement(), List.of()));
            }
        }
        List<ValueMove> moves = new ArrayList<>();
        collections.forEach((paths, inElements) -> moves.add(new ValueMove(
                paths.get(0), paths.get(1), withDisplaced(inElements, path -> inUse.test(paths.get(0) + "." + path)))));
        return withDisplaced(moves, inUse);
    }

    private static List<ValueMove> withDisplaced(List<ValueMove> moves, Predicate<String> inUse) {
        List<ValueMove> all = new ArrayList<>(moves);
        for (ValueMove move : moves) {
            if (inUse.test(move.to)
                    && moves.stream().noneMatch(other -> AttributePaths.isWithin(other.from, move.to))) {
                all.add(new ValueMove(move.to, displaced(move.to), List.of()));
            }
        }
        return all;
    }

    static Entity apply(List<ValueMove> moves, Entity entity) {
        if (moves.isEmpty()) {
            return entity;
        }
        Entity.Builder moved = Entity.builder(entity.key());
        if (apply(moves, new Held(entity, true)) instanceof PropertyContainer values) {
            values.properties().forEach((name, value) -> moved.set(name, value, values.isIndexed(name)));
        }
        return moved.build();
    }

    private static @Nullable Object apply(List<ValueMove> moves, Held holder) {
        Object result = holder.value;
        for (ValueMove move : moves) {
            result = with(result, move.from, null);
        }
        for (ValueMove move : moves) {
            Held held = read(holder, move.from);
            // A value that was copied to its new place beforehand stays there.
            if (held != null && (held.value != null || read(new Held(result, true), move.to) == null)) {
                result = with(result, move.to, move.withElementsMoved(held));
            }
        }
        return result;
    }

    private Held withElementsMoved(Held collection) {
        if (inElements.isEmpty() || collection.value == null) {
            return collection;
        }
        return new Held(
                Attribute.elementsOf(collection.value).stream()
                        .map(element -> orNull(apply(inElements, new Held(element, collection.indexed))))
                        .toList(),
                true);
    }

    /** Null if the property is missing. All that lies in a null embeddable is null. */
    private static @Nullable Held read(Held holder, String path) {
        if (path.isEmpty() || holder.value == null) {
            return holder;
        }
        String[] parts = path.split("\\.", 2);
        return holder.value instanceof PropertyContainer container && container.has(parts[0])
                ? read(
                        new Held(container.get(parts[0]), container.isIndexed(parts[0])),
                        parts.length > 1 ? parts[1] : "")
                : null;
    }

    /** @param held null to remove the property */
    private static @Nullable Object with(@Nullable Object holder, String path, @Nullable Held held) {
        if (path.isEmpty()) {
            return held == null ? null : held.value;
        }
        String[] parts = path.split("\\.", 2);
        PropertyContainer container = holder instanceof PropertyContainer found
                ? found
                : EmbeddedEntity.builder().build();
        if (held == null && !container.has(parts[0])) {
            return holder;
        }
        EmbeddedEntity.Builder copy = EmbeddedEntity.builder();
        container.properties().forEach((name, value) -> copy.set(name, value, container.isIndexed(name)));
        if (parts.length > 1) {
            copy.set(parts[0], orNull(with(container.get(parts[0]), parts[1], held)), true);
        } else if (held == null) {
            copy.remove(path);
        } else {
            copy.set(path, held.value, held.indexed);
        }
        return copy.build();
    }

    private static @Nullable Object orNull(@Nullable Object value) {
        return value instanceof EmbeddedEntity embedded ? PropertyPaths.orNull(embedded) : value;
    }
}
