package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.spi.Row;
import org.jspecify.annotations.Nullable;

/**
 * A row that proposes an entity.
 *
 * @param position where the row puts the entity, with long values cut
 * @param source where the row lies
 */
record Entry(Position position, byte[] path, IndexSource source, Row row) {
    /** The entity's stored form, if the row is the entity itself. */
    byte @Nullable [] head() {
        return source.index() == null ? row.value() : null;
    }

    /** Of the word, if the row is a posting; else 0. */
    int weight() {
        Index index = source.index();
        return index == null ? 0 : IndexMaintainer.of(index).weightIn(row);
    }
}
