package dev.kindred.datastore.internal.journal;

import static dev.kindred.datastore.internal.journal.Simulation.MILLI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.spi.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The threads of one simulated process poll, with trips of about 3 ms. */
class DistantPollsTest {
    private static final int THREADS = 4;

    private final Simulation simulation = new Simulation(1);
    private final SimulatedDatabase database =
            new SimulatedDatabase(simulation, SimulatedDatabase.Removed.NOTHING, batch -> {});
    private final LongSummaryStatistics waits = new LongSummaryStatistics();
    private long trips;

    private void poll(int longestPauseMillis) throws Throwable {
        database.faulty = false;
        database.apply(Journal.create(new Batch(), 0, false, simulation.new Node()));
        Simulation.Node process = simulation.new Node();
        process.start(() -> {
            Follower follower = new Journal(
                            database.connect(process), 1, process, Bounds.of(1 << 20, Duration.ofMinutes(1)), true)
                    .follower;
            for (int thread = 0; thread < THREADS; thread++) {
                process.start(() -> {
                    while (simulation.now < 5_000 * MILLI) {
                        process.sleep(simulation.random.nextInt(longestPauseMillis + 1) * MILLI);
                        long start = simulation.now;
                        follower.poll();
                        waits.accept(simulation.now - start);
                        trips = follower.ticket();
                    }
                });
            }
        });
        simulation.run();
    }

    @Test
    void threadsThatPauseWaitForOneTrip() throws Throwable {
        poll(20);

        assertThat(waits.getAverage()).isLessThan(3.5 * MILLI);
    }

    @Test
    void threadsInALoopShareTheirTrips() throws Throwable {
        poll(0);

        assertThat(trips).isLessThan(waits.getCount() / 3);
    }

    @Test
    void aThreadSharesThePollAfterItsCommitOnlyIfItComesAtOnce() throws Throwable {
        Simulation.Node process = simulation.new Node();
        process.start(() -> {
            PollLanes lanes = new PollLanes(process);
            IntStream.range(0, 100).forEach(unused -> lanes.noteTrip(MILLI));
            lanes.noteCommitted();

            assertThat(lanes.tryRun(() -> {})).isFalse();
            process.sleep(MILLI / 2);
            assertThat(lanes.tryRun(() -> {})).isTrue();
        });
        simulation.run();
    }

    @Test
    void aRoundWaitsForABusyThreadAndNotForOneThatComesSeldom() throws Throwable {
        Simulation.Node process = simulation.new Node();
        List<Long> waitsLeft = new ArrayList<>();
        process.start(() -> {
            Gathering gathering = new Gathering(process);
            for (long pause : List.of(0L, 0L, 100 * MILLI)) {
                process.sleep(pause);
                gathering.arrive();
                gathering.run(() -> process.sleep(MILLI));
                waitsLeft.add(gathering.waitLeft(simulation.now));
            }
        });
        simulation.run();

        assertThat(waitsLeft).extracting(Long::signum).containsExactly(0, 1, 0);
    }
}
