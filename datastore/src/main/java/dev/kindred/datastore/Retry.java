package dev.kindred.datastore;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs work again after a conflict, with a random wait that grows. */
public final class Retry {
    private static final long FIRST_WAIT_NANOS = 500_000;
    private static final long LONGEST_WAIT_NANOS = 100_000_000;

    private Retry() {}

    /** Runs the work until it returns, fails with something other than a conflict, or has been run often enough. */
    public static <T extends @Nullable Object> T onConflict(
            int attempts, Predicate<RuntimeException> isConflict, Supplier<T> work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (RuntimeException e) {
                if (attempt >= attempts
                        || !isConflict.test(e)
                        || Thread.currentThread().isInterrupted()) {
                    throw e;
                }
                pause(attempt);
            }
        }
    }

    /** Waits before the attempt that follows the given one, counted from 1. */
    public static void pause(int attempt) {
        long ceiling = Math.min(LONGEST_WAIT_NANOS, FIRST_WAIT_NANOS << Math.min(attempt - 1, 20));
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(ceiling));
    }
}
