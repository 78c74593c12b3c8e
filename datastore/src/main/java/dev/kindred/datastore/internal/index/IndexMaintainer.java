package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between the sorts of declared index. Commits, the background build, the checker and the planner ask
 * an index's maintainer, and never what sort it is. A maintainer has no state.
 *
 * <p>{@link #rows} must depend on the entity and the catalog alone: rows are deleted by working out again what the stored
 * entity gave.
 */
public sealed interface IndexMaintainer permits ValueIndex, UniqueIndex, TextIndex {
    static IndexMaintainer of(Index definition) {
        if (definition.unique()) {
            return UniqueIndex.INSTANCE;
        }
        return definition.columns().get(0).property().equals(IndexInfo.WORDS)
                ? TextIndex.INSTANCE
                : ValueIndex.INSTANCE;
    }

    static IndexMaintainer of(IndexInfo index) {
        return of(index.definition());
    }

    /** What the keys of an index's rows start with. */
    static byte[] prefixOf(IndexInfo index, int namespace) {
        return of(index).prefix(index.id(), namespace);
    }

    default byte[] prefix(int index, int namespace) {
        return Layout.index(namespace, index);
    }

    List<Row> rows(IndexInfo index, IndexedEntity entity);

    /** The way back from a row: the path of its entity. {@code key} has read the row's key as far as its prefix. */
    byte[] pathIn(Index definition, Row row, ByteReader key);

    /** Whether two states of an entity give the same rows, as far as that is known without working them out. */
    default boolean isUnchanged(IndexInfo index, IndexedEntity before, IndexedEntity after) {
        for (Sort column : index.columns()) {
            if (!before.hasSame(column.property(), after)) {
                return false;
            }
        }
        return true;
    }

    /** Adds a row to a commit. */
    default void add(IndexInfo index, Row row, Key entity, IndexWrites writes) {
        writes.put(row);
    }

    /** Takes out, in a commit, a row that the stored entity gave. */
    default void remove(IndexInfo index, Row row, IndexWrites writes) {
        writes.delete(row.key());
    }

    /** Adds a stored entity's row to an index that is being built; or returns the path of the entity that is in its way. */
    default byte @Nullable [] fill(Row row, Snapshot snapshot, Batch batch) {
        batch.put(row.key(), row.value());
        return null;
    }

    /** The rows that an entity needs for itself, so that no other may hold them. */
    default List<Row> claims(IndexInfo index, IndexedEntity entity) {
        return List.of();
    }

    /** Whether it refuses writes and serves no query. Such an index is built before its declaration returns. */
    default boolean isConstraint() {
        return false;
    }

    /** Whether its rows hold {@linkplain #weightIn weights}, and an entity with nothing to weigh has no row. */
    default boolean ranks() {
        return false;
    }

    /** What a row adds to its entity's rank. */
    default int weightIn(Row row) {
        return 0;
    }
}
