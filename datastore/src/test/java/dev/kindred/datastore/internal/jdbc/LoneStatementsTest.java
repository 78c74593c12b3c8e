package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The journal's polls and appends on MariaDB, on a pool whose one connection the test can inspect and change. */
@ParameterizedClass
@ValueSource(strings = {"jdbc:mysql:", "jdbc:mariadb:"})
class LoneStatementsTest {
    private static final byte[] VALUE = {7, 8};

    private final TestStore server = Backend.MYSQL.create();
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcStore store;

    LoneStatementsTest(String scheme) {
        pool.setJdbcUrl(server.url().replace("jdbc:mysql:", scheme));
        pool.setMaximumPoolSize(1);
        store = JdbcStore.open(pool, Settings.DEFAULTS);
        assertThat(store.commit(new Batch().put(new byte[] {1}, VALUE))).isTrue();
    }

    @BeforeEach
    void requireMariaDb() throws SQLException {
        Assumptions.assumeTrue(run("SELECT 1, VERSION()").get(0).contains("MariaDB"));
    }

    @AfterEach
    void close() {
        store.close();
        pool.close();
        server.close();
    }

    private List<String> run(String sql) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return Sql.of(sql).list(connection, row -> row.getString(2));
        }
    }

    private static Batch append(int number, int prefix) {
        byte[] key = {(byte) number};
        return new Batch()
                .expect(new byte[] {(byte) (number - 1)}, new byte[] {(byte) prefix})
                .expect(key, null)
                .put(key, VALUE);
    }

    private List<Row> rows() {
        return store.readOnce(
                        List.of(Range.between(new byte[] {1}, new byte[] {9}).first(9)))
                .get(0);
    }

    @Test
    void theyBeginNoTransactionAndKeepTheirConditionsInAnySqlMode() throws SQLException {
        run("SET sql_mode = ''");
        List<String> begun = run("SHOW SESSION STATUS LIKE 'Com_begin'");
        assertThat(store.commit(append(2, 7))).isTrue();
        assertThat(store.commit(append(2, 7))).isFalse();
        assertThat(store.commit(append(3, 9))).isFalse();
        assertThat(store.commit(append(4, 7))).isFalse();
        assertThat(rows()).hasSize(2);
        assertThat(run("SHOW SESSION STATUS LIKE 'Com_begin'")).isEqualTo(begun);
    }

    @Test
    void anAppendThatFindsItsKeyTakenBringsTheOccupantAndChangesNothing() throws SQLException {
        run("SET sql_mode = ''");
        List<Row> occupants = new ArrayList<>();
        byte[] other = {9};
        assertThat(store.commit(append(2, 7).onOccupant(occupants::add))).isTrue();
        assertThat(store.commit(append(3, 9).onOccupant(occupants::add))).isFalse();
        assertThat(store.commit(append(4, 7).onOccupant(occupants::add))).isFalse();
        assertThat(occupants).isEmpty();

        assertThat(store.commit(append(2, 7).put(new byte[] {2}, other).onOccupant(occupants::add)))
                .isFalse();
        assertThat(occupants).extracting(Row::value).containsExactly(VALUE);
        assertThat(rows()).extracting(Row::value).containsExactly(VALUE, VALUE);
    }

    @Test
    void aSessionThatReadsUncommittedRowsShowsNone() throws SQLException {
        run("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        try (Connection other = DriverManager.getConnection(server.url())) {
            other.setAutoCommit(false);
            assertThat(Sql.of("DELETE FROM kindred").worksOn(other)).isTrue();
            assertThat(rows()).hasSize(1);
        }
    }

    @Test
    void anAppendWaitsForATrimOfItsPredecessorAtReadCommitted() throws Exception {
        run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
        run("SET SESSION innodb_lock_wait_timeout = 0");
        try (Connection other = DriverManager.getConnection(server.url())) {
            other.setAutoCommit(false);
            assertThat(Sql.of("DELETE FROM kindred WHERE k = x'01'").worksOn(other))
                    .isTrue();
            assertThatThrownBy(() -> store.commit(append(2, 7))).hasMessageContaining("Lock wait timeout");
        }
    }

    @Test
    void anAppendIsCommittedThoughAutoCommitWasSwitchedOffBehindTheDriver() throws SQLException {
        run("SET autocommit = 0");
        assertThat(store.commit(append(2, 7))).isTrue();
        try (Store other = server.openRaw();
                Snapshot snapshot = other.snapshot()) {
            assertThat(snapshot.get(new byte[] {2})).isEqualTo(VALUE);
        }
    }
}
