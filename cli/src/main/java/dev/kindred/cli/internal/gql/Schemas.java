package dev.kindred.cli.internal.gql;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.engine.Inventory;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The kinds of a store as they were declared at one moment. */
public final class Schemas {
    private static final int MOST_CHOICES = 3;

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

    public static List<String> unknown(Datastore datastore, Query query) {
        return query.kind() == null ? List.of() : unknown(datastore, query.kind(), query.properties());
    }

    public static List<String> unknown(Datastore datastore, Index index) {
        return unknown(
                datastore,
                new Schemas(datastore).typed(index.kind()).kind(),
                index.columns().stream().map(Sort::property).toList());
    }

    /** A hint for each name that the store has never seen. It is no error, since any entity may bring a new one. */
    public static List<String> unknown(Datastore datastore, String kind, Collection<String> properties) {
        Set<String> kinds = new Schemas(datastore).byKind.keySet();
        if (!kinds.contains(kind)) {
            return kind.startsWith("__")
                    ? List.of()
                    : List.of("The store has no kind " + kind + "." + choices(kind, kinds));
        }
        List<String> known = Inventory.properties(datastore, kind).stream()
                .map(Inventory.Property::name)
                .toList();
        return properties.stream()
                .filter(name -> !name.endsWith("__") && !known.contains(name))
                .map(name -> "No " + kind + " has had a property " + name + "." + choices(name, known))
                .toList();
    }

    /** Those that share the most letters with the name come first. */
    private static String choices(String name, Collection<String> known) {
        List<String> nearest = known.stream()
                .filter(each -> !each.startsWith("_"))
                .sorted(Comparator.comparingLong(each -> lettersLacked(name, each) + lettersLacked(each, name)))
                .limit(MOST_CHOICES)
                .toList();
        return nearest.isEmpty() ? "" : " The nearest names are: " + String.join(", ", nearest) + ".";
    }

    private static long lettersLacked(String wanted, String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return wanted.toLowerCase(Locale.ROOT)
                .chars()
                .filter(letter -> lower.indexOf(letter) < 0)
                .count();
    }

    /** The whole keys for some that may be references, which lack the parent in a located kind, each once. */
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
