package dev.kindred.datastore.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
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
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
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
            for (int i = 0; i < 2_000; i++) {
                assertThat(read(alone)).isEqualTo(1);
            }
            assertThat(relay.trips() - trips).isLessThan(200);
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
    void aCopyOfTheTableFromAnyMomentIsWholeAndAProcessFollowsItsRestore() throws SQLException {
        try (TestStore store = backend.create();
                Datastore datastore = Datastore.open(store.url(), ON);
                Connection connection = DriverManager.getConnection(store.url());
                java.sql.Statement sql = connection.createStatement()) {
            datastore.put(note(1));
            sql.execute("CREATE TABLE dump AS SELECT * FROM kindred");
            datastore.put(note(2));
            connection.setAutoCommit(false);
            sql.execute("DELETE FROM kindred");
            sql.execute("INSERT INTO kindred SELECT * FROM dump");
            connection.commit();
            Threads.await(() -> read(datastore) == 1);
            datastore.put(note(3));
            try (Datastore other = store.open()) {
                assertThat(read(other)).isEqualTo(3);
                Soundness.assertSound(other);
            }
        }
    }
}
