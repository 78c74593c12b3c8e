package dev.kindred.datastore;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * What the datastore keeps true of a kind, whoever writes it. Entities may still have any properties.
 *
 * @param owners kinds that own their children of this kind: such a child needs its parent, and is deleted with it
 * @param located whether ids are unique across parents, so that {@link Operations#locateAll} finds an entity by id
 * @param references for a property, the kind that its keys refer to. A target must exist, and cannot be deleted while
 *     it is referred to. A reference to a located kind is the target's key without its parent.
 * @param defaults for a property, the value that queries see where it is missing or null
 */
public record KindSchema(
        String kind,
        Set<String> owners,
        boolean located,
        Set<Index> indexes,
        Map<String, String> references,
        Map<String, Object> defaults) {
    public KindSchema {
        owners = Set.copyOf(owners);
        indexes = Collections.unmodifiableSet(new LinkedHashSet<>(indexes));
        references = Map.copyOf(references);
        defaults = Map.copyOf(defaults);
        for (Index index : indexes) {
            if (!index.kind().equals(kind)) {
                throw new IllegalArgumentException("The index " + index + " is not on kind " + kind + ".");
            }
        }
    }

    public static KindSchema of(String kind) {
        return new KindSchema(kind, Set.of(), false, Set.of(), Map.of(), Map.of());
    }

    public KindSchema ownedBy(String owner) {
        return new KindSchema(kind, plus(owners, owner), located, indexes, references, defaults);
    }

    public KindSchema locatedById() {
        return new KindSchema(kind, owners, true, indexes, references, defaults);
    }

    public KindSchema withIndex(Index index) {
        return new KindSchema(kind, owners, located, plus(indexes, index), references, defaults);
    }

    public KindSchema withReference(String property, String targetKind) {
        return new KindSchema(kind, owners, located, indexes, plus(references, property, targetKind), defaults);
    }

    public KindSchema withDefault(String property, Object value) {
        Object stored = requireNonNull(Values.single(value));
        return new KindSchema(kind, owners, located, indexes, references, plus(defaults, property, stored));
    }

    private static <T> Set<T> plus(Set<T> set, T element) {
        Set<T> more = new LinkedHashSet<>(set);
        more.add(element);
        return more;
    }

    private static <V> Map<String, V> plus(Map<String, V> map, String key, V value) {
        Map<String, V> more = new HashMap<>(map);
        more.put(key, value);
        return more;
    }
}
