package dev.kindred.datastore.internal.journal;

import static dev.kindred.datastore.internal.journal.Simulation.MILLI;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An in-memory table, and the network to it: calls take time, fail, lose their replies, and arrive after the caller gave up. */
final class SimulatedDatabase {
    /** A safeguard to take out, to show that the checks notice. */
    enum Removed {
        NOTHING,
        POLL,
        LEASE_CHECK,
        FENCE,
        FOOTPRINTS
    }

    private final Simulation simulation;
    private final Removed removed;
    private final Consumer<Batch> observer;
    private NavigableMap<byte[], byte[]> rows = new TreeMap<>(ByteArrays.ORDER);

    /** Runs at each step of a process, and may pause or kill it. */
    Consumer<Simulation.Node> hazard = process -> {};

    boolean faulty = true;

    /** Whether it heeds a batch's placement. */
    boolean places = true;

    /** The commits that went behind others. */
    int passes;

    /** The polls that were shown a record without the one before. */
    int gaps;

    /** The commits whose conditions failed. */
    int refusals;

    SimulatedDatabase(Simulation simulation, Removed removed, Consumer<Batch> observer) {
        this.simulation = simulation;
        this.removed = removed;
        this.observer = observer;
    }

    NavigableMap<byte[], byte[]> rows() {
        return rows;
    }

    static NavigableMap<byte[], byte[]> applied(NavigableMap<byte[], byte[]> before, Batch batch) {
        NavigableMap<byte[], byte[]> after = new TreeMap<>(before);
        batch.deletedRanges().stream()
                .filter(range -> !range.isEmpty())
                .forEach(range -> after.subMap(range.from(), range.to()).clear());
        batch.writes().forEach((key, value) -> after.compute(key, (unused, old) -> value));
        return after;
    }

    /** The batch with the key and the tail that its placement gives it. */
    private Batch placed(Batch batch) {
        Placement placement = batch.placement();
        byte[] tail = rows.get(JournalRows.TAIL);
        if (placement == null || !places || tail == null) {
            return batch;
        }
        String entries = new String(tail, ISO_8859_1).substring(Long.BYTES);
        int basis =
                entries.indexOf(new String(batch.expected().get(JournalRows.TAIL), ISO_8859_1).substring(Long.BYTES));
        if (basis < 0
                || (removed != Removed.FOOTPRINTS
                        && placement.avoided().stream()
                                .anyMatch(
                                        name -> entries.substring(0, basis).contains(new String(name, ISO_8859_1))))) {
            return batch;
        }
        long number = ByteBuffer.wrap(tail).getLong() + 1;
        ByteWriter moved = new ByteWriter()
                .bigEndian(number, Long.BYTES)
                .put(Arrays.copyOfRange(batch.writes().get(JournalRows.TAIL), Long.BYTES, Placement.MARK_BYTES));
        if (placement.footprint() != null) {
            moved.put(placement.footprint()).put(entries.getBytes(ISO_8859_1));
        }
        byte[] value = moved.toArray();
        return new Batch()
                .put(JournalRows.TAIL, Arrays.copyOf(value, Math.min(value.length, Long.BYTES + placement.keptBytes())))
                .expect(JournalRows.header(number), null)
                .put(JournalRows.header(number), batch.writes().lastEntry().getValue());
    }

    /** The tail is cleared, or names the newest record. */
    private void checkTail() {
        byte[] tail = rows.get(JournalRows.TAIL);
        if (removed == Removed.NOTHING && tail != null && !Arrays.equals(tail, Tail.CLEARED)) {
            assertThat(JournalRows.header(ByteBuffer.wrap(tail).getLong()))
                    .isEqualTo(rows.lowerKey(JournalRows.WAITING));
        }
    }

    boolean apply(Batch batch) {
        if (removed == Removed.FENCE
                && batch.expected().size() == 2
                && batch.expected().lastEntry().getValue() == null) {
            batch.expected().pollFirstEntry();
        }
        if (!batch.holdsIn(viewOf(() -> rows, () -> {}))) {
            refusals++;
            return false;
        }
        rows = applied(rows, batch);
        checkTail();
        observer.accept(batch);
        return true;
    }

