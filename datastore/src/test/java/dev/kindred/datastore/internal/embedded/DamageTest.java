package dev.kindred.datastore.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files as a crash leaves them open with every whole commit; files damaged in any other way do not open. */
class DamageTest {
    private static final int SAVED = 300;
    private static final int LOGGED = 3;
    private static final int MARKER_BYTES = 20;

    @TempDir
    Path directory;

    private byte[] data;
    private byte[] log;
    private final List<Integer> recordEnds = new ArrayList<>();

    private static byte[] key(int number) {
        return "key %04d".formatted(number).getBytes(UTF_8);
    }

    private static byte[] value(int number) {
        return ("value " + number).repeat(25).getBytes(UTF_8);
    }

    @BeforeEach
    void crash() throws IOException {
        try (Store store = EmbeddedStore.open(directory, false)) {
            IntStream.range(0, SAVED).forEach(i -> store.commit(new Batch().put(key(i), value(i))));
        }
        try (Store store = EmbeddedStore.open(directory, false)) {
            for (int i = SAVED; i < SAVED + LOGGED; i++) {
                store.commit(new Batch().put(key(i), value(i)));
                recordEnds.add((int) Files.size(directory.resolve("kindred.log")));
            }
            data = Files.readAllBytes(directory.resolve("kindred.data"));
            log = Files.readAllBytes(directory.resolve("kindred.log"));
        }
    }

    /** The number of commits in a store of these files, each of which must be intact. Null stands for no file. */
    private int commitsIn(byte[] dataFile, byte[] logFile) throws IOException {
        for (String name : List.of("data", "log")) {
            byte[] content = name.equals("data") ? dataFile : logFile;
            Files.deleteIfExists(directory.resolve("kindred." + name));
            if (content != null) {
                Files.write(directory.resolve("kindred." + name), content);
            }
        }
        try (Store store = EmbeddedStore.open(directory, false);
                Snapshot snapshot = store.snapshot()) {
            List<Row> rows = snapshot.scan(Range.between(new byte[] {0}, new byte[] {-1}));
            for (int i = 0; i < rows.size(); i++) {
                assertThat(Arrays.equals(rows.get(i).key(), key(i))
                                && Arrays.equals(rows.get(i).value(), value(i)))
                        .isTrue();
            }
            return rows.size();
        }
    }

    private static byte[] flipped(byte[] file, int at) {
        byte[] copy = file.clone();
        copy[at] ^= (byte) (1 << at % 8);
        return copy;
    }

    @Test
    void aTornTailIsDropped() throws IOException {
        for (int length = MARKER_BYTES; length <= log.length; length += 11) {
            int cut = length;
            assertThat(commitsIn(data, Arrays.copyOf(log, cut)))
                    .isEqualTo(SAVED
                            + recordEnds.stream().filter(end -> end <= cut).count());
        }
        byte[] lostSector = log.clone();
        Arrays.fill(lostSector, recordEnds.get(1), log.length, (byte) 0);
        assertThat(commitsIn(data, lostSector)).isEqualTo(SAVED + 2);
        assertThat(commitsIn(data, Arrays.copyOf(log, log.length + 4_096))).isEqualTo(SAVED + LOGGED);
        assertThat(commitsIn(data, ByteArrays.concat(log, value(1)))).isEqualTo(SAVED + LOGGED);
    }

    @Test
    void aDestroyedLogIsRefusedUntilItIsGivenUp() throws IOException {
        for (byte[] destroyed :
                List.of(new byte[0], new byte[log.length], Arrays.copyOf(log, MARKER_BYTES - 1), value(1))) {
            assertThatThrownBy(() -> commitsIn(data, destroyed))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("discard");
            assertThat(Files.readAllBytes(directory.resolve("kindred.log"))).isEqualTo(destroyed);
        }
        assertThat(commitsIn(data, "discard\n".getBytes(UTF_8))).isEqualTo(SAVED);
    }

    @Test
    void aFlippedBitAnywhereInTheLogIsRefused() throws IOException {
        for (int at = 0; at < log.length; at++) {
            byte[] damaged = flipped(log, at);
            assertThatThrownBy(() -> commitsIn(data, damaged), "byte %d", at)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("kindred.log");
            assertThat(Files.readAllBytes(directory.resolve("kindred.log"))).isEqualTo(damaged);
        }
    }

    @Test
    void aFlippedBitInTheDataFileIsRefusedOrHarmless() throws IOException {
        int refused = 0;
        for (int at = 0; at < data.length; at += Integer.getInteger("kindred.test.stride", 97)) {
            if (data[at] == 0 && data[Math.max(0, at - 16)] == 0 && data[Math.max(0, at - 1)] == 0) {
                continue;
            }
            try {
                assertThat(commitsIn(flipped(data, at), log)).as("byte %d", at).isEqualTo(SAVED + LOGGED);
            } catch (StoreException loud) {
                refused++;
            } catch (AssertionError e) {
                // With assertions on, MVStore trips over a wrong count of rows, which our reads do not use.
                assertThat(e.getStackTrace()[0].getClassName()).as(e.toString()).startsWith("org.h2.");
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aMapThatLosesItsRootIsRefused() {
        String text = new String(data, StandardCharsets.ISO_8859_1);
        assertThat(text).contains("root.");
        for (String number : List.of("2", "3")) {
            byte[] damaged = text.replace("root." + number, "root.9").getBytes(StandardCharsets.ISO_8859_1);
            assertThatThrownBy(() -> commitsIn(damaged, log)).isInstanceOf(StoreException.class);
        }
    }

    @Test
    void aMissingOrShortFileIsRefused() {
        assertThatThrownBy(() -> commitsIn(data, null))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("lost kindred.log");
        assertThatThrownBy(() -> commitsIn(null, log)).isInstanceOf(StoreException.class);
        assertThatThrownBy(() -> commitsIn(Arrays.copyOf(data, data.length / 2), log))
                .isInstanceOf(StoreException.class);
    }

    @Test
    void aSecondOpenerIsRefused() {
        try (Store unused = EmbeddedStore.open(directory, false)) {
            assertThatThrownBy(() -> EmbeddedStore.open(directory, false)).hasMessageContaining("already open");
        }
    }
}
