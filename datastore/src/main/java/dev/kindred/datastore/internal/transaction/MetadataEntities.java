package dev.kindred.datastore.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.User;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes the entities of the {@link Metadata} kinds. The catalog says where to look, and the rows what is there. */
final class MetadataEntities {
    /** The name of each class of values, by the first byte of its lowest encoding. */
    private static final NavigableMap<Integer, String> REPRESENTATIONS = new TreeMap<>(Map.of(
            firstByte(null), "NULL",
            firstByte(Instant.MIN), "INT64",
            firstByte(false), "BOOLEAN",
            firstByte(""), "STRING",
            firstByte(0.0), "DOUBLE",
            firstByte(BigDecimal.valueOf(-1)), "DECIMAL",
            firstByte(new GeoPoint(0, 0)), "POINT",
            firstByte(new User("", "", null, null)), "USER",
            firstByte(Key.of("K", 1)), "REFERENCE"));

    private static final int AFTER_KEYS = REPRESENTATIONS.lastKey() + 1;

    private MetadataEntities() {}

    private static int firstByte(@Nullable Object value) {
        return OrderedValues.encode(value)[0] & 0xFF;
    }

    /** At least those entities of the query's kind that it matches. */
    static List<Entity> of(Query query, View view) {
        Catalog catalog = view.exactCatalog();
        int namespace = catalog.namespaceId(query.namespace());
        Key ancestor = query.ancestor();
        Stream<Entity> entities = switch (requireNonNull(query.kind())) {
            case Metadata.NAMESPACE ->
                catalog.namespaces().keySet().stream()
                        .filter(name ->
                                !kindsIn(view, catalog.namespaceId(name)).isEmpty())
                        .map(name -> Entity.builder(Metadata.namespaceKey(name)).build());
            case Metadata.KIND ->
                kindsIn(view, namespace).stream()
                        .map(kind ->
                                Entity.builder(Metadata.kindKey(kind.name())).build());
            default ->
                kindsIn(view, namespace).stream()
                        .filter(kind -> ancestor == null
                                || kind.name().equals(ancestor.root().name()))
                        .flatMap(kind -> properties(view, kind, query.namespace()));
        };
        return entities.map(entity -> entity.withKey(entity.key().inNamespace(query.namespace())))
                .toList();
    }

    private static List<KindInfo> kindsIn(View view, int namespace) {
        List<KindInfo> kinds =
                namespace == 0 ? List.of() : List.copyOf(view.catalog().kinds().values());
        List<List<Row>> firsts = view.scanAssuming(
                view.catalog(),
                kinds.stream()
                        .map(kind -> Range.prefixed(Layout.entities(namespace, kind.id()))
                                .first(1))
                        .toList());
        return IntStream.range(0, kinds.size())
                .filter(i -> !firsts.get(i).isEmpty())
                .mapToObj(kinds::get)
                .toList();
    }

    /** A search of one property's index for the first value of a class that has not been seen yet. */
    private record Probe(String property, byte[] prefix, int from) {
        Range range() {
            return Range.between(at(from), at(AFTER_KEYS)).first(1);
        }

        private byte[] at(int firstByte) {
            return new ByteWriter().put(prefix).put(firstByte).toArray();
        }
    }

    private static Stream<Entity> properties(View view, KindInfo kind, String name) {
        int namespace = view.catalog().namespaceId(name);
        Map<String, Set<String>> found = new HashMap<>();
        List<Probe> probes = new ArrayList<>();
        List<PropertyInfo> withoutIndex = new ArrayList<>();
        for (PropertyInfo property : kind.properties()) {
            Probe probe = property.has(PropertyInfo.INDEXED) ? firstProbe(kind, property, namespace) : null;
            if (probe != null) {
                probes.add(probe);
            } else if (property.has(PropertyInfo.INDEXED)
                    && property.name().equals(kind.renames().current(property.name()))) {
                withoutIndex.add(property);
            }
        }
        readEntities(view, kind, name, withoutIndex, found);
        while (!probes.isEmpty()) {
            List<List<Row>> rows =
                    view.snapshot().scanAll(probes.stream().map(Probe::range).toList());
            List<Probe> next = new ArrayList<>();
            for (int i = 0; i < probes.size(); i++) {
                Probe probe = probes.get(i);
                for (Row row : rows.get(i)) {
                    int first = row.key()[probe.prefix().length] & 0xFF;
                    found.computeIfAbsent(probe.property(), unused -> new TreeSet<>())
                            .add(REPRESENTATIONS.floorEntry(first).getValue());
                    Integer nextClass = REPRESENTATIONS.higherKey(first);
                    if (nextClass != null) {
                        next.add(new Probe(probe.property(), probe.prefix(), nextClass));
                    }
                }
            }
            probes = next;
        }
        return found.entrySet().stream()
                .map(property -> Entity.builder(
                                Metadata.kindKey(kind.name()).child(Metadata.PROPERTY, property.getKey()))
                        .set(Metadata.REPRESENTATION, property.getValue())
                        .build());
    }

    /** Reads entities until each property has shown every type that it was ever written with. */
    private static void readEntities(
            View view, KindInfo kind, String namespace, List<PropertyInfo> properties, Map<String, Set<String>> found) {
        Map<String, Integer> unseen = new HashMap<>();
        properties.forEach(property -> unseen.put(property.name(), property.types()));
        if (!unseen.isEmpty()) {
            view.readEntities(kind, namespace, stored -> {
                Entity entity = stored.entity(view);
                for (String name : List.copyOf(unseen.keySet())) {
                    List<@Nullable Object> values = PropertyValues.indexed(entity, name);
                    values.forEach(value -> found.computeIfAbsent(name, unused -> new TreeSet<>())
                            .add(REPRESENTATIONS.floorEntry(firstByte(value)).getValue()));
                    int types = PropertyValues.typesOf(values);
                    unseen.computeIfPresent(name, (unused, left) -> (left & ~types) == 0 ? null : left & ~types);
                }
                return !unseen.isEmpty();
            });
        }
    }

    /** Null if no index lists all of the property's values. */
    private static @Nullable Probe firstProbe(KindInfo kind, PropertyInfo property, int namespace) {
        if (!property.has(PropertyInfo.RETIRED)) {
            return new Probe(property.name(), Layout.index(namespace, property.indexId()), 0);
        }
        IndexInfo declared = kind.index(Index.of(kind.name(), Sort.asc(property.name())));
        if (declared == null || declared.state() != IndexStatus.State.READY) {
            return null;
        }
        // A declared index also lists, as null, the entities that lack the property.
        return new Probe(
                property.name(),
                IndexMaintainer.prefixOf(declared, namespace),
                property.hasHeld(ValueType.NULL) ? 0 : firstByte(null) + 1);
    }
}
