package dev.kindred.internal.hibernate.persist;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Values;
import dev.kindred.internal.hibernate.mapping.Mapping.CollectionBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a collection's stored elements in order, and into the form in which Hibernate takes them. */
final class CollectionContents {
    private CollectionContents() {}

    /** An element in stored form: its map key or position, its value, and the entity that the value refers to. */
    record Item(
            @Nullable Object key,
            @Nullable Object value,
            @Nullable Entity entity) {}

    static List<@Nullable Object> of(CollectionBinding binding, List<Item> stored, Hydration hydration) {
        Attribute attribute = binding.attribute();
        Plural plural = binding.plural();
        List<Item> items = new ArrayList<>(stored);
        if (plural.shape() == Plural.Shape.LIST) {
            // Elements from before there was an order column come last.
            items.sort(Comparator.comparing(item -> item.key() instanceof Long position ? position : Long.MAX_VALUE));
        } else if (!plural.orderBy().isEmpty()) {
            items.sort(order(attribute, plural));
        }
        List<@Nullable Object> state = new ArrayList<>(items.size());
        for (Item item : items) {
            boolean dangling = attribute.target() != null && item.entity() == null;
            Object element = dangling ? null : hydration.value(attribute.value(), item.value());
            if (plural.shape() == Plural.Shape.LIST) {
                while (item.key() instanceof Long position && state.size() < position) {
                    state.add(null);
                }
                state.add(element);
            } else if (element != null && plural.shape() == Plural.Shape.MAP) {
                List<Attribute> path = plural.keyAttribute();
                Object key = path.isEmpty()
                        ? hydration.value(requireNonNull(plural.key()), item.key())
                        : hydration.value(Attribute.last(path).value(), read(attribute, item, path));
                state.add(new Object[] {key, element});
            } else if (element != null) {
                state.add(element);
            }
        }
        return state;
    }

    private static Comparator<Item> order(Attribute attribute, Plural plural) {
        return plural.orderBy().stream()
                .map(term -> {
                    Comparator<Item> ascending =
                            (a, b) -> Values.compare(read(attribute, a, term.path()), read(attribute, b, term.path()));
                    return term.descending() ? ascending.reversed() : ascending;
                })
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    private static @Nullable Object read(Attribute collection, Item item, List<Attribute> path) {
        ClassModel target = collection.target();
        if (target != null) {
            return item.entity() == null ? null : Attribute.read(path, target.kind(), item.entity(), item.entity());
        }
        Object value = item.value();
        for (Attribute step : path) {
            value = value instanceof EmbeddedEntity embedded ? embedded.get(requireNonNull(step.property())) : null;
        }
        return value;
    }
}
