package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row's key holds the values alone and its value is the holder's path, so two entities with the same values contend
 * for one row. A combination with a null has none. While the index is being built, a stored entity's row may be absent, or
 * held by another entity.
 */
final class UniqueIndex implements IndexMaintainer {
    static final UniqueIndex INSTANCE = new UniqueIndex();

    private UniqueIndex() {}

    @Override
    public byte[] prefix(int index, int namespace) {
        return Layout.unique(namespace, index);
    }

    @Override
    public List<Row> rows(IndexInfo index, IndexedEntity entity) {
        byte[] prefix = prefix(index.id(), entity.namespace);
        List<Row> rows = new ArrayList<>();
        for (byte[][] columns : entity.combinations(index.columns(), false, 1)) {
            rows.add(new Row(IndexedEntity.joined(prefix, columns).toArray(), entity.path()));
        }
        return rows;
    }

    @Override
    public byte[] pathIn(Index definition, Row row, ByteReader key) {
        return row.value();
    }

    @Override
    public void add(IndexInfo index, Row row, Key entity, IndexWrites writes) {
        writes.claim(
                row,
                holder -> new ConstraintException(
                        ConstraintException.Rule.UNIQUE,
                        entity,
                        null,
                        index.columns().stream().map(Sort::property).toList(),
                        entity + " has the same values as " + KeyPaths.decode(entity.namespace(), holder, 0)
                                + ", against the index " + index.definition()
                                + ". Change one of them, or if no program declares that index any more, drop it with Datastore.dropIndex."));
    }

    @Override
    public void remove(IndexInfo index, Row row, IndexWrites writes) {
        if (index.state() == IndexStatus.State.BUILDING) {
            writes.deleteIfHeld(row);
        } else {
            writes.delete(row.key());
        }
    }

    @Override
    public byte @Nullable [] fill(Row row, Snapshot snapshot, Batch batch) {
        byte[] stored = snapshot.get(row.key());
        byte[] holder = stored != null ? stored : batch.writes().get(row.key());
        if (holder != null && !Arrays.equals(holder, row.value())) {
            return holder;
        }
        batch.expect(row.key(), stored).put(row.key(), row.value());
        return null;
    }

    @Override
    public List<Row> claims(IndexInfo index, IndexedEntity entity) {
        return rows(index, entity);
    }

    @Override
    public boolean isConstraint() {
        return true;
    }
}
