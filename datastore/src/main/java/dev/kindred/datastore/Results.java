package dev.kindred.datastore;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A running query. It reads as it is iterated, from one snapshot, which it gives back at its end or when closed. */
public interface Results extends Iterator<Entity>, AutoCloseable {
    /**
     * The position after the last result that {@link #next} gave or the offset skipped.
     *
     * @return null only in strict mode, for a query with OR, IN or !=
     */
    @Nullable
    Cursor cursor();

    /**
     * All properties of a result of a query that {@linkplain Query#needing needs only some}. It has to be asked for straight
     * after the {@link #next} that gave the result.
     */
    default Entity whole(Entity latest) {
        return latest;
    }

    /** The index entries and entities that have been read so far. */
    default long rowsRead() {
        Explanation read = explain();
        return read.indexEntriesRead() + read.entitiesRead();
    }

    /** How the query has run so far. */
    Explanation explain();

    @Override
    void close();
}
