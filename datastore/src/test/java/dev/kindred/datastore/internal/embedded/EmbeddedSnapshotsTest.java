package dev.kindred.datastore.internal.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each snapshot of the embedded store keeps its own rows, whatever is written and remembered beside it. */
class EmbeddedSnapshotsTest {
    private static final int KEYS = 3_000;

    @TempDir
    Path directory;

    private final Random random = new Random(1);

    private static byte[] bytes(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A run of neighbours that fills, splits or empties several leaves. */
    private Batch anyRun(NavigableMap<Integer, byte[]> model) {
        Batch batch = new Batch();
        int from = random.nextInt(KEYS);
        int to = from + 1 + random.nextInt(200);
        if (random.nextInt(10) == 0) {
            batch.deleteRange(Range.between(bytes(from), bytes(to)));
            model.subMap(from, to).clear();
        }
        int deletedInFour = random.nextInt(5);
        int longest = random.nextInt(8) == 0 ? 3_000 : 40;
        for (int key = from; key < to; key += 1 + random.nextInt(8) / 7) {
            if (random.nextInt(4) < deletedInFour) {
                batch.delete(bytes(key));
                model.remove(key);
            } else {
                model.put(key, noise(random.nextInt(longest)));
                batch.put(bytes(key), model.get(key));
            }
        }
        return batch;
    }

    private void assertShows(Snapshot snapshot, NavigableMap<Integer, byte[]> model) {
        for (int key : random.ints(200, 0, KEYS).toArray()) {
            assertThat(Arrays.equals(snapshot.get(bytes(key)), model.get(key)))
                    .as("key %d", key)
                    .isTrue();
        }
        int from = random.nextInt(KEYS);
        Range rest = Range.between(bytes(from), bytes(2 * KEYS));
        assertThat(snapshot.count(rest)).isEqualTo(model.tailMap(from).size());
        List<Row> rows = snapshot.scan(rest.first(2 * KEYS));
        assertThat(Arrays.deepEquals(
                        rows.stream().map(Row::value).toArray(),
                        model.tailMap(from).values().toArray()))
                .isTrue();
    }

    @Test
    void oldAndNewSnapshotsAgreeWithASortedMap() {
        record Kept(Snapshot snapshot, NavigableMap<Integer, byte[]> model) {}
        NavigableMap<Integer, byte[]> model = new TreeMap<>();
        for (int opening = 0; opening < 3; opening++) {
            try (Store store = EmbeddedStore.open(directory, false)) {
                Deque<Kept> kept = new ArrayDeque<>();
                for (int round = 0; round < 200; round++) {
                    kept.addFirst(new Kept(store.snapshot(), new TreeMap<>(model)));
                    kept.forEach(each -> assertShows(each.snapshot, each.model));
                    assertThat(store.commit(anyRun(model))).isTrue();
                    if (kept.size() == 3) {
                        kept.removeLast().snapshot.close();
                    }
                }
                kept.forEach(each -> each.snapshot.close());
            }
        }
    }

    @Test
    void readersNeverLeaveAnOldValueForLaterOnes() {
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicInteger threads = new AtomicInteger();
        int commits = 20_000;
        try (Store store = EmbeddedStore.open(directory, false)) {
            store.commit(new Batch().put(bytes(1), bytes(0)).put(bytes(2), bytes(0)));
            Threads.run(4, () -> {
                boolean writes = threads.getAndIncrement() == 0;
                for (int known; (known = acknowledged.get()) < commits; ) {
                    if (writes) {
                        store.commit(new Batch().put(bytes(1), bytes(known + 1)).put(bytes(2), bytes(known + 1)));
                        acknowledged.incrementAndGet();
                        continue;
                    }
                    try (Snapshot snapshot = store.snapshot()) {
                        int first = ByteBuffer.wrap(snapshot.get(bytes(1))).getInt();
                        assertThat(first).isGreaterThanOrEqualTo(known);
                        assertThat(snapshot.get(bytes(2))).isEqualTo(bytes(first));
                    }
                }
            });
        }
    }

    @Test
    void anAbandonedSnapshotDoesNotMakeTheFileGrowForEver() throws IOException {
        try (Store store = EmbeddedStore.open(directory, false)) {
            assertThat(store.snapshot().get(bytes(0))).isNull();
            for (int round = 0; round < 24; round++) {
                Batch batch = new Batch();
                IntStream.range(0, 50).forEach(key -> batch.put(bytes(key), noise(100_000)));
                store.commit(batch);
                if (round == 3) {
                    store.snapshot().close();
                    System.gc();
                }
            }
            assertThat(Files.size(directory.resolve("kindred.data"))).isLessThan(50_000_000);
        }
    }
}
