package dev.kindred.datastore.internal.journal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The journal's times, in nanoseconds, and sizes. All processes of a store must have the same {@code delay} and {@code
 * lease}, which is why they are no settings.
 *
 * @param delay how old a record must be before it is applied, since the applier cannot know of every reader
 * @param lease how long after a poll was sent the holder may go without another
 * @param retention how long an applied record stays, for processes that are behind and for commits that lost their reply
 * @param longestOutage how long a commit waits for room, for its turn, or to learn its outcome
 * @param unappliedBytes the memory of unapplied records at which writers wait
 * @param recordBytes the largest batch that goes into a record
 * @param pieceBytes how much one database transaction applies
 */
record Bounds(
        long delay,
        long lease,
        long retention,
        long longestOutage,
        long unappliedBytes,
        long recordBytes,
        long pieceBytes,
        long cacheBytes) {
    static Bounds of(long cacheBytes, Duration longestOutage) {
        long unapplied = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);
        return new Bounds(
                TimeUnit.SECONDS.toNanos(3),
                TimeUnit.MILLISECONDS.toNanos(500),
                TimeUnit.SECONDS.toNanos(30),
                longestOutage.toNanos(),
                unapplied,
                unapplied / 4,
                384 << 10,
                cacheBytes);
    }

    /** The age, by its author's clock, at which a record is old whoever has seen it. It is far more than clocks differ. */
    long certainAge() {
        return 10 * retention;
    }

    /** The pause between two steps of the background work. */
    long tick() {
        return lease / 5;
    }

    /** The pause between two looks at something that is awaited. */
    long shortestPause() {
        return lease / 100;
    }
}
