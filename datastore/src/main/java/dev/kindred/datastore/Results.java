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

    /** How the query has run so far. */
    Explanation explain();

    @Override
    void close();
}
