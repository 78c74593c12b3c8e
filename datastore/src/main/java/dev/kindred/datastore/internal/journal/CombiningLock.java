package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A lock for work that one thread does for all who wait. They wake when it is released, and may find their part done. */
final class CombiningLock {
    private static final long LONGEST_PARK = TimeUnit.MILLISECONDS.toNanos(100);

    private final Environment environment;
    final Gathering gathering;
    private final AtomicBoolean taken = new AtomicBoolean();
    private final Queue<Thread> waiting = new ConcurrentLinkedQueue<>();

    CombiningLock(Environment environment) {
        this.environment = environment;
        this.gathering = new Gathering(environment);
    }

    /** Like {@link #runUnless}, for a round trip that serves all who have come by then. */
    void share(BooleanSupplier done, Runnable trip) {
        long arrival = gathering.arrive();
        runUnless(done, () -> gathering.waitLeft(arrival), () -> gathering.run(trip));
    }

    /** Runs the work in this thread's turn, unless it is done before that comes. */
    void runUnless(BooleanSupplier done, Runnable work) {
        runUnless(done, () -> 0, work);
    }

    /** @param delay how long this thread leaves its turn to others */
    private void runUnless(BooleanSupplier done, LongSupplier delay, Runnable work) {
        boolean[] mine = {false};
        await(
                () -> done.getAsBoolean() || (delay.getAsLong() <= 0 && (mine[0] = taken.compareAndSet(false, true))),
                () -> taken.get() ? LONGEST_PARK : delay.getAsLong());
        if (mine[0]) {
            takeTurn(done, work);
        }
    }

    /** Runs the work if no other thread has the turn. */
    boolean tryRun(Runnable work) {
        boolean mine = taken.compareAndSet(false, true);
        if (mine) {
            takeTurn(() -> false, work);
        }
        return mine;
    }

    private void takeTurn(BooleanSupplier done, Runnable work) {
        /* A pool or a driver would fail the work of all for one thread's interrupt. */
        boolean interrupted = Thread.interrupted();
        try {
            if (!done.getAsBoolean()) {
                work.run();
            }
        } finally {
            taken.set(false);
            wakeAll();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    <T extends @Nullable Object> T call(Supplier<T> work) {
        List<T> result = new ArrayList<>(1);
        runUnless(() -> false, () -> result.add(work.get()));
        return result.get(0);
    }

    boolean isTaken() {
        return taken.get();
    }

    /** Waits for something that the holder of the turn brings about. */
    void await(BooleanSupplier done) {
        await(done, () -> LONGEST_PARK);
    }

    private void await(BooleanSupplier done, LongSupplier pause) {
        if (done.getAsBoolean()) {
            return;
        }
        waiting.add(Thread.currentThread());
        try {
            while (!done.getAsBoolean()) {
                requireTimeLeft();
                environment.park(Deadline.cap(Math.max(1, pause.getAsLong())));
            }
        } finally {
            waiting.remove(Thread.currentThread());
        }
    }

    void wakeAll() {
        waiting.forEach(LockSupport::unpark);
    }

    static void requireTimeLeft() {
        if (Deadline.hasPassed()) {
            throw new StoreException("The time limit passed in a wait for the database, and nothing was committed.");
        }
    }
}
