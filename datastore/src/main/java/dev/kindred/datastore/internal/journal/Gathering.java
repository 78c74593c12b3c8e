package dev.kindred.datastore.internal.journal;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Holds a shared round trip back for the threads that the last one served, as a database delays a group commit.
 *
 * <p>Busy threads come back within microseconds. Without a wait the first of them would go alone, and the others would sit out two trips.
 * The wait is no longer than two trips, since those that commit poll in between, and is tried ever more rarely while it does not pay.
 */
final class Gathering {
    private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(4);
    /** In trips, beside the longest wait. A thread that has stayed away for longer will not be back for the next round. */
    private static final int LONGEST_CYCLE = 6;

    private static final int MOST_ROUNDS_SKIPPED = 64;

    /** The count of arrivals that is expected by some time. */
    private record Burst(long awaited, long end) {}

    private final Environment environment;
    private final ThreadLocal<long[]> lastArrival;
    private final AtomicLong arrivals = new AtomicLong();

    /** The count of arrivals that completes the next round. */
    private volatile long awaited;

    private volatile long lastEnd;
    private volatile long trip;
    private volatile Burst burst = new Burst(0, 0);
    private long served;
    private int backOff;
    private int toSkip;

    Gathering(Environment environment) {
        this.environment = environment;
        this.lastArrival = ThreadLocal.withInitial(() -> new long[] {environment.nanos() - TimeUnit.DAYS.toNanos(1)});
    }

    /** Counts a thread that needs the next round, if it is a busy one, and gives the time. */
    long arrive() {
        long now = environment.nanos();
        long[] last = lastArrival.get();
        if (now - last[0] < LONGEST_WAIT + LONGEST_CYCLE * trip) {
            arrivals.incrementAndGet();
        }
        last[0] = now;
        return now;
    }

    /** Hears that a trip of another kind has released some threads together, which may come here next. */
    void expect(int threads, long tripNanos) {
        burst = new Burst(arrivals.get() + threads, environment.nanos() + Math.min(LONGEST_WAIT, tripNanos) / 2);
    }

    /** How much longer a thread that arrived at some time leaves the round to those that are still to come; 0 or less if it may begin. */
    long waitLeft(long arrival) {
        long arrived = arrivals.get();
        long now = environment.nanos();
        Burst expected = burst;
        if (arrived < expected.awaited && expected.end - now > 0) {
            return expected.end - now;
        }
        return arrived >= awaited ? 0 : Math.min(LONGEST_WAIT, 2 * trip) - Math.min(now - arrival, now - lastEnd);
    }

    /** Runs a round. One thread at a time may. */
    void run(Runnable round) {
        long arrived = arrivals.get();
        long members = arrived - served;
        served = arrived;
        if (toSkip > 0) {
            toSkip--;
        } else if (arrived < awaited) {
            backOff = Math.min(MOST_ROUNDS_SKIPPED, 2 * backOff + 1);
            toSkip = backOff / 2;
        } else if (members > 1) {
            backOff /= 2;
        }
        long start = environment.nanos();
        try {
            round.run();
        } finally {
            lastEnd = environment.nanos();
            trip = lastEnd - start;
            awaited = toSkip > 0 ? 0 : arrivals.get() + members;
        }
    }
}
