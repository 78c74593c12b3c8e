package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a store holds, for tools that have no classes to go by. */
public final class Inventory {
    private static final int PAGE = 1_000;
    private static final int CHUNKS_PER_PAGE = 32;

    private Inventory() {}

    /** A kind in one namespace. Bytes are those of the rows' keys and values, without the store's own overhead. */
    public record Size(String namespace, String kind, long entities, long entityBytes, long indexBytes) {}

    /**
     * What has been written to a property since its kind was last emptied.
     *
     * @param types the types of its values; or the one that is declared for its numbers
     * @param multiple whether some entity had several values
     * @param unindexed whether no value was ever indexed
     * @param structured whether some value was none of those types, such as an embedded entity
     */
    public record Property(
            String name, Set<ScalarType> types, boolean multiple, boolean unindexed, boolean structured) {}

    /** Whether there is a store at a URL, so that {@link Datastore#open} would not create one. */
    public static boolean exists(String url, Settings settings) {
        return StoreUrls.exists(url, settings);
    }

    /** The size of each kind that has entities, by namespace and name. This reads the whole store, in one snapshot. */
    public static List<Size> sizes(Datastore datastore) {
        List<Size> sizes = new ArrayList<>();
        try (View view = Engine.catalogsOf(datastore).view()) {
            Catalog catalog = view.exactCatalog();
            new TreeMap<>(catalog.namespaces())
                    .forEach((name, id) -> new TreeMap<>(catalog.kinds())
                            .values()
                            .forEach(kind -> measure(view, name, id, kind).ifPresent(sizes::add)));
        }
        return sizes;
    }

    private static Optional<Size> measure(View view, String name, int namespace, KindInfo kind) {
        LongSummaryStatistics heads = rowSizes(view, Layout.entities(namespace, kind.id()), PAGE);
        if (heads.getCount() == 0) {
            return Optional.empty();
        }
        long chunks = rowSizes(view, Layout.chunks(namespace, kind.id()), CHUNKS_PER_PAGE)
                .getSum();
        long indexes = Stream.of(
                        Stream.of(Layout.locators(namespace, kind.id()), Layout.groups(namespace, kind.name())),
                        kind.indexes().stream()
                                .filter(IndexInfo::isMaintained)
                                .map(index -> IndexMaintainer.prefixOf(index, namespace)),
                        kind.properties().stream().map(property -> Layout.index(namespace, property.indexId())))
                .flatMap(prefixes -> prefixes)
                .mapToLong(prefix -> rowSizes(view, prefix, PAGE).getSum())
                .sum();
        return Optional.of(new Size(name, kind.name(), heads.getCount(), heads.getSum() + chunks, indexes));
    }

    private static LongSummaryStatistics rowSizes(View view, byte[] prefix, int page) {
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        view.forEachPage(
                Range.prefixed(prefix),
                page,
                rows -> rows.forEach(row -> sizes.accept(row.key().length + row.value().length)));
        return sizes;
    }

    /** The properties that the catalog knows for a kind, oldest first; those of embedded entities by dotted name. */
    public static List<Property> properties(Datastore datastore, String kind) {
        KindInfo info = Engine.catalogsOf(datastore).refresh().kind(kind);
        return info == null
                ? List.of()
                : info.properties().stream().map(Inventory::describe).toList();
    }

    private static Property describe(PropertyInfo property) {
        Set<ScalarType> types = EnumSet.allOf(ScalarType.class);
        types.removeIf(type -> !property.hasHeld(valueType(type)));
        ValueType declared = property.numbers();
        if (declared != null) {
            types.clear();
            Stream.of(ScalarType.values())
                    .filter(type -> valueType(type) == declared)
                    .forEach(types::add);
        }
        return new Property(
                property.name(),
                types,
                property.has(PropertyInfo.MULTIPLE),
                property.has(PropertyInfo.UNINDEXED) && !property.has(PropertyInfo.INDEXED),
                property.hasHeld(ValueType.EMBEDDED)
                        || property.hasHeld(ValueType.USER)
                        || property.hasHeld(ValueType.TAGGED));
    }

    private static ValueType valueType(ScalarType type) {
        return ValueType.ofClass(type.javaType());
    }
}
