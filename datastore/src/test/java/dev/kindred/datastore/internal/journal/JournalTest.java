package dev.kindred.datastore.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What an application sees of the journal. Each datastore here stands for a process. */
@ParameterizedClass
@EnumSource(names = {"MYSQL", "POSTGRESQL"})
class JournalTest {
    private static final Key NOTE = Key.of("Note", 1);
    private static final Settings ON = Settings.DEFAULTS.withJournal(true);

    private final Backend backend;

    JournalTest(Backend backend) {
        this.backend = backend;
    }

    private static Entity note(long n) {
        return Entity.builder(NOTE).set("n", n).build();
    }

    private static long read(Operations datastore) {
        return datastore.get(NOTE).orElseThrow().getLong("n");
    }

    /** The read that finds out about a restore may fail. */
    private static void awaitRestored(Datastore datastore) {
        Threads.await(() -> {
            try {
                return read(datastore) == 1;
            } catch (StoreException e) {
                assertThat(e).hasMessageContaining("gone back in time");
                return false;
            }
        });
    }

    private static void awaitLease(Datastore datastore) {
        Threads.await(
                () -> read(datastore) >= 0 && datastore.journal().orElseThrow().leased());
    }

    @Test
    void aProcessThatIsAloneReadsFromMemoryAndStillMissesNoCommit() throws IOException {
        try (TestStore store = backend.create();
                Relay relay = new Relay(store.url());
                Datastore alone = Datastore.open(relay.url(), ON)) {
            alone.put(note(1));
            awaitLease(alone);
            int trips = relay.trips();
            long start = System.nanoTime();
            for (int i = 0; i < 2_000; i++) {
                assertThat(read(alone)).isEqualTo(1);
            }
            // The lease is renewed ten times a second, and other background work has trips too.
            assertThat(relay.trips() - trips)
                    .isLessThan(200
                            + 30
                                    * (int) Duration.ofNanos(System.nanoTime() - start)
                                            .toSeconds());
            assertThat(alone.journal().orElseThrow().hitRate()).isPositive();
            try (Datastore tool = store.open()) {
                assertThat(read(tool)).isEqualTo(1);
                tool.allocateIds("Note", 10);
                awaitLease(alone);
                for (int n = 2; n < 20; n++) {
                    (n % 2 == 0 ? tool : alone).put(note(n));
                    assertThat(read(n % 2 == 0 ? alone : tool)).isEqualTo(n);
                }
            }
        }
    }

    @Test
    void aCommitWhoseReplyIsLostSettlesItsOutcome() throws IOException {
        try (TestStore store = backend.create();
                Relay relay = new Relay(store.url());
                Datastore datastore = Datastore.open(relay.url(), ON)) {
            datastore.put(note(0));
            for (Relay.Cut cut : Relay.Cut.values()) {
                AtomicInteger runs = new AtomicInteger();
                long before = read(datastore);
                datastore.runInTransaction(transaction -> {
                    runs.incrementAndGet();
                    transaction.put(note(read(transaction) + 1));
                    relay.cutAt("INSERT", cut);
                });
                assertThat(relay.hasCut()).isTrue();
                assertThat(runs).hasValue(1);
                assertThat(read(datastore)).isEqualTo(before + 1);
            }
            Soundness.assertSound(datastore);
        }
    }

    @Test
    void aLongTransactionKeepsItsSnapshotThroughApplyingAndALargeCommit() {
        try (TestStore store = backend.create();
                Datastore reader = Datastore.open(store.url(), ON);
                Datastore writer = store.open()) {
            writer.put(note(1));
            try (Transaction old = reader.begin()) {
                assertThat(old.get(Key.of("Note", 2))).isEmpty();
                writer.put(note(2));
                List<Entity> large = new ArrayList<>(List.of(note(3)));
                Random random = new Random(1);
                for (int i = 1; i <= 20; i++) {
                    byte[] noise = new byte[1 << 20];
                    random.nextBytes(noise);
                    large.add(Entity.builder(Key.of("File", i))
                            .setUnindexed("data", Bytes.copyOf(noise))
                            .build());
                }
                assertThat(read(reader)).isEqualTo(2);
                writer.runInTransaction(transaction -> transaction.putAll(large));
                assertThat(read(reader)).isEqualTo(3);
                assertThat(reader.journal().orElseThrow().unappliedBytes()).isLessThan(1 << 20);
                assertThat(read(old)).isEqualTo(1);
                assertThat(old.count(Query.kind("File"))).isZero();
            }
            assertThat(reader.count(Query.kind("File"))).isEqualTo(20);
        }
    }

