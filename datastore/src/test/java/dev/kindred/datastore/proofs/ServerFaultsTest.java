package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRESQL"})
class ServerFaultsTest {
    private static final Key COUNTER = Key.of("Counter", 1);

    private final Backend backend;

    ServerFaultsTest(Backend backend) {
        this.backend = backend;
    }

    private static void increment(Transaction transaction) {
        long count =
                transaction.get(COUNTER).map(counter -> counter.getLong("n")).orElse(0L);
        transaction.put(Entity.builder(COUNTER).set("n", count + 1).build());
    }

    @ParameterizedTest
    @EnumSource(Relay.Cut.class)
    void aCommitThatIsCutOffHasAnUnknownOutcomeAndIsNotRetried(Relay.Cut cut) throws IOException {
        try (TestStore store = backend.create().direct();
                Relay relay = new Relay(store.url());
                Datastore datastore = Datastore.open(relay.url())) {
            datastore.runInTransaction(ServerFaultsTest::increment);
            AtomicInteger runs = new AtomicInteger();
            relay.cutAt("COMMIT", cut);
            assertThatThrownBy(() -> datastore.runInTransaction(transaction -> {
                        runs.incrementAndGet();
                        increment(transaction);
                    }))
                    .isInstanceOf(UnknownOutcomeException.class);
            assertThat(runs).hasValue(1);

            datastore.runInTransaction(ServerFaultsTest::increment);
            assertThat(datastore.get(COUNTER).orElseThrow().getLong("n")).isEqualTo(cut == Relay.Cut.REPLY ? 3 : 2);
            Soundness.assertSound(datastore);
        }
    }

    /** Only a prepared statement has its values as they are, and not in hex. */
    @ParameterizedTest
    @EnumSource(Relay.Cut.class)
    void soHasOneThatTheServerHasPrepared(Relay.Cut cut) throws IOException, SQLException {
        try (TestStore store = backend.create().direct();
                Connection connection = DriverManager.getConnection(store.url());
                Relay relay = new Relay(store.url());
                Datastore datastore = Datastore.open(relay.url())) {
            Assumptions.assumeTrue(
                    connection.getMetaData().getDatabaseProductVersion().contains("MariaDB"));
            for (int i = 0; i < 30; i++) {
                datastore.put(
                        Entity.builder(COUNTER).setUnindexed("text", "before").build());
            }
            relay.cutAt("the last", cut);
            assertThatThrownBy(() -> datastore.put(Entity.builder(COUNTER)
                            .setUnindexed("text", "the last")
                            .build()))
                    .isInstanceOf(UnknownOutcomeException.class);
            assertThat(datastore.get(COUNTER).orElseThrow().getString("text"))
                    .isEqualTo(cut == Relay.Cut.REPLY ? "the last" : "before");
        }
    }

    @Test
    void thePoolRecoversFromACrashOfTheServerAndNothingAcknowledgedIsLost() {
        String control = "KINDRED_TEST_" + backend + "_CONTROL";
        Assumptions.assumeTrue(System.getenv(control) != null, control + " is not set");
        try (TestStore store = backend.create();
                Datastore datastore = store.open()) {
            Bank.setUp(datastore);
            List<String> history = Collections.synchronizedList(new ArrayList<>());
            for (int round = 0; round < Proofs.size(1, 5); round++) {
                String name = "round" + round + "t";
                int before = history.size();
                // They write from before the crash until after it. None need fail, as a commit can outwait a restart.
                AtomicBoolean crashed = new AtomicBoolean();
                AtomicInteger batches = new AtomicInteger();
                CompletableFuture<Void> writers = CompletableFuture.runAsync(
                        () -> Threads.run(8, () -> {
                            while (!crashed.get()) {
                                Bank.work(datastore, name + batches.incrementAndGet(), 5, history::add);
                            }
                        }),
                        task -> new Thread(task).start());
                try {
                    Threads.await(() -> history.size() > before + 50 || writers.isDone());
                    Proofs.control(control, "kill");
                    assertThatThrownBy(() -> Backend.execute(store.url(), "SELECT 1"))
                            .hasCauseInstanceOf(SQLException.class);
                } finally {
                    crashed.set(true);
                    Proofs.control(control, "start");
                }
                writers.join();
            }
            Threads.await(() -> {
                List<String> later = Collections.synchronizedList(new ArrayList<>());
                Bank.work(datastore, "after" + history.size() + "t", 8, 5, later::add);
                history.addAll(later);
                return later.stream().allMatch(line -> line.startsWith("ok"));
            });
            History.verify(datastore, history);
        }
    }
}
