package dev.kindred.datastore.internal.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries in ascending order of position, read as they are needed. */
interface Entries {
    @Nullable
    Entry peek();

    /** Drops the entry that {@link #peek} has just given. */
    void pop();

    /** Skips the entries before a position, without reading them where that can be helped. */
    void seek(Position target);

    /** The ranges underneath, so that they can all be read in one round trip. */
    List<RangeReader> readers();
}
