package dev.kindred.datastore.patterns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With {@code -Dkindred.test.long=true}, 1 GB passes through a heap of 128 MB, on the databases too. */
class LargeValuesTest {
    private static final boolean LONG = Boolean.getBoolean("kindred.test.long");
    private static final Key FILM = Key.of("Film", 1);
    private static final Blob VIDEO = Blob.of(FILM, "video");

    @ParameterizedTest
    @EnumSource(Backend.class)
    void wideAndLargeEntitiesAreReplacedAtomically(Backend backend) {
        try (TestStore store = backend.create();
                Datastore datastore = store.open()) {
            datastore.put(wide(0));
            AtomicInteger rounds = new AtomicInteger();
            Threads.run(2, () -> {
                datastore.put(wide(rounds.incrementAndGet()));
                Entity read = datastore.get(FILM).orElseThrow();
                assertThat(read.equals(wide(read.getLong("p0")))).isTrue();
            });
            Entity last = datastore.get(FILM).orElseThrow();
            assertThat(datastore.count(Query.kind("Film").where(Filter.eq("p1900", 0))))
                    .isZero();
            assertThat(datastore.count(Query.kind("Film").where(Filter.eq("p1900", last.get("p0")))))
                    .isOne();
        }
    }

    private static Entity wide(long round) {
        byte[] body = new byte[600_000];
        new Random(round).nextBytes(body);
        Entity.Builder builder = Entity.builder(FILM).setUnindexed("body", body);
        IntStream.range(0, 2_000).forEach(i -> builder.set("p" + i, i % 100 == 0 ? round : i));
        return builder.build();
    }

    @ParameterizedTest
    @EnumSource(
            value = Backend.class,
            names = {"FILE", "H2", "MYSQL", "POSTGRESQL"})
    void aBlobPassesThroughASmallerHeap(Backend backend) {
        Assumptions.assumeTrue(LONG || backend == Backend.FILE);
        try (TestStore store = backend.create()) {
            long size = !LONG ? 80 << 20 : 1L << 30;
            assertThat(run(LONG ? 128 : 64, store, "pass", size)).containsExactly(size + " bytes, same: true");
            assertThat(store.dataRows()).isEmpty();
        }
    }

    @Test
    void aDeleteHoldsLittleOfPartsThatCompressWell() {
        byte[] sparse = new byte[3_000_000];
        Random random = new Random(1);
        IntStream.range(0, 20_000).forEach(i -> sparse[random.nextInt(sparse.length)] = (byte) i);
        try (TestStore store = Backend.MEMORY.create();
                Datastore datastore = store.open();
                Store raw = store.openRaw()) {
            datastore.put(Entity.builder(FILM).build());
            VIDEO.write(datastore, "application/x-raw-disk-image", () -> new ByteArrayInputStream(sparse));
            try (Snapshot snapshot = raw.snapshot()) {
                assertThat(snapshot.scan(Range.prefixed(new byte[] {1, Layout.ENTITY})))
                        .hasSizeGreaterThan(3)
                        .allMatch(head -> head.value().length < 1_100);
            }
        }
    }

    @Test
    void aCrashedUploadIsNeverSeenAndLeavesNothing() {
        try (TestStore store = Backend.FILE.create()) {
            assertThat(run(128, store, "crash", 2_500_000)).isEmpty();
            try (Datastore datastore = store.open()) {
                assertThat(datastore.count(Query.kind("_BlobPart"))).isEqualTo(2);
                assertThat(VIDEO.find(datastore)).isEmpty();
                assertThat(BlobTest.sweepAsIfAnHourLater(datastore)).isOne();
                datastore.deleteWithoutCascade(List.of(FILM));
            }
            assertThat(store.dataRows()).isEmpty();
        }
    }

    private static List<String> run(int heapMegabytes, TestStore store, String job, long size) {
        List<String> command = Jvm.command(Upload.class, store.url(), job, size);
        command.replaceAll(part -> part.startsWith("-Xmx") ? "-Xmx" + heapMegabytes + "m" : part);
        return Jvm.run(command);
    }

    /** Bytes that do not compress. */
    private static final class Noise extends InputStream {
        private final SplittableRandom random = new SplittableRandom(1);
        private final boolean crashes;
        private long left;

        Noise(long size, boolean crashes) {
            this.left = size;
            this.crashes = crashes;
        }

        @Override
        public int read() {
            throw new UnsupportedOperationException();
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (left == 0 && crashes) {
                Runtime.getRuntime().halt(0);
            }
            byte[] bytes = new byte[(int) Math.min(length, left)];
            random.nextBytes(bytes);
            System.arraycopy(bytes, 0, into, offset, bytes.length);
            left -= bytes.length;
            return bytes.length == 0 && length > 0 ? -1 : bytes.length;
        }
    }

    static final class Upload {
        public static void main(String[] arguments) throws IOException {
            try (Datastore datastore = Datastore.open(arguments[0], TestStore.SETTINGS)) {
                datastore.put(Entity.builder(FILM).build());
                Noise noise = new Noise(Long.parseLong(arguments[2]), arguments[1].equals("crash"));
                CRC32C written = new CRC32C();
                CRC32C read = new CRC32C();
                VIDEO.write(datastore, "video/mp4", () -> new CheckedInputStream(noise, written));
                long size = new CheckedInputStream(
                                VIDEO.find(datastore).orElseThrow().open(datastore), read)
                        .transferTo(OutputStream.nullOutputStream());
                datastore.delete(FILM);
                System.out.println(size + " bytes, same: " + (written.getValue() == read.getValue()));
            }
        }
    }
}
