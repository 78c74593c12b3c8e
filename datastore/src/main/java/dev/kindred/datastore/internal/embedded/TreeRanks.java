package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Row;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/**
 * Counts and skips rows by the totals that the B-tree's pages keep. MVStore's own methods for that read its latest root,
 * and not a snapshot's. A null bound lies beyond the page.
 */
final class TreeRanks {
    private TreeRanks() {}

    static long count(Page<byte[], byte[]> page, byte @Nullable [] from, byte @Nullable [] to) {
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
            count += count(page.getChildPage(child), child == first ? from : null, child == last ? to : null);
        }
        return count;
    }

    /** The row that has so many before it between the bounds, or after it if {@code reverse}. */
    static @Nullable Row rowAt(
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
            Page<byte[], byte[]> below = page.getChildPage(child);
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
        int low = 0;
        for (int high = page.getKeyCount(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (ByteArrays.compare(page.getKey(middle), bound) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
