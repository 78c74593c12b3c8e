package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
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
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What stands around a server in production: drivers that fail over, replicas, poolers and changed defaults. */
class DeploymentsTest {
    private static final Key COUNTER = Key.of("Counter", 1);

    private static void increment(Transaction transaction) {
        long count = transaction.get(COUNTER).map(found -> found.getLong("n")).orElse(0L);
        transaction.put(Entity.builder(COUNTER).set("n", count + 1).build());
    }

    private static long count(Datastore datastore) {
        return datastore.get(COUNTER).orElseThrow().getLong("n");
    }

    private static String server(String variable) {
        Assumptions.assumeTrue(System.getenv(variable) != null, variable + " is not set");
        return System.getenv(variable);
    }

    private static String select(String url, String query, String column) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url)) {
            return Sql.of(query).list(connection, row -> row.getString(column)).get(0);
        }
    }

    /** Works on a new table, through Kindred's own pool and then through an application's. */
    private static void inBothPools(String url, String table, Consumer<Datastore> work) {
        try (Datastore datastore = Datastore.open(url, Settings.DEFAULTS.withTable(table))) {
            work.accept(datastore);
        }
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(url);
            pool.setMinimumIdle(1);
            try (Datastore datastore = Datastore.open(pool, Settings.DEFAULTS.withTable(table))) {
                work.accept(datastore);
            }
        }
    }

    private static String newTable() {
        return "k" + UUID.randomUUID().toString().replace("-", "");
    }

    /** An insert begins and commits its transaction in one trip, which a driver must not send again. */
    @ParameterizedTest
    @CsvSource({
        "mariadb:sequential, ''",
        "mariadb:loadbalance, ''",
        "mysql:loadbalance, ''",
        "mysql, &autoReconnect=true"
    })
    void aLostReplyIsAnUnknownOutcomeThoughTheDriverConnectsAgain(String scheme, String options) throws IOException {
        try (TestStore store = Backend.MYSQL.create().direct();
                Relay relay = new Relay(store.url())) {
            inBothPools(TestStore.withFailover(relay.url(), scheme) + options, "kindred", datastore -> {
                datastore.runInTransaction(DeploymentsTest::increment);
                Entity next = Entity.builder(COUNTER.withId(100 + count(datastore)))
                        .set("n", 0)
                        .build();
                // Until the last snapshot has been rolled back, the driver knows of an open transaction.
                Backend.execute(store.url(), "ALTER TABLE kindred COMMENT 'waits for every transaction'");
                relay.cutAt("COMMIT", Relay.Cut.REPLY);
                assertThatThrownBy(() -> datastore.insert(next)).isInstanceOf(UnknownOutcomeException.class);
                try (Datastore direct = store.open()) {
                    assertThat(direct.get(next.key())).contains(next);
                }
            });
        }
    }

    @Test
    void aSnapshotDoesNotGoOnOverANewConnection() throws IOException {
        try (TestStore store = Backend.MYSQL.create().direct();
                Relay relay = new Relay(store.url());
                Datastore datastore = Datastore.open(TestStore.withFailover(relay.url(), "mariadb:sequential"));
                Transaction reader = datastore.begin()) {
            assertThat(reader.get(COUNTER.withId(2))).isEmpty();
            datastore.runInTransaction(DeploymentsTest::increment);
            // Any SELECT would also be that of a connection which the pool opens meanwhile.
            relay.cutAt("FROM kindred", Relay.Cut.REQUEST);
            for (int i = 0; i < 2; i++) {
                assertThatThrownBy(() -> reader.get(COUNTER)).isInstanceOf(StoreException.class);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb:sequential", "mysql:loadbalance"})
    void theJournalSettlesALostReplyThoughTheDriverConnectsAgain(String scheme) throws IOException {
        try (TestStore store = Backend.MYSQL.create();
                Relay relay = new Relay(store.url())) {
            Datastore.open(store.url(), Settings.DEFAULTS.withJournal(true)).close();
            inBothPools(TestStore.withFailover(relay.url(), scheme), "kindred", datastore -> {
                datastore.runInTransaction(DeploymentsTest::increment);
                long before = count(datastore);
                datastore.runInTransaction(transaction -> {
                    increment(transaction);
                    relay.cutAt("INSERT", Relay.Cut.REPLY);
                });
                assertThat(relay.hasCut()).isTrue();
                assertThat(count(datastore)).isEqualTo(before + 1);
            });
        }
    }

    @Test
    void transactionReplayIsRefusedHoweverItIsSet() {
        try (TestStore store = Backend.MYSQL.create();
                HikariDataSource pool = new HikariDataSource()) {
            String url = TestStore.withFailover(store.url(), "mariadb:sequential");
            assertThatThrownBy(() -> Datastore.open(url + "&TRANSACTIONREPLAY"))
                    .hasMessageContaining("transactionReplay would apply a commit twice");
            pool.setJdbcUrl(url);
            pool.setMaximumPoolSize(1);
            pool.addDataSourceProperty("transactionReplay", "true");
            assertThatThrownBy(() -> Datastore.open(pool, Settings.DEFAULTS))
                    .hasMessageContaining("transactionReplay would apply a commit twice");
            Datastore.open(url + "&transactionReplay=false").close();
        }
    }

    /** Most of the pool's connections are opened after the change. */
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void aSnapshotIsFixedWhateverTheServersDefaultsBecome(String driver) {
        String url = server("KINDRED_TEST_REPLICA_URLS").split(" ", -1)[0];
        try (Datastore datastore =
                Datastore.open(url.replace("jdbc:mysql", "jdbc:" + driver), Settings.DEFAULTS.withTable(newTable()))) {
            datastore.runInTransaction(DeploymentsTest::increment);
            Backend.execute(url, "SET GLOBAL TRANSACTION ISOLATION LEVEL READ COMMITTED");
            List<Transaction> readers = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                readers.add(datastore.begin());
                assertThat(readers.get(i).get(COUNTER.withId(2))).isEmpty();
            }
            datastore.runInTransaction(DeploymentsTest::increment);
            for (Transaction reader : readers) {
                try (reader) {
                    assertThat(reader.get(COUNTER).orElseThrow().getLong("n")).isOne();
                }
            }
        } finally {
            Backend.execute(url, "SET GLOBAL TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        }
    }

    private static void putNoise(Datastore writer, Random random) {
        for (int i = 0; i < 200; i++) {
            byte[] data = new byte[300];
            random.nextBytes(data);
            writer.put(Entity.builder(Key.of("Noise", 1 + random.nextInt(1_000_000)))
                    .setUnindexed("data", data)
                    .build());
        }
    }

    /** Statements are sent in another way once they are common, and the largest commits take several trips. */
    @ParameterizedTest
    @CsvSource({"mysql, ''", "mariadb, ''", "mariadb, &useServerPrepStmts=false"})
    void aReplicaGetsTheSameBytes(String driver, String options) throws SQLException {
        String[] urls = server("KINDRED_TEST_REPLICA_URLS").split(" ", -1);
        String table = newTable();
        Random random = new Random(1);
        String url = urls[0].replace("jdbc:mysql", "jdbc:" + driver) + options;
        inBothPools(url, table, datastore -> {
            for (int id = 1; id <= 20; id++) {
                byte[] data = new byte[600_000];
                random.nextBytes(data);
                datastore.put(Entity.builder(Key.of("Photo", id))
                        .set("title", "'\\\0" + id)
                        .setUnindexed("data", data)
                        .build());
            }
            // Small commits are single statements, which the server numbers while another process writes too.
            try (Datastore rival = Datastore.open(url, Settings.DEFAULTS.withTable(table))) {
                Queue<Datastore> writers = new ConcurrentLinkedQueue<>(List.of(datastore, rival));
                Threads.run(2, () -> putNoise(writers.remove(), random));
            }
        });
        String position = select(urls[0], "SELECT @@gtid_binlog_pos AS p", "p");
        assertThat(select(urls[1], "SELECT MASTER_GTID_WAIT('" + position + "', 120) AS w", "w"))
                .as(select(urls[1], "SHOW SLAVE STATUS", "Last_SQL_Errno"))
                .isEqualTo("0");
        assertThat(select(urls[1], "CHECKSUM TABLE " + table, "Checksum"))
                .isEqualTo(select(urls[0], "CHECKSUM TABLE " + table, "Checksum"));
    }

    @ParameterizedTest
    @CsvSource({"mysql, false", "mysql, true", "mariadb, false", "mariadb, true", "mariadb:sequential, false"})
    void aProxyMayKeepTheSessionInAutoCommitMode(String scheme, boolean journal) throws IOException, SQLException {
        try (TestStore store = journal
                        ? Backend.MYSQL.create()
                        : Backend.MYSQL.create().direct();
                Relay relay = new Relay(store.url());
                HikariDataSource pool = new HikariDataSource()) {
            Backend.execute(store.url(), "CREATE TABLE own (n INT)");
            relay.withholdAutoCommitOff();
            pool.setJdbcUrl(
                    scheme.contains(":")
                            ? TestStore.withFailover(relay.url(), scheme)
                            : relay.url().replace("jdbc:mysql", "jdbc:" + scheme));
            pool.setMinimumIdle(1);
            pool.setAutoCommit(false);
            Consumer<Transaction> withSql = transaction -> {
                assertThat(Sql.of("INSERT INTO own VALUES (1)").worksOn(transaction.connection()))
                        .isTrue();
                increment(transaction);
            };
            try (Datastore datastore = Datastore.open(pool, Settings.DEFAULTS.withJournal(journal))) {
                datastore.runInTransaction(withSql);
                try (Transaction reader = datastore.begin();
                        Transaction loser = datastore.begin();
                        Transaction loserWithSql = datastore.begin()) {
                    assertThat(reader.get(COUNTER.withId(2))).isEmpty();
                    increment(loser);
                    loser.put(Entity.builder(Key.of("Apple", 1)).build());
                    withSql.accept(loserWithSql);
                    datastore.runInTransaction(DeploymentsTest::increment);

                    assertThat(reader.get(COUNTER).orElseThrow().getLong("n")).isOne();
                    assertThatThrownBy(loser::commit).isInstanceOf(ConflictException.class);
                    assertThatThrownBy(loserWithSql::commit).isInstanceOf(ConflictException.class);
                }
                assertThat(relay.withheld()).isPositive();
                assertThat(count(datastore)).isEqualTo(2);
                assertThat(datastore.get(Key.of("Apple", 1))).isEmpty();
                assertThat(select(store.url(), "SELECT COUNT(*) AS n FROM own", "n"))
                        .isEqualTo("1");
                Soundness.assertSound(datastore);
            }
        }
    }

    @Test
    void pgBouncerMayGiveEachTransactionAnotherSession() {
        inBothPools(server("KINDRED_TEST_PGBOUNCER_URL"), newTable(), datastore -> {
            datastore.put(Entity.builder(COUNTER).set("n", 0).build());
            Threads.run(4, () -> {
                for (int i = 0; i < 15; i++) {
                    datastore.runInTransaction(DeploymentsTest::increment);
                    datastore.put(Entity.builder(Key.incomplete("Note")).build());
                }
            });
            assertThat(count(datastore)).isEqualTo(60);
            Soundness.assertSound(datastore);
        });
    }
}
