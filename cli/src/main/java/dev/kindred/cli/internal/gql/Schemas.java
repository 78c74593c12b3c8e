package dev.kindred.cli.internal.gql;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Operations;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The kinds of a store as they were declared at one moment. */
public final class Schemas {
    private final Map<String, KindSchema> byKind = new LinkedHashMap<>();

    public Schemas(Datastore datastore) {
        datastore.kinds().forEach(schema -> byKind.put(schema.kind(), schema));
    }

    public Collection<KindSchema> all() {
        return byKind.values();
    }

    /** A kind that the store lacks has no declarations. */
    public KindSchema of(String kind) {
        KindSchema known = byKind.get(kind);
        return known != null ? known : KindSchema.of(kind);
    }

    /** Like {@link #of}, for a name that a person has typed. */
    public KindSchema typed(String kind) {
        return of(spelt("kind", kind, byKind.keySet()));
    }

    /** Refuses a name that the store has in another letter case, which an empty result would not say. */
    static String spelt(String what, String name, Set<String> known) {
        for (String other : known.contains(name) ? Set.<String>of() : known) {
            if (other.equalsIgnoreCase(name)) {
                throw new IllegalArgumentException(
                        "There is no " + what + " " + name + ". The store spells it " + other + ".");
            }
        }
        return name;
    }

    /** What a reference to an entity holds: that to a located kind has no parent. */
    public Key referenceTo(Key key) {
        return of(key.kind()).located() ? key.withParent(null) : key;
    }

    /** The whole keys for some that may be {@linkplain #referenceTo references}, each once. */
    public List<Key> locate(List<Key> keys, Operations store) {
        Map<Key, Key> places = store.locateAll(keys.stream()
                .filter(key -> key.parent() == null && of(key.kind()).located())
                .toList());
        return keys.stream()
                .map(key -> places.getOrDefault(key, key))
                .distinct()
                .toList();
    }
}
