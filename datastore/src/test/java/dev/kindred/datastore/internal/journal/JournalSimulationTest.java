package dev.kindred.datastore.internal.journal;

import static dev.kindred.datastore.internal.journal.Simulation.MILLI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.journal.SimulatedDatabase.Removed;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Several processes read and write one simulated store, while they are delayed, paused and killed, lose replies, and have
 * caches of a few rows. Reads must be strictly serializable, and ranges exact.
 */
class JournalSimulationTest {
    private static final int SEEDS = Integer.getInteger("seeds", Boolean.getBoolean("kindred.test.long") ? 500 : 4);
    private static final long LENGTH = 40_000 * MILLI;

    private static final class Run {
        final Simulation simulation;
        final Random random;
        final JournalHistory history = new JournalHistory();
        final SimulatedDatabase database;
        final Removed removed;
        final Map<String, Integer> events = new TreeMap<>();
        /** The process that alone writes in this phase, so that it gets the lease; or -1 if all write. */
        int writer;

        Run(long seed, Removed removed) {
            this.simulation = new Simulation(seed);
            this.random = simulation.random;
            this.removed = removed;
            this.database = new SimulatedDatabase(simulation, removed, history::observe);
            database.places = seed % 4 > 0;
        }

        void note(String event) {
            events.merge(event, 1, Integer::sum);
        }

        Run run() throws Throwable {
            Simulation.Node director = simulation.new Node();
            database.apply(Journal.create(new Batch(), 0, false, director));
            database.hazard = process -> {
                int roll = database.faulty ? random.nextInt(3_000) : -1;
                process.dead |= roll == 0;
                if (roll > 0 && roll < 5) {
                    process.pause(random.nextInt(roll < 3 ? 900 : 7_000) * MILLI, random.nextBoolean());
                }
            };
            director.start(() -> direct(director));
            simulation.run();
            return this;
        }

        private void direct(Simulation.Node director) {
            Simulation.Node[] processes = new Simulation.Node[3];
            for (long phaseEnd = 0; simulation.now < LENGTH; director.sleep(200 * MILLI)) {
                if (simulation.now >= phaseEnd) {
                    writer = random.nextInt(processes.length + 1) - 1;
                    phaseEnd = simulation.now + random.nextInt(8_000) * MILLI;
                }
                for (int i = 0; i < processes.length; i++) {
                    if (processes[i] == null || processes[i].dead) {
                        processes[i] = boot(i);
                    }
                }
            }
            Stream.of(processes).forEach(process -> process.dead = true);
            database.faulty = false;
            director.sleep(2_000 * MILLI);
            Journal last = new Journal(database.connect(director), 1, director, bounds(), true);
            try (Snapshot snapshot = last.snapshot(true)) {
                assertThat(JournalHistory.text(snapshot.scan(JournalHistory.DATA)))
                        .isEqualTo(JournalHistory.text(SimulatedDatabase.viewOf(history::last, () -> {})
                                .scan(JournalHistory.DATA)));
            }
        }

        private Bounds bounds() {
            return new Bounds(
                    900 * MILLI,
                    300 * MILLI,
                    2_000 * MILLI,
                    1_500 * MILLI,
                    2_000_000,
                    600_000,
                    random.nextBoolean() ? 2_000 : 384 << 10,
                    1L << (10 + random.nextInt(12)));
        }

        private Simulation.Node boot(int number) {
            Simulation.Node process = simulation.new Node();
            process.start(() -> {
                Journal journal;
                try {
                    AtomicReference<Journal> own = new AtomicReference<>();
                    journal = new Journal(
                            database.connect(process),
                            random.nextLong(),
                            removed == Removed.LEASE_CHECK ? uncheckedLease(process, own) : process,
                            bounds(),
                            true);
                    own.set(journal);
                } catch (StoreException e) {
                    process.dead = true;
                    return;
                }
                for (Runnable step : List.<Runnable>of(journal::follow, journal::pin, journal::apply)) {
                    repeat(process, () -> bounds().tick(), step);
                }
                for (int client = 0; client < 3; client++) {
                    repeat(
                            process,
                            () -> random.nextInt(random.nextBoolean() ? 5 : 150) * MILLI,
                            () -> transact(journal, process, writer < 0 || writer == number));
                }
            });
            return process;
        }

        /** Clocks that tell the lease's check that no time has passed since the last poll. */
        private static Environment uncheckedLease(Environment clocks, AtomicReference<Journal> journal) {
            return new Environment() {
                private boolean isCheck() {
                    return StackWalker.getInstance()
                            .walk(frames -> frames.limit(3)
                                    .anyMatch(frame -> frame.getMethodName().equals("covers")));
                }

                @Override
                public long nanos() {
                    return isCheck()
                            ? journal.get().follower.state().confirmation().nanos()
                            : clocks.nanos();
                }

                @Override
                public long millis() {
                    return isCheck()
                            ? journal.get().follower.state().confirmation().millis()
                            : clocks.millis();
                }

                @Override
                public void park(long nanos) {
                    clocks.park(nanos);
                }

                @Override
                public void sleep(long duration) {
                    clocks.sleep(duration);
                }

                @Override
                public long random() {
                    return clocks.random();
                }
            };
        }

