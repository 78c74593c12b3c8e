package dev.kindred.datastore.internal.journal;

import static dev.kindred.datastore.internal.journal.Simulation.MILLI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.spi.Batch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many simulated processes race for the journal, with trips of about 3 ms. */
class RacingWritersTest {
    private static final int PROCESSES = 8;
    private static final Bounds BOUNDS = Bounds.of(1 << 20, Duration.ofMinutes(1));

    private final List<Batch> landed = new ArrayList<>();
    private final Simulation simulation = new Simulation(1);
    private final SimulatedDatabase database =
            new SimulatedDatabase(simulation, SimulatedDatabase.Removed.NOTHING, landed::add);
    private long longestCommit;
    private int bytesOfFirstProcess = 1;

    /** Gives the commits of each process. */
    private IntSummaryStatistics race(int longestPauseMillis) throws Throwable {
        database.faulty = false;
        database.apply(Journal.create(new Batch(), 0, false, simulation.new Node()));
        int[] commits = new int[PROCESSES];
        IntStream.range(0, PROCESSES).forEach(number -> {
            Simulation.Node process = simulation.new Node();
            process.start(() -> {
                Journal journal = new Journal(database.connect(process), number + 1, process, BOUNDS, true);
                for (; simulation.now < 8_000 * MILLI; commits[number]++) {
                    process.sleep(simulation.random.nextInt(longestPauseMillis + 1) * MILLI);
                    journal.follower.poll();
                    long start = simulation.now;
                    assertThat(journal.commit(new Batch()
                                    .put(
                                            new byte[] {1, (byte) number},
                                            new byte[number == 0 ? bytesOfFirstProcess : 1])))
                            .isTrue();
                    longestCommit = Math.max(longestCommit, simulation.now - start);
                }
            });
        });
        simulation.run();
        return IntStream.of(commits).summaryStatistics();
    }

    @Test
    void writersThatNeverPauseWasteFewAttemptsAndNoneStarves() throws Throwable {
        database.places = false;
        IntSummaryStatistics commits = race(0);

        assertThat(commits.getSum()).isGreaterThan(1_400);
        assertThat((double) commits.getMin()).isGreaterThan(0.6 * commits.getAverage());
        // Without rests there are nearly four for each commit.
        assertThat((double) database.refusals).isLessThan(1.5 * commits.getSum());
    }

    @Test
    void writersOfDifferentRowsStopLosingOnceTheServerNumbersTheirRecords() throws Throwable {
        IntSummaryStatistics commits = race(0);

        assertThat(commits.getSum()).isGreaterThan(5_000);
        assertThat((double) commits.getMin()).isGreaterThan(0.9 * commits.getAverage());
        assertThat(database.refusals).isLessThan(2 * PROCESSES);
    }

    @Test
    void aWriterWhoseRecordsTheServerCannotNumberGetsItsTurnsByAsking() throws Throwable {
        bytesOfFirstProcess = JournalRecord.PLACED_BYTES;

        assertThat(race(0).getMin()).isGreaterThan(100);
        // The server then limits how long a frozen process keeps its lock on that row, for which appends wait.
        assertThat(landed)
                .filteredOn(batch -> batch.writes().containsKey(JournalRows.WAITING))
                .isNotEmpty()
                .noneMatch(Batch::isMergeable);
    }

    @Test
    void writersThatPauseDoNotRest() throws Throwable {
        database.places = false;
        race(200);

        assertThat(database.refusals).isGreaterThan(100);
        assertThat(longestCommit).isLessThan(40 * MILLI);
    }
}
