package dev.kindred.datastore.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.index.IndexedEntity;
import dev.kindred.datastore.internal.index.ValueIndex;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Row;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rows that an entity gives rise to, and the way back from such a row to its entity. */
final class DerivedRows {
    private final View view;
    private final Catalog catalog;
    private final Map<Integer, String> namespaces = new HashMap<>();
    private final Map<Integer, String> kinds = new HashMap<>();
    private final Map<Integer, IndexInfo> indexes = new HashMap<>();

    DerivedRows(View view) {
        this.view = view;
        this.catalog = view.exactCatalog();
        catalog.namespaces().forEach((name, id) -> namespaces.put(id, name));
        for (KindInfo kind : catalog.kinds().values()) {
            kinds.put(kind.id(), kind.name());
            kind.indexes().forEach(index -> indexes.put(index.id(), index));
        }
    }

    /** The index entries and the locator, by key. An index that is building may have any part of its entries. */
    NavigableMap<byte[], byte[]> of(Entity entity, boolean withBuilding) {
        Key key = entity.key();
        KindInfo kind = requireNonNull(catalog.kind(key.kind()));
        IndexedEntity entries = IndexedEntity.ofStored(entity, kind, catalog.namespaceId(key.namespace()));
        NavigableMap<byte[], byte[]> rows = new TreeMap<>(ByteArrays.ORDER);
        for (String name : PropertyValues.names(entity)) {
            PropertyInfo property = kind.property(name);
            if (property != null && !property.has(PropertyInfo.RETIRED)) {
                entries.rowsOf(property).forEach(row -> rows.put(row.key(), row.value()));
            }
        }
        for (IndexInfo index : kind.indexes()) {
            if (index.state() == IndexStatus.State.READY || (withBuilding && index.isMaintained())) {
                entries.rowsOf(index).forEach(row -> rows.put(row.key(), row.value()));
            }
        }
        byte[] locator = catalog.locatorRow(key);
        if (locator != null) {
            rows.put(locator, KeyPaths.encodeParent(key));
        }
        return rows;
    }

    boolean isNamespace(int number) {
        return namespaces.containsKey(number);
    }

    boolean isKind(int number) {
        return kinds.containsKey(number);
    }

    boolean isDropping(int index) {
        IndexInfo info = indexes.get(index);
        return info != null && !info.isMaintained();
    }

    /** The entity that an index entry, unique entry, locator or chunk names; null if it is malformed. */
    @Nullable
    Key ownerOf(Row row) {
        try {
            ByteReader in = new ByteReader(row.key());
            String namespace = requireNonNull(namespaces.get(in.smallVarint()));
            int space = in.next();
            int number = in.smallVarint();
            Key owner = switch (space) {
                case Layout.LOCATOR -> {
                    ByteWriter id = new ByteWriter()
                            .terminated(kinds.getOrDefault(number, "").getBytes(UTF_8));
                    yield KeyPaths.under(
                            row.value(),
                            KeyPaths.decode(namespace, id.put(in.rest()).toArray(), 0));
                }
                case Layout.CHUNK -> KeyPaths.decode(namespace, in.take(row.key().length - in.position() - 3L), 0);
                default -> KeyPaths.decode(namespace, pathOfEntry(row, in, number), 0);
            };
            return owner.isComplete() ? owner : null;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    private byte[] pathOfEntry(Row entry, ByteReader in, int number) {
        IndexInfo index = indexes.get(number);
        return index == null
                ? ValueIndex.pathAfter(entry.value(), in)
                : IndexMaintainer.of(index).pathIn(index.definition(), entry, in);
    }

    /** Whether the entity gives rise to a row. One that cannot be read is given the benefit of the doubt. */
    Predicate<Row> accountedForBy(@Nullable StoredEntity stored) {
        if (stored == null) {
            return row -> false;
        }
        try {
            NavigableMap<byte[], byte[]> rows = of(stored.entity(view), true);
            return row -> Arrays.equals(rows.get(row.key()), row.value());
        } catch (StoreException | IllegalArgumentException damaged) {
            return row -> true;
        }
    }
}
