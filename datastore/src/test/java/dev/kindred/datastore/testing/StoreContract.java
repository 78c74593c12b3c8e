package dev.kindred.datastore.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Lookup;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do. A back end's test extends it. */
public abstract class StoreContract {
    private TestStore location;
    private Store store;

    /** The URL of a new, empty store, and what deletes it. */
    protected abstract TestStore create();

    /** A layer over stores overrides this, to lay itself over the one that the URL names. */
    protected Store open(TestStore at) {
        return at.openRaw();
    }

    /** A store that is slow to test may do fewer of the rounds, down to an eighth. */
    protected int rounds(int usual) {
        return usual;
    }

    @BeforeEach
    void open() {
        location = create();
        store = open(location);
    }

    @AfterEach
    void close() {
        if (store != null) {
            store.close();
            location.close();
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private void put(String... keys) {
        Batch batch = new Batch();
        Stream.of(keys).forEach(key -> batch.put(bytes(key), bytes("of " + key)));
        assertThat(store.commit(batch)).isTrue();
    }

    private List<String> keys() {
        try (Snapshot snapshot = store.snapshot()) {
            return snapshot.scan(Range.between(bytes(" "), bytes("~"))).stream()
                    .map(row -> new String(row.key(), UTF_8))
                    .toList();
        }
    }

    @Test
    void agreesWithASortedMapWhateverItIsToldToExpect() {
        Random random = new Random(1);
        byte[] alphabet = {0, 1, ' ', 'A', 'a', 127, -128, -1};
        Supplier<byte[]> anyKey = () -> {
            byte[] key = new byte[1 + random.nextInt(3)];
            for (int i = 0; i < key.length; i++) {
                key[i] = alphabet[random.nextInt(alphabet.length)];
            }
            // The keys below 00 01 are left to layers.
            return key[0] == 0 && (key.length == 1 || key[1] == 0) ? ByteArrays.concat(new byte[] {0, 1}, key) : key;
        };
        NavigableMap<byte[], byte[]> model = new TreeMap<>(ByteArrays.ORDER);
        for (int round = 0; round < rounds(240); round++) {
            Batch batch = new Batch();
            if (round % 10 == 9) {
                Range range = Range.between(anyKey.get(), anyKey.get());
                batch.deleteRange(range);
                model.keySet().removeIf(range::contains);
            }
            for (int i = 0; i < 8; i++) {
                byte[] key = anyKey.get();
                byte[] value = i == 0 ? ByteArrays.EMPTY : anyKey.get();
                batch.put(key, value);
                model.put(key, value);
            }
            byte[] gone = anyKey.get();
            model.remove(gone);
            assertThat(store.commit(batch.delete(gone))).isTrue();

            boolean many = round % 7 == 0;
            List<Range> ranges = Stream.generate(() ->
                            new Range(anyKey.get(), anyKey.get(), !many && random.nextBoolean(), random.nextInt(20)))
                    .limit(many ? 10 + round / 2 : 1 + round % 3)
                    .toList();
            List<byte[]> keys = Stream.generate(anyKey).limit(1 + round % 5).toList();
            try (Snapshot snapshot = store.snapshot()) {
                ReadAhead hints = snapshot.readAhead();
                List<Range> expected = Stream.generate(
                                () -> Range.between(anyKey.get(), anyKey.get()).first(1 + random.nextInt(40)))
                        .limit(4)
                        .toList();
                if (hints != null && round % 4 != 0) {
                    hints.expect(expected);
                }
                assertThat(snapshot.getAll(keys))
                        .containsExactlyElementsOf(keys.stream().map(model::get).toList());
                if (hints != null && round % 4 == 0) {
                    hints.expect(expected);
                }
                if (hints != null) {
                    hints.expect(ranges.get(0), new Lookup(Arrays.copyOf(keys.get(0), 1), 1, 0, 0));
                }
                List<List<Row>> found = snapshot.scanAll(ranges);
                List<byte[]> more = Stream.generate(anyKey).limit(60).toList();
                assertThat(snapshot.getAll(more))
                        .containsExactlyElementsOf(more.stream().map(model::get).toList());
                for (int i = 0; i < ranges.size(); i++) {
                    Range range = ranges.get(i);
                    assertThat(found.get(i).stream().map(Row::key).toList())
                            .containsExactlyElementsOf((range.reverse() ? model.descendingMap() : model)
                                    .keySet().stream()
                                            .filter(range::contains)
                                            .limit(range.limit())
                                            .toList());
                }
                assertCountsAndSkips(snapshot, ranges.get(0), model, random);
                Snapshot.Counted counted = snapshot.countAndGet(ranges.get(0), keys.get(0));
                assertThat(counted.rows()).isEqualTo(snapshot.count(ranges.get(0)));
                assertThat(counted.value()).isEqualTo(model.get(keys.get(0)));
            }
        }
    }

    private static void assertCountsAndSkips(
            Snapshot snapshot, Range range, NavigableMap<byte[], byte[]> model, Random random) {
        List<byte[]> keys = (range.reverse() ? model.descendingMap() : model)
                .keySet().stream().filter(range::contains).toList();
        assertThat(snapshot.count(range)).isEqualTo(keys.size());
        assertThat(snapshot.rowAt(range, keys.size())).isNull();
        if (!keys.isEmpty()) {
            int index = random.nextInt(keys.size());
            assertThat(snapshot.rowAt(range, index))
                    .usingRecursiveComparison()
                    .isEqualTo(new Row(keys.get(index), model.get(keys.get(index))));
        }
    }

    @Test
    void aSnapshotDoesNotSeeLaterCommits() {
        put("a", "b");
        try (Snapshot snapshot = store.snapshot()) {
            assertThat(snapshot.get(bytes("a"))).isEqualTo(bytes("of a"));
            assertThat(store.commit(new Batch().delete(bytes("b")).put(bytes("c"), bytes("new"))))
                    .isTrue();
            assertThat(snapshot.getAll(List.of(bytes("b"), bytes("c")))).containsExactly(bytes("of b"), null);
            assertThat(snapshot.count(Range.prefixed(bytes("c")))).isZero();
            assertThat(snapshot.rowAt(Range.between(bytes("a"), bytes("z")), 1).key())
                    .isEqualTo(bytes("b"));
        }
        assertThat(keys()).containsExactly("a", "c");
    }

    @Test
    void aFailedConditionWritesNothing() {
        put("a", "b1");
        List<UnaryOperator<Batch>> failing = List.of(
                batch -> batch.expect(bytes("a"), null),
                batch -> batch.expect(bytes("a"), null).put(bytes("a"), bytes("x")),
                batch -> batch.expect(bytes("a"), bytes("of b")),
                batch -> batch.expect(bytes("a"), bytes("of a and more")).delete(bytes("a")),
                batch -> batch.expect(bytes("absent"), ByteArrays.EMPTY),
                batch -> batch.expectEmptyAfterwards(Range.prefixed(bytes("b"))),
                batch -> batch.expectEmptyAfterwards(Range.prefixed(bytes("c")))
                        .expectEmptyAfterwards(Range.prefixed(bytes("b"))),
                batch -> batch.expect(bytes("a"), bytes("of a")).expect(bytes("b1"), bytes("of a")),
                batch -> batch.expectEmptyAfterwards(Range.prefixed(bytes("z"))));
        for (UnaryOperator<Batch> condition : failing) {
            assertThat(store.commit(condition.apply(new Batch().put(bytes("z"), bytes("z")))))
                    .isFalse();
            assertThat(keys()).containsExactly("a", "b1");
        }
    }

    @Test
    void conditionsThatHoldLetTheBatchThrough() {
        put("a", "b1", "b2");
        Batch batch = new Batch()
                .expect(bytes("a"), bytes("of"))
                .expect(bytes("b1"), ByteArrays.EMPTY)
                .expect(bytes("absent"), null)
                .expect(bytes("new"), null)
                .put(bytes("new"), bytes("x"))
                .delete(bytes("b1"))
                .deleteRange(Range.only(bytes("b2")))
                .expectEmptyAfterwards(Range.prefixed(bytes("b")));
        assertThat(store.commit(batch)).isTrue();
        assertThat(keys()).containsExactly("a", "new");
    }

    @Test
    void takesTheLargestRowsAndManyOfThem() {
        // Random, since PostgreSQL would compress a regular key to fit.
        byte[] longKey = new byte[Store.MAX_KEY_BYTES];
        new Random(3).nextBytes(longKey);
        byte[] large = new byte[Store.MAX_VALUE_BYTES];
        new Random(2).nextBytes(large);
        Batch batch = new Batch().put(longKey, large);
        IntStream.range(0, rounds(12_000)).forEach(i -> batch.put(bytes("row" + i), bytes("v")));
        IntStream.range(0, 20).forEach(i -> batch.put(bytes("s" + i + "."), bytes("v")));
        assertThat(store.commit(batch)).isTrue();
        try (Snapshot snapshot = store.snapshot()) {
            assertThat(snapshot.get(longKey)).isEqualTo(large);
            // One long range must not crowd out the short ones behind it.
            List<List<Row>> pages = snapshot.scanAll(
                    Stream.concat(Stream.of("row"), IntStream.range(0, 20).mapToObj(i -> "s" + i + "."))
                            .map(prefix -> Range.prefixed(bytes(prefix)).first(1_000))
                            .toList());
            assertThat(pages.get(0)).hasSize(1_000);
            assertThat(pages.subList(1, 21)).allSatisfy(page -> assertThat(page).hasSize(1));
            assertThat(snapshot.getAll(List.copyOf(batch.writes().keySet()))).doesNotContainNull();
            Random random = new Random(5);
            for (int i = 0; i < 20; i++) {
                Range range = new Range(
                        bytes("row" + random.nextInt(300)), bytes("row" + random.nextInt(1_000)), i % 2 == 0, 1);
                assertCountsAndSkips(snapshot, range, batch.writes(), random);
            }
        }
    }

    @Test
    void commitsOutliveClosing() {
        put("a");
        store.close();
        store = open(location);
        assertThat(keys()).containsExactly("a");
    }

    @Test
    void conditionalIncrementsLoseNothing() {
        byte[] key = bytes("counter");
        assertThat(store.commit(new Batch().put(key, new byte[] {0}))).isTrue();
        Runnable increment = () -> {
            for (int done = 0; done < 20; ) {
                byte[] seen;
                try (Snapshot snapshot = store.snapshot()) {
                    seen = snapshot.get(key);
                }
                done += store.commit(new Batch().expect(key, seen).put(key, new byte[] {(byte) (seen[0] + 1)})) ? 1 : 0;
            }
        };
        Threads.run(6, increment);
        try (Snapshot snapshot = store.snapshot()) {
            assertThat(snapshot.get(key)).containsExactly(120);
        }
    }

    @Test
    void ofManyCommitsAtOnceEachFailsAlone() {
        put("a");
        AtomicInteger numbers = new AtomicInteger();
        Threads.run(8, () -> {
            for (int i = 0; i < 25; i++) {
                int number = numbers.getAndIncrement();
                boolean doomed = number % 5 == 0;
                Batch batch = new Batch().expect(bytes("a"), bytes("of a")).put(bytes("n" + number), bytes("x"));
                assertThat(store.commit(doomed ? batch.expect(bytes("absent"), ByteArrays.EMPTY) : batch))
                        .isEqualTo(!doomed);
            }
        });
        assertThat(keys())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                Stream.of("a"),
                                IntStream.range(0, 200)
                                        .filter(number -> number % 5 != 0)
                                        .mapToObj(number -> "n" + number))
                        .toList());
    }

