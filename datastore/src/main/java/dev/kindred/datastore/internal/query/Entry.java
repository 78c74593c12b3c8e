package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.spi.Row;
import org.jspecify.annotations.Nullable;

/** A row that proposes an entity. Most scans never compare their entries, so its position is worked out when asked for. */
final class Entry {
    private final RangePlan plan;
    private final Row row;
    private final boolean backward;
    private @Nullable Position position;

    Entry(RangePlan plan, Row row, boolean backward) {
        this.plan = plan;
        this.row = row;
        this.backward = backward;
    }

    /** The same row in another order. */
    Entry at(Position other) {
        Entry moved = new Entry(plan, row, backward);
        moved.position = other;
        return moved;
    }

    Row row() {
        return row;
    }

    /** Where the row lies. */
    IndexSource source() {
        return plan.access().source();
    }

    /** Where the row puts the entity, with long values cut. */
    Position position() {
        position = position != null ? position : plan.position(row, backward);
        return position;
    }

    /** As {@link Order#cutGroup}. */
    @Nullable
    Position cutGroup(Order order) {
        return position != null || plan.mayBeCut(row) ? order.cutGroup(position()) : null;
    }

    byte[] path() {
        return plan.path(row);
    }

    Key key(KeyDecoder keys) {
        return plan.pathStart().length == 0 ? keys.keyOf(row.key(), plan.pathOffset(row)) : keys.keyOf(path(), 0);
    }

    /** The entity's stored form, if the row is the entity itself. */
    byte @Nullable [] head() {
        return source().index() == null ? row.value() : null;
    }

    /** Of the word, if the row is a posting; else 0. */
    int weight() {
        Index index = source().index();
        return index == null ? 0 : IndexMaintainer.of(index).weightIn(row);
    }
}
