package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.store.Batch;
import dev.kindred.datastore.store.Store;
import dev.kindred.datastore.store.embedded.EmbeddedStore;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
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
}
