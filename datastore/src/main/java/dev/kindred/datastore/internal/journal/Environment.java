package dev.kindred.datastore.internal.journal;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The clocks, waits and chance of one process. The journal has no other, so a simulation can supply them all. */
interface Environment {
    Environment SYSTEM = new Environment() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }

        @Override
        public long millis() {
            return System.currentTimeMillis();
        }

        @Override
        public void park(long nanos) {
            // A commit is not given up halfway, so an interrupt stays pending.
            boolean interrupted = Thread.interrupted();
            LockSupport.parkNanos(nanos);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public long random() {
            return ThreadLocalRandom.current().nextLong();
        }
    };

    /** The monotonic clock, which may stand still while the machine sleeps. */
    long nanos();

    /** The wall clock, which may jump. */
    long millis();

    /** Waits for at most so long, or until the thread is unparked. */
    void park(long nanos);

    long random();

    default void sleep(long duration) {
        for (long end = nanos() + duration, left = duration; left > 0; left = end - nanos()) {
            park(left);
        }
    }
}