    @Test
    void aMergedBatchDoesWhatItsPartsDoInTurn() {
        Random random = new Random(4);
        int merged = 0;
        try (TestStore memory = Backend.MEMORY.create();
                Store inTurn = memory.openRaw()) {
            for (int round = 0; round < rounds(300); round++) {
                Batch first = anyBatch(random);
                Batch second = anyBatch(random);
                Batch both = new Batch();
                both.merge(first);
                if (both.admits(second)) {
                    both.merge(second);
                    if (store.commit(both)) {
                        merged++;
                        assertThat(inTurn.commit(first) && inTurn.commit(second))
                                .as("round " + round)
                                .isTrue();
                        assertThat(contentOf(store)).isEqualTo(contentOf(inTurn));
                    }
                }
            }
        }
        assertThat(merged).isGreaterThan(rounds(300) / 15);
    }

    /** Two steps on five keys, so that batches often meet. */
    private static Batch anyBatch(Random random) {
        Batch batch = new Batch();
        byte[] read = {(byte) (1 + random.nextInt(5))};
        byte[] written = {(byte) (1 + random.nextInt(5))};
        switch (random.nextInt(4)) {
            case 0 -> batch.expect(read, null);
            case 1 -> batch.expect(read, new byte[] {(byte) random.nextInt(2)});
            case 2 -> batch.expect(read, ByteArrays.EMPTY);
            default -> batch.expectEmptyAfterwards(Range.only(read));
        }
        return random.nextInt(3) == 0
                ? batch.delete(written)
                : batch.put(written, new byte[] {(byte) random.nextInt(2)});
    }

    private static List<String> contentOf(Store store) {
        try (Snapshot snapshot = store.snapshot()) {
            return snapshot.scan(Range.between(new byte[] {0}, new byte[] {9})).stream()
                    .map(row -> row.key()[0] + "=" + row.value()[0])
                    .toList();
        }
    }
}
