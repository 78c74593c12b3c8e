package dev.kindred.datastore;

import java.time.Duration;

/**
 * What one process sees of its store's journal. The counts are since the store was opened.
 *
 * @param hits the keys and ranges that were read from the cache
 * @param misses those that were read from the database
 * @param lag how long the oldest record has waited to be applied; a few seconds are normal
 * @param leased whether this process writes alone, and so begins transactions without asking the database
 */
public record JournalStatus(
        long hits,
        long misses,
        long cachedBytes,
        long unappliedRecords,
        long unappliedBytes,
        Duration lag,
        boolean leased) {
    /** From 0 to 1; 1 before the first read. */
    public double hitRate() {
        return misses == 0 ? 1 : (double) hits / (hits + misses);
    }
}
