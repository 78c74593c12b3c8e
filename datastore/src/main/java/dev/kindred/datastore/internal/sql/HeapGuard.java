package dev.kindred.datastore.internal.sql;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import org.h2.message.DbException;

/**
 * Holds one statement to half of the heap that was free when it began.
 *
 * <p>H2 moves large sorts and results to disk, but keeps groups, windows and recursions in memory and does not count
 * them. So this watches the heap's long-lived part. Garbage lies there too, and a statement fails only if a collection
 * confirms the excess.
 */
final class HeapGuard {
    private static final List<MemoryPoolMXBean> LONG_LIVED = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP
                    && pool.isUsageThresholdSupported()
                    && !pool.getName().contains("Young"))
            .toList();
    private static final long MAX = LONG_LIVED.stream()
            .mapToLong(pool -> pool.getUsage().getMax())
            .filter(max -> max > 0)
            .min()
            .orElse(Runtime.getRuntime().maxMemory());

    private long baseline = used();

    private static long used() {
        long used = 0;
        for (MemoryPoolMXBean pool : LONG_LIVED) {
            used += pool.getUsage().getUsed();
        }
        return used;
    }

    boolean isExceeded() {
        if (!looksExceeded()) {
            return false;
        }
        System.gc();
        return looksExceeded();
    }

    private boolean looksExceeded() {
        long used = used();
        baseline = Math.min(baseline, used);
        return used - baseline > (MAX - baseline) / 2;
    }

    static DbException failure() {
        return SqlErrors.tooLarge(
                "The statement needs more than half of the free heap. Narrow it with a condition, have it make fewer groups or smaller values, or raise -Xmx.");
    }
}