    @Test
    void anExistingStoreStaysDirectUntilItIsSwitchedAndRunningProcessesFollow() {
        try (TestStore store = backend.create().direct();
                Datastore running = store.open()) {
            running.put(note(1));
            assertThat(running.journal()).isEmpty();
            assertThat(format(store)).isEqualTo(1);
            try (Datastore upgraded = Datastore.open(store.url(), ON)) {
                upgraded.put(note(2));
                assertThat(read(running)).isEqualTo(2);
                running.put(note(3));
                assertThat(read(upgraded)).isEqualTo(3);
            }
            assertThat(running.journal()).isPresent();
            assertThat(format(store)).isEqualTo(2);
            try (Datastore downgraded = Datastore.open(store.url(), Settings.DEFAULTS.withJournal(false))) {
                assertThat(read(downgraded)).isEqualTo(3);
                downgraded.put(note(4));
                assertThat(read(running)).isEqualTo(4);
                running.put(note(5));
                assertThat(read(downgraded)).isEqualTo(5);
            }
            assertThat(running.journal()).isEmpty();
            assertThat(format(store)).isEqualTo(1);
            Soundness.assertSound(running);
        }
    }

    /** As a release without the journal reads it. */
    private static int format(TestStore store) {
        try (Store raw = store.openRaw();
                Snapshot table = raw.snapshot()) {
            return table.get(Layout.catalogVersion())[Long.BYTES];
        }
    }

    @Test
    void aProcessFollowsTheRestoreOfADumpThoughKindsAreNumberedAnew() {
        try (TestStore store = backend.create();
                Datastore datastore = Datastore.open(store.url(), ON)) {
            datastore.put(note(1));
            List<Row> dump = store.dump();
            datastore.put(note(2));
            datastore.put(Entity.builder(Key.of("Lost", 1)).set("a", 1).build());
            store.restore(dump);
            Entity later = Entity.builder(Key.of("Later", 1)).set("b", 2).build();
            try (Datastore other = store.open()) {
                other.put(later);
            }

            awaitRestored(datastore);
            assertThat(datastore.list(Query.kind("Lost"))).isEmpty();
            assertThat(datastore.get(later.key())).contains(later);

            datastore.put(note(3));
            store.restore(dump);
            awaitRestored(datastore);
            assertThat(datastore.list(Query.kind("Later"))).isEmpty();
            assertThat(datastore.kinds()).extracting(KindSchema::kind).containsExactly("Note");
            datastore.put(note(4));
            try (Datastore other = store.open()) {
                assertThat(read(other)).isEqualTo(4);
                Soundness.assertSound(other);
            }
        }
    }

    @Test
    void aDumpWithACommitButNotTheOneItKnewOpensAsBeforeBothOnceTheErrorIsHeeded() {
        assumeTrue(backend == Backend.MYSQL, "Only MariaDB's snapshots have gaps");
        try (TestStore store = backend.create()) {
            List<Row> dump;
            try (Datastore datastore = Datastore.open(store.url(), ON)) {
                datastore.put(note(1));
                dump = new ArrayList<>(store.dump());
                datastore.put(note(2));
                datastore.put(note(3));
                Range records = Range.between(JournalRows.start(0), JournalRows.WAITING);
                dump.add(store.dump().stream()
                        .filter(row -> records.contains(row.key()))
                        .reduce((earlier, later) -> later)
                        .orElseThrow());
            }
            store.restore(dump);

            String error =
                    catchThrowableOfType(StoreException.class, store::open).getMessage();
            assertThat(error).contains("give up the later commits");
            Backend.execute(
                    store.url(),
                    "DELETE FROM kindred " + error.substring(error.indexOf("WHERE"), error.lastIndexOf('\'') + 1));
            try (Datastore datastore = store.open()) {
                assertThat(read(datastore)).isEqualTo(1);
                datastore.put(note(4));
                assertThat(read(datastore)).isEqualTo(4);
            }
        }
    }

