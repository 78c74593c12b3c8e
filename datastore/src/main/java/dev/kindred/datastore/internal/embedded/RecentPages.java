package dev.kindred.datastore.internal.embedded;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/**
 * Saved pages that searches have lately passed through, by their place in the file. MVStore's own cache takes a lock for
 * each page on the way to each row. A saved page never changes, so threads may race for these slots.
 */
final class RecentPages {
    /** For leaves, and as many for the pages above them, which a stream of leaves must not push out. */
    private static final int SLOTS =
            Integer.highestOneBit((int) Math.min(1 << 14, Runtime.getRuntime().maxMemory() >> 18));

    private static final int LARGEST_PAGE_BYTES = 6 << 10;

    private volatile AtomicReferenceArray<@Nullable Page<byte[], byte[]>> slots = new AtomicReferenceArray<>(0);

    Page<byte[], byte[]> child(Page<byte[], byte[]> parent, int index) {
        long position = parent.getChildPagePos(index);
        AtomicReferenceArray<@Nullable Page<byte[], byte[]>> current = slots;
        if (current.length() == 0 || !DataUtils.isPageSaved(position)) {
            return parent.getChildPage(index);
        }
        int hash = (int) ((position * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
        int slot = 2 * (hash & (SLOTS - 1)) + DataUtils.getPageType(position);
        Page<byte[], byte[]> page = current.getAcquire(slot);
        if (page == null || page.getPos() != position) {
            page = parent.getChildPage(index);
            if (page.getMemory() <= LARGEST_PAGE_BYTES) {
                current.setRelease(slot, page);
            }
        }
        return page;
    }

    /** Starts anew. Until the first call, nothing is kept. */
    void reset() {
        slots = new AtomicReferenceArray<>(2 * SLOTS);
    }
}
