package dev.kindred.internal.model;

import dev.kindred.datastore.EmbeddedEntity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What makes an attribute a collection.
 *
 * @param key for a map, what its keys are
 * @param keyAttribute for a map whose keys are an attribute of its elements, the way to that; keys are then not stored
 * @param keyProperty where elements are entities that keep the link, their property for the list position or map key
 * @param orderBy the order in which the elements are loaded
 */
public record Plural(
        Shape shape,
        @Nullable ValueModel key,
        List<Attribute> keyAttribute,
        @Nullable String keyProperty,
        List<ElementOrder> orderBy) {
    /** The property of a stored map entry that holds its key. */
    public static final String ENTRY_KEY = "key";
    /** The property of a stored map entry that holds its value. */
    public static final String ENTRY_VALUE = "value";

    /** Where an element of a BAG has the position that it had in a list on App Engine. */
    public static final String IMPORTED_POSITION = "$position";

    /** The stored form of a map's entry. */
    public static EmbeddedEntity entry(Attribute map, @Nullable Object key, @Nullable Object value) {
        boolean indexed = map.is(Attribute.Trait.INDEXED);
        return EmbeddedEntity.builder()
                .set(ENTRY_KEY, key, indexed)
                .set(ENTRY_VALUE, value, indexed)
                .build();
    }

    /** A LIST has an order column, and so positions; a list without one is a BAG. */
    public enum Shape {
        BAG,
        SET,
        LIST,
        MAP
    }

    /** An attribute of the elements to sort by; with an empty path, the element itself. */
    public record ElementOrder(List<Attribute> path, boolean descending) {}

    /** Whether, kept in a property, this is a list of embedded entities that each hold a key and a value. */
    public boolean hasEntries() {
        return shape == Shape.MAP && keyAttribute.isEmpty();
    }
}