    /** A snapshot of the rows as they are at its first read. */
    static Snapshot viewOf(Supplier<NavigableMap<byte[], byte[]>> source, Runnable trip) {
        return new Snapshot() {
            private NavigableMap<byte[], byte[]> fixed;

            private <T> T read(Function<NavigableMap<byte[], byte[]>, T> work) {
                trip.run();
                fixed = fixed == null ? source.get() : fixed;
                T result = work.apply(fixed);
                trip.run();
                return result;
            }

            private Stream<Row> in(NavigableMap<byte[], byte[]> all, Range range) {
                NavigableMap<byte[], byte[]> part = range.isEmpty()
                        ? new TreeMap<>(ByteArrays.ORDER)
                        : all.subMap(range.from(), true, range.to(), false);
                return (range.reverse() ? part.descendingMap() : part)
                        .entrySet().stream().map(row -> new Row(row.getKey(), row.getValue()));
            }

            @Override
            public List<byte[]> getAll(List<byte[]> keys) {
                return read(all -> keys.stream().map(all::get).toList());
            }

            @Override
            public List<List<Row>> scanAll(List<Range> ranges) {
                return read(all -> ranges.stream()
                        .map(range -> in(all, range).limit(range.limit()).toList())
                        .toList());
            }

            @Override
            public long count(Range range) {
                return read(all -> in(all, range).count());
            }

            @Override
            public Row rowAt(Range range, long index) {
                return read(all -> in(all, range).skip(index).findFirst().orElse(null));
            }

            @Override
            public void close() {}
        };
    }

    /** As MariaDB may, shows the newest record without the one that it passed last. */
    private List<Row> withoutPassedRecord(List<Row> page, Range range) {
        List<Row> headers =
                page.stream().filter(row -> JournalRows.isHeader(row.key())).toList();
        if (headers.size() < 3 || page.size() == range.limit()) {
            return page;
        }
        Row passed = headers.get(headers.size() - 2);
        if (JournalRecord.basisOf(headers.get(headers.size() - 1)) == Placement.numberOf(passed.key())) {
            return page;
        }
        gaps++;
        return page.stream()
                .filter(row -> !Arrays.equals(row.key(), passed.key()))
                .toList();
    }

    private boolean fails(int oneIn) {
        return faulty && simulation.random.nextInt(oneIn) == 0;
    }

    Store connect(Simulation.Node process) {
        Runnable trip = () -> {
            hazard.accept(process);
            process.step(
                    fails(200)
                            ? simulation.random.nextInt(300) * MILLI
                            : MILLI / 2 + simulation.random.nextInt(2_000_000));
        };
        return new Store() {
            private boolean polled;

            @Override
            public Snapshot snapshot() {
                return viewOf(() -> rows, trip);
            }

            @Override
            public List<List<Row>> readOnce(List<Range> ranges) {
                if (fails(300)) {
                    trip.run();
                    throw new StoreException("The connection broke.");
                }
                List<List<Row>> answer = Store.super.readOnce(ranges);
                boolean isPoll = Arrays.equals(ranges.get(0).to(), JournalRows.AFTER_WAITING);
                if (isPoll && fails(2)) {
                    answer = List.of(withoutPassedRecord(answer.get(0), ranges.get(0)));
                }
                // Every other poll is left out, since with none a process that lost a race could never go on.
                polled ^= isPoll;
                return removed == Removed.POLL && isPoll && polled
                        ? List.of(answer.get(0).stream().limit(1).toList())
                        : answer;
            }

            @Override
            public boolean heedsPlacements() {
                // Some records go past the tail, as those in the application's own transactions do.
                return places && !fails(30);
            }

            @Override
            public boolean commit(Batch batch) {
                trip.run();
                if (fails(100)) {
                    throw new StoreException("Nothing was committed.");
                }
                if (fails(60)) {
                    Simulation.Node network = simulation.new Node();
                    network.start(() -> {
                        network.sleep(simulation.random.nextInt(3) * MILLI * simulation.random.nextInt(400));
                        if (simulation.random.nextInt(4) > 0) {
                            apply(placed(batch));
                        }
                    });
                    trip.run();
                    throw new UnknownOutcomeException("The reply was lost.", new IllegalStateException());
                }
                Batch placed = placed(batch);
                boolean applied = apply(placed);
                trip.run();
                if (applied && batch.placement() != null) {
                    int place = (int) (Placement.numberOf(placed.writes().lastKey())
                            - Placement.numberOf(batch.writes().lastKey()));
                    if (place > 0) {
                        passes++;
                        Optional.ofNullable(batch.placement().listener()).ifPresent(told -> told.accept(place));
                    }
                }
                return applied;
            }

            @Override
            public void close() {}
        };
    }
}
