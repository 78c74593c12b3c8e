package dev.kindred.datastore.proofs;

import static dev.kindred.datastore.proofs.JoinedLedger.append;
import static dev.kindred.datastore.proofs.JoinedLedger.execute;
import static dev.kindred.datastore.proofs.JoinedLedger.verify;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.File;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The application's SQL and its entities commit together or not at all. */
class JoinedSqlTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @CsvSource({"H2, false", "MYSQL, false", "MYSQL, true", "POSTGRESQL, false", "POSTGRESQL, true"})
    @interface OnEachDatabase {}

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MYSQL, true", "POSTGRESQL, false", "POSTGRESQL, true"})
    @interface OnEachServer {}

    private static TestStore create(Backend backend, boolean journal) {
        TestStore store = journal ? backend.create() : backend.create().direct();
        JoinedLedger.create(store.url());
        return store;
    }

    @OnEachDatabase
    void commitsAndRollsBackTogether(Backend backend, boolean journal) throws SQLException {
        try (TestStore store = create(backend, journal);
                Datastore datastore = store.open()) {
            datastore.runInTransaction(transaction -> append(transaction, 1));
            try (Transaction abandoned = datastore.begin()) {
                append(abandoned, 2);
                Connection connection = abandoned.connection();
                assertThatThrownBy(connection::commit).hasMessageContaining("without the entities'");
                assertThatThrownBy(() -> connection.setAutoCommit(true)).hasMessageContaining("without the entities'");
                abandoned.rollback();
                assertThatThrownBy(connection::createStatement).hasMessageContaining("has ended");
            }
            try (Transaction loser = datastore.begin()) {
                append(loser, 3);
                datastore.runInTransaction(transaction -> append(transaction, 4));
                assertThatThrownBy(loser::commit).isInstanceOf(ConflictException.class);
            }
            assertThat(verify(datastore)).containsExactly(1L, 4L);
            datastore.runInTransaction(transaction -> execute(transaction, "DELETE FROM entry"));
            datastore.runInTransaction(transaction ->
                    transaction.deleteAll(List.of(Key.of("Entry", 1), Key.of("Entry", 4), JoinedLedger.COUNTER)));
            assertThat(verify(datastore)).isEmpty();
        }
    }
    /** The other process's new kind changes the catalog, and with a journal takes the record's number. */
    @OnEachDatabase
    void aBatchThatIsPlannedAnewKeepsItsSql(Backend backend, boolean journal) {
        try (TestStore store = create(backend, journal);
                Datastore datastore = store.open();
                Datastore other = store.open();
                Transaction transaction = datastore.begin()) {
            execute(transaction, "SELECT * FROM entry");
            append(transaction, 1);
            other.put(Entity.builder(Key.of("Other", 1)).build());
            transaction.commit();
            assertThat(verify(other)).containsExactly(1L);
        }
    }

    @OnEachDatabase
    void moreThreadsThanConnectionsInTwoProcessesLoseNothing(Backend backend, boolean journal) {
        Settings small = TestStore.SETTINGS.withConnections(5).withAttempts(1_000);
        try (TestStore store = create(backend, journal);
                Datastore one = Datastore.open(store.url(), small);
                Datastore two = Datastore.open(store.url(), small)) {
            AtomicInteger threads = new AtomicInteger();
            Threads.run(12, () -> {
                Datastore own = threads.getAndIncrement() % 2 == 0 ? one : two;
                IntStream.range(0, 5).forEach(i -> append(own));
            });
            assertThat(verify(one)).hasSize(60);
        }
    }

    /** Some take the lock before their SQL, some after it, and some only meet it in their commit. */
    @OnEachDatabase
    void thoseThatWaitForALockLeaveItsHolderAConnection(Backend backend, boolean journal) {
        Settings small = TestStore.SETTINGS.withConnections(5).withAttempts(1_000);
        try (TestStore store = create(backend, journal);
                Datastore one = Datastore.open(store.url(), small);
                Datastore two = Datastore.open(store.url(), small)) {
            AtomicInteger threads = new AtomicInteger();
            Threads.run(12, () -> {
                int thread = threads.getAndIncrement();
                IntStream.range(0, 3)
                        .forEach(i -> (thread < 9 ? one : two).runInTransaction(transaction -> {
                            if (thread % 3 == 0) {
                                execute(transaction, "SELECT 1");
                            }
                            if (thread % 3 < 2) {
                                transaction.lock(JoinedLedger.COUNTER, LockRequest.EXCLUSIVE);
                            }
                            append(transaction, 1 + 3L * thread + i);
                        }));
            });
            assertThat(verify(one)).hasSize(36);
        }
    }

    @OnEachServer
    void aLostRequestOrReplyNeverCommitsOneSideAlone(Backend backend, boolean journal) throws IOException {
        try (TestStore store = create(backend, journal);
                Relay relay = new Relay(store.url());
                // Background work has records of its own, which would take the cut.
                Datastore datastore = Datastore.open(
                        relay.url(), TestStore.SETTINGS.withJournal(journal).withBackgroundWrites(false))) {
            datastore.runInTransaction(transaction -> append(transaction, 1));
            for (Relay.Cut cut : Relay.Cut.values()) {
                long id = cut == Relay.Cut.REQUEST ? 2 : 3;
                Throwable failure = catchThrowable(() -> datastore.runInTransaction(transaction -> {
                    append(transaction, id);
                    relay.cutAt("INSERT INTO " + datastore.settings().table(), cut);
                }));
                assertThat(relay.hasCut()).isTrue();
                if (!journal) {
                    assertThat(failure).isInstanceOf(UnknownOutcomeException.class);
                } else if (cut == Relay.Cut.REQUEST) {
                    assertThat(failure).isInstanceOf(StoreException.class);
                } else {
                    assertThat(failure).isNull();
                }
            }
            assertThat(verify(datastore)).containsExactly(1L, 3L);
        }
    }

    @OnEachDatabase
    void aKilledProcessLeavesBothSidesAlike(Backend backend, boolean journal, @TempDir Path directory)
            throws Exception {
        Random random = new Random(7);
        try (TestStore store = create(backend, journal)) {
            for (int round = 0; round < Proofs.size(1, 25); round++) {
                File output = directory.resolve("output").toFile();
                Process process = new ProcessBuilder(Jvm.command(JoinedLedger.class, store.url()))
                        .redirectOutput(output)
                        .redirectError(directory.resolve("errors").toFile())
                        .start();
                try {
                    int printed = 100 + random.nextInt(1_000);
                    Threads.await(() -> output.length() > printed || !process.isAlive());
                    TimeUnit.MICROSECONDS.sleep(random.nextInt(15_000));
                    assertThat(process.isAlive())
                            .as(Files.readString(directory.resolve("errors")))
                            .isTrue();
                } finally {
                    process.destroyForcibly().waitFor();
                }
                List<Long> acknowledged = Files.readAllLines(output.toPath()).stream()
                        .filter(line -> line.endsWith(" done"))
                        .map(line -> Long.valueOf(line.replace(" done", "")))
                        .toList();
                try (Datastore datastore = store.open()) {
                    // A commit that the server has yet to end raises the same counter, so it is decided before this
                    // one.
                    append(datastore);
                    assertThat(verify(datastore)).containsAll(acknowledged);
                }
            }
        }
    }

    @Test
    void aDeferredConstraintOrASnapshotLevelFailsBothSides() {
        try (TestStore store = create(Backend.POSTGRESQL, true);
                Datastore datastore = store.open()) {
            Backend.execute(store.url(), "CREATE TABLE late (id INT UNIQUE DEFERRABLE INITIALLY DEFERRED)");
            assertThatThrownBy(() -> datastore.runInTransaction(transaction -> {
                        append(transaction, 1);
                        execute(transaction, "INSERT INTO late VALUES (1), (1)");
                    }))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("late_id_key");
            assertThatThrownBy(() -> datastore.runInTransaction(transaction -> {
                        execute(transaction, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
                        append(transaction, 1);
                    }))
                    .hasMessageContaining("only at READ COMMITTED");
            assertThat(verify(datastore)).isEmpty();
        }
    }

    @Test
    void mariaDbsSnapshotIsolationDoesNotHideNewerRowsFromTheBatch() {
        try (TestStore store = create(Backend.MYSQL, true)) {
            String url = store.url() + "&sessionVariables=innodb_snapshot_isolation=ON";
            assumeTrue(
                    catchThrowable(() -> Backend.execute(url, "SELECT 1")) == null, "the server has no such variable");
            try (Datastore datastore = Datastore.open(url, TestStore.SETTINGS);
                    Transaction transaction = datastore.begin()) {
                execute(transaction, "SELECT * FROM entry");
                append(transaction, 1);
                datastore.put(Entity.builder(Key.of("Other", 1)).build());
                transaction.commit();
                assertThat(verify(datastore)).containsExactly(1L);
            }
        }
    }

    @Test
    void aStoreOutsideADatabaseSaysSo() {
        try (Datastore datastore = Backend.MEMORY.create().open();
                Transaction transaction = datastore.begin()) {
            assertThat(datastore.dataSource()).isEmpty();
            assertThatThrownBy(transaction::connection).hasMessageContaining("does not lie in an SQL database");
        }
    }
}
