package dev.kindred.internal.plan;

import jakarta.persistence.PersistenceException;

/**
 * The results to skip, and the most to give after them.
 *
 * @param wanted how many will probably be read, skipped ones included
 */
public record RowRange(long offset, long limit, long wanted) {
    public static final long UNLIMITED = Long.MAX_VALUE;
    public static final RowRange ALL = new RowRange(0, UNLIMITED);

    public RowRange {
        if (offset < 0 || limit < 0) {
            throw new PersistenceException("A query's offset and limit must not be negative.");
        }
    }

    public RowRange(long offset, long limit) {
        this(offset, limit, end(offset, limit));
    }

    /** The number of results up to the last one that is wanted. */
    public long end() {
        return end(offset, limit);
    }

    private static long end(long offset, long limit) {
        return limit > UNLIMITED - offset ? UNLIMITED : offset + limit;
    }

    boolean isAll() {
        return offset == 0 && limit == UNLIMITED;
    }

    RowRange atMost(long count) {
        return new RowRange(offset, Math.min(limit, count));
    }
}
