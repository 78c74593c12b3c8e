package dev.kindred.datastore.internal.journal;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Lets a few threads poll side by side when the server is far away. Sharing a poll saves the server a short statement, but
 * costs a wait for the others, which over a network is much longer. Threads that poll in a loop still share: they fall into
 * step, and then hardly wait.
 */
final class PollLanes {
    private static final int LANES = 4;

    /** A poll on the same machine takes about a third of this. */
    private static final long FAR = TimeUnit.MICROSECONDS.toNanos(300);

    /** A thread that is back so soon after its last poll is in a loop. */
    private static final long LOOP = TimeUnit.MICROSECONDS.toNanos(1_500);

    /** So many slow trips in a row show a distance. Busy processors lengthen most trips, but not all. */
    private static final int SLOW_TRIPS = 64;

    private final Environment environment;
    private final List<CombiningLock> lanes;
    private final ThreadLocal<long[]> lastServed;

    /** A lost update does no harm. */
    private volatile int slowTrips;

    PollLanes(Environment environment) {
        this.environment = environment;
        this.lanes = Stream.generate(() -> new CombiningLock(environment))
                .limit(LANES)
                .toList();
        this.lastServed = ThreadLocal.withInitial(() -> new long[] {environment.nanos() - LOOP});
    }

    void noteTrip(long nanos) {
        slowTrips = nanos < FAR ? 0 : Math.min(SLOW_TRIPS, slowTrips + 1);
    }

    /** Hears that this thread's wait for a poll is over. */
    void noteServed() {
        if (slowTrips == SLOW_TRIPS) {
            lastServed.get()[0] = environment.nanos();
        }
    }

    /** Threads that pause after a commit do not come back together, so this counts as a loop for a shorter time. */
    void noteCommitted() {
        if (slowTrips == SLOW_TRIPS) {
            lastServed.get()[0] = environment.nanos() - LOOP + FAR;
        }
    }

    /** False if the thread is to share a poll instead. */
    boolean tryRun(Runnable poll) {
        return slowTrips == SLOW_TRIPS
                && environment.nanos() - lastServed.get()[0] >= LOOP
                && lanes.stream().anyMatch(lane -> lane.tryRun(poll));
    }
}