        private void repeat(Simulation.Node process, LongSupplier pause, Runnable step) {
            process.start(() -> {
                while (true) {
                    process.sleep(pause.getAsLong());
                    try {
                        step.run();
                    } catch (StoreException | UnknownOutcomeException e) {
                        note(e.getClass().getSimpleName());
                    }
                }
            });
        }

        private byte[] key() {
            return new byte[] {1, (byte) random.nextInt(2), 0, (byte) random.nextInt(random.nextBoolean() ? 4 : 100)};
        }

        private Range range(int longest) {
            byte[] from = key();
            byte[] to = from.clone();
            to[3] += (byte) random.nextInt(longest);
            return new Range(from, to, random.nextBoolean(), 1 + random.nextInt(12));
        }

        private Function<Snapshot, Object> query() {
            List<byte[]> keys = List.of(key(), key());
            List<Range> ranges = List.of(range(100), range(10));
            Range wide = new Range(JournalHistory.DATA.from(), JournalHistory.DATA.to(), random.nextBoolean(), 1);
            int index = random.nextInt(150);
            return switch (random.nextInt(8)) {
                case 0, 1 -> snapshot -> snapshot.scanAll(ranges);
                case 2 -> snapshot -> snapshot.count(index % 2 == 0 ? wide : ranges.get(0));
                case 3 -> snapshot -> snapshot.rowAt(wide, index);
                default -> snapshot -> snapshot.getAll(keys);
            };
        }

        private void transact(Journal journal, Simulation.Node process, boolean mayWrite) {
            int oldest = history.known();
            List<JournalHistory.Read> reads = new ArrayList<>();
            Batch batch = new Batch();
            boolean leased = journal.status().leased();
            note(leased ? "leased" : "polled");

            try (Snapshot snapshot = journal.snapshot(false)) {
                for (int left = 1 + random.nextInt(3); left > 0; left--) {
                    Function<Snapshot, Object> query = query();
                    reads.add(new JournalHistory.Read(query, JournalHistory.text(query.apply(snapshot))));
                    process.sleep(random.nextInt(60) == 0 ? random.nextInt(3_000) * MILLI : random.nextInt(2) * MILLI);
                }
                byte[] guarded = key();
                byte[] seen = snapshot.get(guarded);
                reads.add(new JournalHistory.Read(truth -> truth.get(guarded), JournalHistory.text(seen)));
                batch.expect(guarded, seen);
            } finally {
                history.noteReads(oldest, reads);
            }
            if (mayWrite && random.nextBoolean()) {
                commit(journal, batch);
            }
        }

        private void commit(Journal journal, Batch batch) {
            int size = random.nextInt(1_000);
            for (int left = 1 + random.nextInt(5); left > 0; left--) {
                byte[] value = Arrays.copyOf(
                        JournalRows.bytesOf(random.nextLong()), size < 5 ? 700_000 : size < 15 ? 100_000 : 8);
                batch = random.nextInt(8) == 0 ? batch.delete(key()) : batch.put(key(), value);
            }
            if (random.nextInt(60) == 0) {
                batch.deleteRange(range(20));
            }
            if (random.nextInt(10) == 0) {
                batch.expectEmptyAfterwards(range(3));
            }
            String name = history.sending(batch);
            try {
                history.noteOutcome(name, journal.commit(batch));
            } catch (StoreException e) {
                history.noteOutcome(name, false);
            }
        }
    }

    @Test
    void everyHistoryIsStrictlySerializable() throws Throwable {
        Map<String, Integer> events = new TreeMap<>();
        for (int seed = Integer.getInteger("seed", 1), end = seed + SEEDS; seed < end; seed++) {
            try {
                Run run = new Run(seed, Removed.NOTHING).run();
                run.events.put("commits", run.history.commits());
                run.events.put("direct commits", run.history.direct);
                run.events.put("passes", run.database.passes);
                run.events.put("gaps", run.database.gaps);
                run.events.forEach((event, count) -> events.merge(event, count, Integer::sum));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("With -Dseed=" + seed + ": " + e, e);
            }
        }
        System.out.println(SEEDS + " seeds: " + events);
        assertThat(events.get("commits")).isGreaterThan(200 * SEEDS);
        assertThat(events).containsKeys("leased", "polled");
        assertThat(events.get("direct commits")).isPositive();
        assertThat(events.get("passes")).isPositive();
        assertThat(events.get("gaps")).isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "POLL, No state",
        "LEASE_CHECK, No state",
        "FENCE, is in the journal",
        "FOOTPRINTS, meets their conditions"
    })
    void theChecksNoticeAMissingSafeguard(Removed removed, String complaint) {
        assertThatThrownBy(() -> {
                    for (int seed = 1; seed <= 20; seed++) {
                        new Run(seed, removed).run();
                    }
                })
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(complaint);
    }
}
