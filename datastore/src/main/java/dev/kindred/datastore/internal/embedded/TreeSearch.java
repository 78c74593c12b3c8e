package dev.kindred.datastore.internal.embedded;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/**
 * Finds, counts and skips rows under one root of the B-tree. Counting goes by the totals that the pages keep; MVStore's own
 * methods for that read its latest root, and not a snapshot's. A null bound lies beyond the page.
 */
record TreeSearch(Page<byte[], byte[]> root, RecentPages recent) {
    /** Finds values by key. A key that falls into the same leaf as the one before it takes no second descent. */
    final class Finder {
        private @Nullable Page<byte[], byte[]> leaf;
        private byte @Nullable [] low;
        private byte @Nullable [] high;

        boolean isAtHand(byte[] key) {
            return leaf != null
                    && (high == null || ByteArrays.compare(key, high) < 0)
                    && (low == null || ByteArrays.compare(key, low) >= 0);
        }

        byte @Nullable [] find(byte[] key) {
            low = null;
            high = null;
            Page<byte[], byte[]> page = root;
            while (!page.isLeaf()) {
                int child = search(page, key);
                child = child < 0 ? -child - 1 : child + 1;
                low = child > 0 ? page.getKey(child - 1) : low;
                high = child < page.getKeyCount() ? page.getKey(child) : high;
                page = recent.child(page, child);
            }
            leaf = page;
            return findAtHand(key);
        }

        byte @Nullable [] findAtHand(byte[] key) {
            Page<byte[], byte[]> page = requireNonNull(leaf);
            int at = search(page, key);
            return at < 0 ? null : page.getValue(at);
        }
    }

    List<Row> scan(Range range) {
        List<Row> rows = new ArrayList<>();
        scan(root, range.from(), range.to(), range, rows);
        return rows;
    }

    private void scan(
            Page<byte[], byte[]> page, byte @Nullable [] from, byte @Nullable [] to, Range range, List<Row> into) {
        int first = from == null ? 0 : place(page, from);
        int last = to == null ? page.getKeyCount() : place(page, to);
        int steps = last - first + (page.isLeaf() ? 0 : 1);
        for (int step = 0; step < steps && into.size() < range.limit(); step++) {
            int at = first + (range.reverse() ? steps - 1 - step : step);
            if (page.isLeaf()) {
                into.add(new Row(page.getKey(at), page.getValue(at)));
            } else {
                // The pages in the midst of a range are passed once, and would push out those that are searched often.
                boolean atEnd = (at == first && from != null) || (at == last && to != null);
                scan(
                        atEnd ? recent.child(page, at) : page.getChildPage(at),
                        at == first ? from : null,
                        at == last ? to : null,
                        range,
                        into);
            }
        }
    }

    long count(Range range) {
        return count(root, range.from(), range.to());
    }

    private long count(Page<byte[], byte[]> page, byte @Nullable [] from, byte @Nullable [] to) {
        if (from == null && to == null) {
            return page.getTotalCount();
        }
        int first = from == null ? 0 : place(page, from);
        int last = to == null ? page.getKeyCount() : place(page, to);
        if (page.isLeaf()) {
            return (long) last - first;
        }
        long count = 0;
        for (int child = first; child <= last; child++) {
            count += count(recent.child(page, child), child == first ? from : null, child == last ? to : null);
        }
        return count;
    }

    /** The row that has so many before it in the range's direction. */
    @Nullable
    Row rowAt(Range range, long index) {
        return rowAt(root, range.from(), range.to(), index, range.reverse());
    }

    private @Nullable Row rowAt(
            Page<byte[], byte[]> page, byte @Nullable [] from, byte @Nullable [] to, long index, boolean reverse) {
        int first = from == null ? 0 : place(page, from);
        int last = to == null ? page.getKeyCount() : place(page, to);
        if (page.isLeaf()) {
            int at = (int) (reverse ? last - 1 - index : first + index);
            return index < last - first ? new Row(page.getKey(at), page.getValue(at)) : null;
        }
        long left = index;
        for (int step = 0; step <= last - first; step++) {
            int child = reverse ? last - step : first + step;
            Page<byte[], byte[]> below = recent.child(page, child);
            byte[] low = child == first ? from : null;
            byte[] high = child == last ? to : null;
            long count = count(below, low, high);
            if (left < count) {
                return rowAt(below, low, high, left, reverse);
            }
            left -= count;
        }
        return null;
    }

    /** The number of the page's keys below a bound. No later child has such a key, and no earlier one has another. */
    private static int place(Page<byte[], byte[]> page, byte[] bound) {
        int at = search(page, bound);
        return at < 0 ? -at - 1 : at;
    }

    /** Answers as {@link Arrays#binarySearch} does. */
    static int search(Page<byte[], byte[]> page, byte[] key) {
        int low = 0;
        for (int high = page.getKeyCount(); low < high; ) {
            int middle = (low + high) >>> 1;
            int order = ByteArrays.compare(page.getKey(middle), key);
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return -low - 1;
    }
}
