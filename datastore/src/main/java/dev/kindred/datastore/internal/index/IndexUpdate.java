package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Row;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The difference between the index rows of an entity's stored state and those of its new one, either of which may be absent. */
public record IndexUpdate(
        Key key,
        KindInfo kind,
        @Nullable IndexedEntity before,
        @Nullable IndexedEntity after) {
    /** @param names those of the properties in either state */
    public void writeTo(IndexWrites writes, Set<String> names) {
        for (String name : names) {
            PropertyInfo property = kind.property(name);
            // A catalog that lacks a stored property is stale, and its condition will fail.
            if (property != null
                    && property.hasOwnEntries()
                    && (before == null || after == null || !before.hasSame(name, after))) {
                diff(entity -> entity.rowsOf(property), row -> writes.delete(row.key()), writes::put);
            }
        }
        for (IndexInfo index : kind.indexes()) {
            IndexMaintainer maintainer = IndexMaintainer.of(index);
            if (index.isMaintained()
                    && (before == null || after == null || !maintainer.isUnchanged(index, before, after))) {
                diff(
                        entity -> maintainer.rows(index, entity),
                        row -> maintainer.remove(index, row, writes),
                        row -> maintainer.add(index, row, key, writes));
            }
        }
    }

    private void diff(Function<IndexedEntity, List<Row>> rowsOf, Consumer<Row> removed, Consumer<Row> added) {
        List<Row> now = after == null ? List.of() : rowsOf.apply(after);
        if (before == null) {
            now.forEach(added);
            return;
        }
        if (after == null) {
            rowsOf.apply(before).forEach(removed);
            return;
        }
        NavigableMap<byte[], Row> old = new TreeMap<>(ByteArrays.ORDER);
        rowsOf.apply(before).forEach(row -> old.put(row.key(), row));
        for (Row row : now) {
            Row same = old.get(row.key());
            if (same == null || !Arrays.equals(same.value(), row.value())) {
                added.accept(row);
            }
        }
        now.forEach(row -> old.remove(row.key()));
        old.values().forEach(removed);
    }
}
