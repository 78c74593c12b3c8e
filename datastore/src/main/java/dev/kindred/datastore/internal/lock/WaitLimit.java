package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** How long one request may wait, for all of its locks together. */
public final class WaitLimit {
    private static final Duration LONGEST = Duration.ofDays(365);

    final boolean skips;
    private final Duration limit;
    private final long start = System.nanoTime();

    /** @param skips whether a lock that is taken is left out rather than waited for */
    public WaitLimit(Duration limit, boolean skips) {
        this.limit = limit.compareTo(LONGEST) < 0 ? limit : LONGEST;
        this.skips = skips;
    }

    private long nanosLeft() {
        return Thread.currentThread().isInterrupted() ? 0 : Deadline.cap(limit.toNanos() - (System.nanoTime() - start));
    }

    boolean isOver() {
        return skips || nanosLeft() <= 0;
    }

    LockException timeout(Key name) {
        return new LockException(
                LockException.Reason.TIMEOUT,
                name,
                Thread.currentThread().isInterrupted()
                        ? "The thread was interrupted while it waited for the lock on " + name + "."
                        : "Another transaction has locked %s, and still had after %d ms. Try again, or allow a longer wait (kindred.lock_timeout_seconds)."
                                .formatted(name, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)));
    }

    /** Sleeps until it is woken or the time has passed, unless the wait has to end. */
    void park(LockWait wait, long nanos) {
        if (wait.victim) {
            throw new LockException(
                    LockException.Reason.DEADLOCK,
                    wait.lock.name,
                    "Deadlock: this transaction waited for " + wait.lock.name
                            + ", whose holder waited for it in turn, so it was rolled back. Run it again, and lock entities in one order everywhere.");
        }
        long left = nanosLeft();
        if (left <= 0) {
            throw timeout(wait.lock.name);
        }
        LockSupport.parkNanos(this, Math.min(nanos, left));
    }
}
