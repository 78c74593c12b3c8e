package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.tasks.Precedence;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps snapshots from filling a pool. They last as long as their callers like, and a caller may wait for another
 * connection meanwhile: for a second snapshot, or to allocate ids. So a thread's first snapshot leaves some connections
 * free, each further one may go one deeper into those, and the last is for brief work alone.
 */
final class SnapshotQuota {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final int connections;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final Condition roomForFirst = lock.newCondition();
    private final Condition roomForMore = lock.newCondition();
    private final Map<Thread, Integer> heldBy = new ConcurrentHashMap<>();
    private final Map<Thread, Runnable> spares = new ConcurrentHashMap<>();
    private int held;

    SnapshotQuota(int connections) {
        this.connections = connections;
    }

    private boolean hasRoomAfter(int own) {
        int forFirst = Math.max(1, connections - Math.max(2, connections / 4));
        int forAll = connections <= 2 ? connections : connections - 1;
        // Snapshots may close in any order, so whoever holds the most may always go on.
        return held < forAll
                && (held < forFirst + own
                        || Precedence.isTaken()
                        || (own > 0 && own == Collections.max(heldBy.values())));
    }

    private int own() {
        return heldBy.getOrDefault(Thread.currentThread(), 0);
    }

    /** Waits for room, and returns what gives it back, from any thread. */
    Runnable take() {
        Runnable spare = spares.remove(Thread.currentThread());
        return spare != null ? spare : await();
    }

    /** Like {@link #take}, and keeps room for the thread's next snapshot, unless it has one. */
    Runnable takeWithSpare() {
        if (own() > 0 || Precedence.isTaken()) {
            return await();
        }
        Thread thread = Thread.currentThread();
        Runnable first = await();
        try {
            spares.put(thread, await());
        } catch (RuntimeException e) {
            first.run();
            throw e;
        }
        return () -> {
            first.run();
            Optional.ofNullable(spares.remove(thread)).ifPresent(Runnable::run);
        };
    }

    private Runnable await() {
        Thread thread = Thread.currentThread();
        long start = System.nanoTime();
        lock.lock();
        try {
            while (!hasRoomAfter(own())) {
                long waited = System.nanoTime() - start;
                if (Precedence.isTaken()) {
                    // Those that wait for this thread's locks may hold all the rest.
                    if (cancelSpare()) {
                        continue;
                    }
                    if (waited > STALL_NANOS && own() > 0 && held < connections) {
                        break;
                    }
                }
                if (waited > PATIENCE_NANOS || Deadline.hasPassed() || (waited > 3 * STALL_NANOS && own() == held)) {
                    throw exhausted();
                }
                long unused = (own() == 0 && !Precedence.isTaken() ? roomForFirst : roomForMore)
                        .awaitNanos(Deadline.cap(STALL_NANOS));
            }
            held++;
            heldBy.merge(thread, 1, Integer::sum);
            return () -> release(thread);
        } catch (InterruptedException e) {
            thread.interrupt();
            throw new StoreException("Interrupted while waiting for a connection.", e);
        } finally {
            lock.unlock();
        }
    }

    private boolean cancelSpare() {
        Optional<Runnable> spare = spares.keySet().stream().findAny().map(spares::remove);
        spare.ifPresent(Runnable::run);
        return spare.isPresent();
    }

    private void release(Thread thread) {
        lock.lock();
        try {
            held--;
            heldBy.computeIfPresent(thread, (unused, count) -> count == 1 ? null : count - 1);

            roomForMore.signalAll();
            roomForFirst.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Refuses brief work for which this thread's own snapshots have left no connection. */
    void checkRoomForBriefWork() {
        if (own() >= connections) {
            throw exhausted();
        }
    }

    private StoreException exhausted() {
        return new StoreException(
                "None of the " + connections + " database connections is free for this thread, which holds " + own()
                        + ". End transactions and close streams when they are done, or enlarge the pool (kindred.connections).");
    }
}
