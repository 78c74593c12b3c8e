package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.embedded.EmbeddedStore;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedFaultsTest {
    @TempDir
    Path directory;

    /** Appends until three commits have failed, and prints the number of the last that did not. */
    static final class FillDisk {
        public static void main(String[] arguments) {
            long last = 0;
            int failures = 0;
            try (Datastore datastore = Datastore.open(arguments[0], TestStore.SETTINGS)) {
                for (int i = 0; i < 20_000 && failures < 3; i++) {
                    try {
                        last = Ledger.append(datastore, 0);
                        datastore.put(Entity.builder(Key.incomplete("Ballast"))
                                .setUnindexed("bytes", noise(new Random(i), 30_000))
                                .build());
                    } catch (StoreException e) {
                        failures++;
                        System.out.println(e.getMessage());
                    }
                }
            } catch (StoreException atClose) {
                System.out.println(atClose.getMessage());
            }
            System.out.println(last);
        }
    }

    private static byte[] noise(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A limit on file size stands in for the disk: the lower stops the log, and the higher a checkpoint. */
    @ParameterizedTest
    @ValueSource(ints = {2_000, 7_000})
    @DisabledOnOs(OS.WINDOWS)
    void aFullDiskFailsTheCommitAndLosesNothing(int kilobytes) {
        String url = "kindred:file:" + directory;
        List<String> command =
                new ArrayList<>(List.of("bash", "-c", "ulimit -f " + kilobytes + "; exec \"$@\"", "bash"));
        command.addAll(Jvm.command(FillDisk.class, url));
        List<String> printed = Jvm.run(command);
        assertThat(printed.get(0)).contains(kilobytes < 4_000 ? "Free some disk space" : "a checkpoint failed");
        try (Datastore datastore = Datastore.open(url)) {
            assertThat(Ledger.append(datastore, 0)).isEqualTo(Long.parseLong(printed.get(printed.size() - 1)) + 1);
            Ledger.verify(datastore);
        }
    }

    /** Fills the disk around an open store, frees it again, and prints what happened. */
    static final class ShareDisk {
        public static void main(String[] arguments) throws IOException {
            String url = "kindred:file:" + Path.of(arguments[0], "store");
            Path ballast = Path.of(arguments[0], "ballast");
            long last = 0;
            try (Datastore datastore = Datastore.open(url)) {
                for (int commitsBefore : new int[] {10, 170, 400}) {
                    for (int i = 0; i < commitsBefore; i++) {
                        last = Ledger.append(datastore, 0);
                    }
                    Files.write(
                            ballast,
                            new byte
                                    [(int) Files.getFileStore(ballast.getParent())
                                                    .getUsableSpace()
                                            - 600_000]);
                    try {
                        while (last < 5_000) {
                            last = Ledger.append(datastore, 0);
                        }
                    } catch (StoreException e) {
                        System.out.println(e.getMessage());
                    }
                    assertThat(Ledger.last(datastore, 0)).isEqualTo(last);
                    Files.delete(ballast);
                }
                last = Ledger.append(datastore, 0);
            }
            try (Datastore datastore = Datastore.open(url)) {
                assertThat(Ledger.last(datastore, 0)).isEqualTo(last);
                Ledger.verify(datastore);
            }
        }
    }

    /** The mount is the child process's own, and ends with it. */
    @Test
    void commitsGoOnOnceAReallyFullDiskHasRoomAgain() {
        List<String> mounted = List.of(
                "unshare",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=48m tmpfs \"$0\" && exec \"$@\"",
                directory.toString());
        assertThat(runUnder(mounted, ShareDisk.class, directory))
                .hasSize(3)
                .allMatch(message -> message.startsWith("Nothing was committed"));
    }

    /** Appends until the store has failed twice, and prints each outcome. */
    static final class OutliveFailure {
        public static void main(String[] arguments) {
            try (Datastore datastore = Datastore.open(arguments[0])) {
                for (int i = 0, failures = 0; i < 2_000 && failures < 2; i++) {
                    try {
                        System.out.println(Ledger.append(datastore, 0));
                    } catch (DatastoreException e) {
                        failures++;
                        System.out.println(e.getClass().getSimpleName() + ": " + e.getMessage());
                    }
                }
            }
        }
    }

    /** Only one sync fails, since the system too reports a lost write once. */
    @ParameterizedTest
    @CsvSource({"kindred.log, 20, UnknownOutcomeException, 1", "kindred.data, 2, StoreException, 0"})
    void aFailedSyncStopsTheStoreAndLosesNothing(String file, int failingSync, String exception, int inDoubt)
            throws IOException {
        String url = "kindred:file:" + directory;
        try (Datastore datastore = Datastore.open(url)) {
            Ledger.append(datastore, 0);
        }
        List<String> failing = List.of(
                "strace",
                "-f",
                "-qq",
                "--seccomp-bpf",
                "-o",
                "/dev/null",
                "-P",
                directory.resolve(file).toRealPath().toString(),
                "-e",
                "trace=fsync",
                "-e",
                "inject=fsync:error=EIO:when=" + failingSync);
        List<String> printed = runUnder(failing, OutliveFailure.class, url);
        int count = printed.size();
        assertThat(printed.get(count - 2)).startsWith(exception).contains("has stopped");
        assertThat(printed.get(count - 1)).startsWith("StoreException").contains("has stopped");
        long acknowledged = Long.parseLong(printed.get(count - 3));
        try (Datastore datastore = Datastore.open(url)) {
            assertThat(Ledger.last(datastore, 0)).isBetween(acknowledged, acknowledged + inDoubt);
            Ledger.append(datastore, 0);
            Ledger.verify(datastore);
        }
    }

    /** Skips the test on a machine that lacks the wrapping command, or does not allow it. */
    private static List<String> runUnder(List<String> wrapper, Class<?> main, Object argument) {
        try {
            Jvm.run(Stream.concat(wrapper.stream(), Stream.of("true")).toList());
        } catch (IllegalStateException | AssertionError e) {
            Assumptions.abort(wrapper.get(0) + " cannot be used here: " + e.getMessage());
        }
        return Jvm.run(Stream.concat(wrapper.stream(), Jvm.command(main, argument).stream())
                .toList());
    }

    @Test
    void interruptsHarmNeitherTheStoreNorTheirThread() throws Exception {
        String url = "kindred:file:" + directory;
        int commits = Proofs.size(300, 2_000);
        for (int round = 1; round <= 2; round++) {
            // The second round starts with a cold cache, so that reads reach the file.
            try (Datastore datastore = Datastore.open(url)) {
                CompletableFuture<Thread> victim = new CompletableFuture<>();
                CompletableFuture<Void> work = CompletableFuture.runAsync(
                        () -> {
                            Thread.currentThread().interrupt();
                            Ledger.verify(datastore);
                            assertThat(Thread.currentThread().isInterrupted()).isTrue();
                            victim.complete(Thread.currentThread());
                            for (int i = 0; i < commits; i++) {
                                Ledger.append(datastore, 0);
                            }
                        },
                        task -> new Thread(task).start());
                Threads.await(() -> {
                    if (victim.isDone()) {
                        victim.join().interrupt();
                    }
                    return work.isDone();
                });
                work.get();
                assertThat(Ledger.last(datastore, 0)).isEqualTo((long) round * commits);
                Ledger.append(datastore, 1);
            }
        }
    }

    @Test
    void aSnapshotOutlastsCheckpoints() {
        String url = "kindred:file:" + directory;
        try (Datastore datastore = Datastore.open(url, TestStore.SETTINGS)) {
            IntStream.range(0, 100).forEach(i -> Ledger.append(datastore, 0));
        }
        try (Datastore datastore = Datastore.open(url, TestStore.SETTINGS);
                Transaction old = datastore.begin()) {
            IntStream.range(0, 1_000).forEach(i -> Ledger.append(datastore, 0));
            assertThat(Ledger.last(old, 0)).isEqualTo(100);
            Ledger.verify(datastore.joining(() -> old));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFilesStayWithinThreeTimesTheLiveData(boolean skewed) throws IOException {
        int rows = Integer.getInteger("kindred.test.rows", Proofs.size(20_000, 100_000));
        long live = rows * 1_008L;
        long peak = 0;
        Random random = new Random(3);
        try (Store store = EmbeddedStore.open(directory, false)) {
            for (int i = 0; i < rows * Proofs.size(4, 8); i += 20) {
                Batch batch = new Batch();
                for (int j = i; j < i + 20; j++) {
                    long row = j < rows ? j : random.nextInt(skewed && j % 10 != 0 ? rows / 20 : rows);
                    batch.put(ByteBuffer.allocate(8).putLong(row).array(), noise(random, 1_000));
                }
                store.commit(batch);
                peak = Math.max(
                        peak,
                        Files.size(directory.resolve("kindred.data")) + Files.size(directory.resolve("kindred.log")));
            }
        }
        System.out.printf(
                "%d MB live, skewed %b: files peaked at %.2f times that%n", live >> 20, skewed, (double) peak / live);
        assertThat(peak).isLessThan(3 * live);
    }

    /** Writes rows like the entries of an index on random values, which take far more heap than disk. */
    static final class ScatterSmallRows {
        public static void main(String[] arguments) {
            Random random = new Random(6);
            try (Store store = EmbeddedStore.open(Path.of(arguments[0]), false)) {
                for (int i = 0; i < 700; i++) {
                    Batch batch = new Batch();
                    for (int j = 0; j < 1_000; j++) {
                        batch.put(noise(random, 6), new byte[] {1});
                    }
                    assertThat(store.commit(batch)).isTrue();
                }
            }
        }
    }

    @Test
    void compactingSmallRowsFitsInTheHeap() {
        List<String> command = Jvm.command(ScatterSmallRows.class, directory);
        command.replaceAll(option -> option.startsWith("-Xmx") ? "-Xmx48m" : option);
        Jvm.run(command);
        try (Store store = EmbeddedStore.open(directory, false);
                Snapshot snapshot = store.snapshot()) {
            assertThat(snapshot.get(noise(new Random(6), 6))).containsExactly(1);
        }
    }
}
