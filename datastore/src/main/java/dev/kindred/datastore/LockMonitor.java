package dev.kindred.datastore;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Who waits for locks, and for how long. */
public interface LockMonitor {
    /**
     * This datastore's waits since it was opened.
     *
     * @param waiting the transactions that wait now
     */
    record Totals(long waits, Duration waited, long timeouts, long deadlocks, int waiting) {}

    /**
     * A transaction that is waiting.
     *
     * @param waiter its process and thread
     * @param holders their processes, and their threads if they are in this one
     */
    record Waiter(Key key, boolean exclusive, String waiter, List<String> holders, Duration waited) {}

    /** The finished waits for one entity. */
    record Waits(long count, Duration waited) {}

    /** Reads nothing from the store. */
    Totals totals();

    /** The waits under way, the longest first. Another process's show after about 0.2 seconds. */
    List<Waiter> waiters();

    /** The entities for which all processes have waited longest, the longest first. */
    Map<Key, Waits> waitsByKey();
}
