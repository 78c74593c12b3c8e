package dev.kindred.datastore.catalog;

import dev.kindred.datastore.codec.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog holds for one property of a kind. Facts and types are only ever added, by the commit that makes
 * them true, so a planner that does not see one can rely on its absence.
 *
 * @param id the number that stands for the name in bodies
 * @param indexId the number of the property's own index
 * @param types one bit for each {@link ValueType#tag} that was written
 */
public record PropertyInfo(
        String name,
        int id,
        int indexId,
        int facts,
        int types,
        @Nullable String referencedKind,
        @Nullable Object defaultValue) {
    /** Some entity lacks it. */
    public static final int MISSING = 1;
    /** Some value has no entry in the property's own index. */
    public static final int UNINDEXED = 2;
    /** Some entity has several values. */
    public static final int MULTIPLE = 4;
    /** Some unindexed value is an embedded entity, of whose properties the catalog knows nothing. */
    public static final int HIDES = 8;
    /** A declared index has replaced the property's own, which gets no more entries. */
    public static final int RETIRED = 16;
    /** Some value was written as indexed. */
    public static final int INDEXED = 32;

    /** Whether any of the facts holds. */
    public boolean has(int anyOf) {
        return (facts & anyOf) != 0;
    }

    public boolean hasHeld(ValueType type) {
        return (types & 1 << type.tag) != 0;
    }

    PropertyInfo with(int newFacts, int newTypes) {
        return new PropertyInfo(name, id, indexId, newFacts, newTypes, referencedKind, defaultValue);
    }

    PropertyInfo referringTo(@Nullable String kind) {
        return new PropertyInfo(name, id, indexId, facts, types, kind, defaultValue);
    }

    PropertyInfo withDefault(@Nullable Object value) {
        return new PropertyInfo(name, id, indexId, facts, types, referencedKind, value);
    }
}
