package dev.kindred.datastore.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A fixed view of a store, for one thread at a time. Each call is one round trip. Callers never alter the arrays. */
public interface Snapshot extends AutoCloseable {
    /** The value of each key, in order; null where there is none. */
    List<byte @Nullable []> getAll(List<byte[]> keys);

    /** The rows of each range, in order. */
    List<List<Row>> scanAll(List<Range> ranges);

    /** The number of rows in a range, whatever its limit. */
    long count(Range range);

    /** Whether the store notices by itself if this is never closed. Otherwise the caller has to watch for that. */
    default boolean mayBeAbandoned() {
        return false;
    }

    /** Whether {@link #count} takes about as long for any range, so that a query may ask it in order to choose a plan. */
    default boolean countsCheaply() {
        return false;
    }

    /** The rows of a range, and the value under some key. */
    record Counted(long rows, byte @Nullable [] value) {}

    /** {@link #count} and {@link #get} in one round trip. */
    default Counted countAndGet(Range range, byte[] key) {
        return new Counted(count(range), get(key));
    }

    /** The row that follows so many others in the range's direction, whatever its limit; null if there is none. */
    @Nullable
    Row rowAt(Range range, long index);

    default byte @Nullable [] get(byte[] key) {
        return getAll(List.of(key)).get(0);
    }

    default List<Row> scan(Range range) {
        return scanAll(List.of(range)).get(0);
    }

    /**
     * An object that two snapshots of a store share only if they hold the same rows; null if there is none. It spares a scan
     * checking that what it decoded from an earlier one is unchanged.
     */
    default @Nullable Object identity() {
        return null;
    }

    /** Null where a read costs too little for hints to pay. */
    default @Nullable ReadAhead readAhead() {
        return null;
    }

    @Override
    void close();
}
