package dev.kindred.datastore.internal.lock;

import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;

/** One transaction's wait for one lock: first behind the threads of its process, and then behind other processes. */
final class LockWait {
    final long id = ThreadLocalRandom.current().nextLong();
    final Thread thread = Thread.currentThread();
    final long sinceNanos = System.nanoTime();
    final Instant since = Instant.now();
    final KeyLock lock;
    final Strength strength;
    volatile boolean blocked;

    /** Set when it has been chosen to end a deadlock. */
    volatile boolean victim;

    LockWait(KeyLock lock, Strength strength) {
        this.lock = lock;
        this.strength = strength;
    }

    long nanos() {
        return System.nanoTime() - sinceNanos;
    }
}