    @Test
    void aProcessThatFreezesInsideACommitHoldsUpOthersOnlyBriefly() throws IOException {
        try (TestStore store = backend.create();
                Relay relay = new Relay(store.url());
                Datastore other = Datastore.open(store.url(), ON.withNetworkTimeout(Duration.ofSeconds(30)));
                Datastore frozen = Datastore.open(
                        relay.url(),
                        ON.withNetworkTimeout(Duration.ofSeconds(8)).withBackgroundWrites(false))) {
            frozen.put(note(1));
            relay.freezeAfter("INSERT");
            /* Under a deadline, the COMMIT has a trip of its own. */
            CompletableFuture<Key> stuck = CompletableFuture.supplyAsync(
                    () -> Deadline.after(Duration.ofMinutes(1)).call(() -> frozen.put(note(2))));
            Threads.await(relay::isFrozen);
            other.put(note(3));
            relay.freeze(false);
            boolean committed = stuck.handle((key, failure) -> failure == null).join();
            assertThat(read(other)).isIn(3L, committed ? 2L : 3L);
            Soundness.assertSound(other);
        }
    }

    @Test
    void theLimitOnAFrozenCommitIsTakenOffTheApplicationsConnection() throws SQLException {
        try (TestStore store = backend.create();
                HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(store.url());
            pool.setMaximumPoolSize(1);
            String before = idleLimit(pool);
            try (Datastore datastore = Datastore.open(pool, ON)) {
                Deadline.after(Duration.ofMinutes(1)).call(() -> datastore.put(note(1)));
            }
            assertThat(idleLimit(pool)).isEqualTo(before);
        }
    }

    private String idleLimit(DataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection();
                java.sql.Statement sql = connection.createStatement();
                ResultSet row = sql.executeQuery(
                        backend == Backend.MYSQL
                                ? "SELECT @@wait_timeout"
                                : "SHOW idle_in_transaction_session_timeout")) {
            row.next();
            return row.getString(1);
        }
    }

    @Test
    void aUserWhoMayOnlyReadSeesEveryCommitBeforeAndAfterItIsApplied() {
        try (TestStore store = backend.create();
                Datastore writer = Datastore.open(store.url(), ON)) {
            boolean mysql = backend == Backend.MYSQL;
            String space = store.url().replaceFirst(".*[/=](k\\w{32}).*", "$1");
            String name = space.substring(0, 20);
            String user = mysql ? name + "@'127.0.0.1'" : name;
            Backend.execute(
                    store.url(), "CREATE USER " + user + (mysql ? " IDENTIFIED BY" : " PASSWORD") + " 'limited'");
            try {
                Backend.execute(
                        store.url(),
                        (mysql ? "" : "GRANT USAGE ON SCHEMA " + space + " TO " + user + "; ")
                                + "GRANT SELECT ON kindred TO " + user);
                try (Datastore reader = Datastore.open(
                        store.url().replaceFirst("user=\\w+&password=\\w+", "user=" + name + "&password=limited"))) {
                    for (int n = 0; n < 30; n++) {
                        writer.put(note(n));
                        assertThat(read(reader)).isEqualTo(n);
                    }
                    Threads.await(() ->
                            read(reader) == 29 && reader.journal().orElseThrow().unappliedBytes() == 0);
                    assertThat(read(reader)).isEqualTo(29);
                    assertThat(reader.journal().orElseThrow().leased()).isFalse();
                }
            } finally {
                Backend.execute(
                        store.url(), mysql ? "DROP USER " + user : "DROP OWNED BY " + user + "; DROP USER " + user);
            }
        }
    }
}
