package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Real processes share a server while they are stopped with SIGSTOP and killed with SIGKILL, and the table is dumped. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRESQL"})
class ProcessFaultsTest {
    private static final int FAULTS = Proofs.size(3, 60);

    private final Backend backend;
    private final Process[] tellers = new Process[Teller.COUNT];
    private final Path[] outputs = new Path[Teller.COUNT];
    private int started;

    @TempDir
    Path directory;

    ProcessFaultsTest(Backend backend) {
        this.backend = backend;
    }

    /** The last that a {@link Teller} said of one transaction. */
    private record Told(String outcome, long begin, long end, boolean leased, String what) {
        static Told parse(String line) {
            String[] words = line.split(" ", 5);
            return new Told(
                    words[0],
                    Long.parseLong(words[1]),
                    Long.parseLong(words[2]),
                    Boolean.parseBoolean(words[3]),
                    words[4]);
        }

        String token() {
            return what.substring(0, what.indexOf(' '));
        }

        /** The length of each register that it read, with or without its own token. */
        Map<String, Integer> lengths(boolean afterwards) {
            List<String> words = List.of(what.split(" ", -1));
            Map<String, Integer> lengths = new HashMap<>();
            for (String read : words.subList(5, words.size())) {
                String[] parts = read.split("=", -1);
                lengths.put(
                        parts[0], Integer.parseInt(parts[1]) + (afterwards && parts[0].equals(words.get(4)) ? 1 : 0));
            }
            return lengths;
        }
    }

    @Test
    void theHistoryIsStrictlySerializableAndEveryDumpIsWhole() throws IOException, InterruptedException {
        try (TestStore store = backend.create()) {
            try (Datastore datastore = store.open()) {
                Bank.setUp(datastore);
            }
            Random random = new Random(Integer.getInteger("seed", 1));
            try {
                for (int i = 0; i < Teller.COUNT; i++) {
                    start(store, i);
                }
                for (int fault = 0; fault < FAULTS; fault++) {
                    int victim = random.nextInt(Teller.COUNT);
                    awaitWork(victim);
                    if (fault % 3 == 1) {
                        tellers[victim].destroyForcibly().waitFor();
                        start(store, victim);
                    } else {
                        signal("-STOP", victim);
                        /* Past the lease, or also past the applying of what others write meanwhile. */
                        Thread.sleep(fault % 3 == 0 ? 700 + random.nextInt(1_000) : 4_500);
                        signal("-CONT", victim);
                    }
                    Thread.sleep(random.nextInt(Proofs.size(500, 2_500)));
                    if (fault % 6 == 2) {
                        assertWhole(store.dump());
                    }
                }
                for (int i = 0; i < Teller.COUNT; i++) {
                    awaitWork(i);
                }
                // A commit of one that is killed now could land while the store is being checked.
                for (Process teller : tellers) {
                    teller.getOutputStream().close();
                    Threads.await(() -> !teller.isAlive());
                }
            } finally {
                for (Process teller : tellers) {
                    if (teller != null) {
                        teller.destroyForcibly().waitFor();
                    }
                }
            }
            verify(store);
        }
    }

    private void start(TestStore store, int number) throws IOException {
        String name = "p" + started++;
        outputs[number] = directory.resolve(name);
        tellers[number] = new ProcessBuilder(Jvm.command(Teller.class, store.url(), name, number))
                .redirectOutput(outputs[number].toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private void signal(String signal, int number) {
        Jvm.run(List.of("kill", signal, "" + tellers[number].pid()));
    }

    private void awaitWork(int number) {
        File output = outputs[number].toFile();
        long before = output.length();
        Threads.await(() -> output.length() > before + 2_000 || !tellers[number].isAlive());
        assertThat(tellers[number].isAlive()).isTrue();
    }

    private void assertWhole(List<Row> dump) {
        try (TestStore copy = backend.create()) {
            copy.restore(dump);
            try (Datastore datastore = copy.open()) {
                datastore.runInTransaction(transaction -> Bank.audit(transaction, "dump", new Random(1)));
                Soundness.assertSound(datastore);
            }
        }
    }

    private void verify(TestStore store) throws IOException {
        Map<String, Told> byToken = new HashMap<>();
        for (int i = 0; i < started; i++) {
            String text = Files.readString(directory.resolve("p" + i));
            text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .map(Told::parse)
                    .forEach(told -> byToken.put(told.token(), told));
        }
        assertThat(byToken.values()).noneMatch(told -> told.outcome.equals("wrong"));
        List<Told> done = byToken.values().stream()
                .filter(told -> told.outcome.equals("ok"))
                .toList();
        // Each fault may fail a transaction in every thread of its victim.
        assertThat(done)
                .hasSizeGreaterThan((byToken.size() - FAULTS * Teller.THREADS) * 9 / 10)
                .anyMatch(told -> !told.lengths(true).equals(told.lengths(false)));
        assertNoneMissesWhatWasOver(done);
        try (Datastore datastore = store.open()) {
            History.verify(
                    datastore,
                    byToken.values().stream()
                            .map(told -> told.outcome + " " + told.what)
                            .toList());
        }
        System.out.println(
                "Under a lease: " + done.stream().filter(Told::leased).count());
    }

    /** Registers only grow, so a transaction must find each at least as long as any that had ended before it began left it. */
    private static void assertNoneMissesWhatWasOver(List<Told> done) {
        Deque<Told> byEnd = new ArrayDeque<>(
                done.stream().sorted(Comparator.comparingLong(Told::end)).toList());
        Map<String, Integer> known = new HashMap<>();
        for (Told told :
                done.stream().sorted(Comparator.comparingLong(Told::begin)).toList()) {
            while (byEnd.element().end < told.begin) {
                byEnd.remove().lengths(true).forEach((register, length) -> known.merge(register, length, Math::max));
            }
            told.lengths(false)
                    .forEach((register, length) -> assertThat(length)
                            .as("%s is fresh in %s", register, told)
                            .isGreaterThanOrEqualTo(known.getOrDefault(register, 0)));
        }
    }

    @Test
    void theCheckFindsAStaleRead() {
        Told write = Told.parse("ok 1 2 false a 0 0 0 L0 L0=0 L1=0");
        assertNoneMissesWhatWasOver(List.of(write, Told.parse("ok 2 4 true b 0 0 0 - L0=0")));
        assertThatThrownBy(() -> assertNoneMissesWhatWasOver(List.of(write, Told.parse("ok 3 4 true b 0 0 0 - L0=0"))))
                .hasMessageContaining("L0 is fresh");
    }
}
