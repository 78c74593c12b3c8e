package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.SqlTransaction;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The journal's polls and appends on MariaDB, on a pool whose one connection the test can inspect and change. */
@ParameterizedClass
@ValueSource(strings = {"jdbc:mysql:", "jdbc:mariadb:"})
class LoneStatementsTest {
    private static final byte[] NAME = {7, 8, 9, 10};
    private static final byte[] TAIL = {1};
    private static final Range SERIES = Range.prefixed(new byte[] {2});

    /** The keys then hold what would be characters of UTF-8, and their numbers pass a byte's end. */
    private static final long FIRST = 0x0006CE80E282ACF0L;

    private final TestStore server = Backend.MYSQL.create();
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcStore store;

    LoneStatementsTest(String scheme) {
        pool.setJdbcUrl(server.url().replace("jdbc:mysql:", scheme));
        pool.setMaximumPoolSize(1);
        store = JdbcStore.open(pool, Settings.DEFAULTS);
        assertThat(store.commit(new Batch().put(TAIL, mark(0)))).isTrue();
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

    private static byte[] key(int place) {
        return new ByteWriter()
                .put(HexFormat.of().parseHex("02CE80"))
                .bigEndian(FIRST + place, Long.BYTES)
                .put(0xFF)
                .toArray();
    }

    private static byte[] mark(int place) {
        return new ByteWriter()
                .bigEndian(FIRST + place, Long.BYTES)
                .bigEndian(new SplittableRandom(place).nextLong(), Long.BYTES)
                .toArray();
    }

    /** The row of a place, by a writer that knows those up to its basis. */
    private static Batch append(int basis, int place) {
        byte[] mark = ByteBuffer.wrap(mark(place)).putLong(FIRST + basis + 1).array();
        return new Batch()
                .expect(TAIL, mark(basis))
                .put(TAIL, mark)
                .expect(key(basis + 1), null)
                .put(key(basis + 1), mark(place));
    }

    /** Whether the row has been appended, which must then be at its place. */
    private boolean place(int basis, int place, byte[] footprint, byte[]... avoided) {
        int[] got = {basis + 1};
        boolean landed = store.commit(
                append(basis, place).placing(new Placement(List.of(avoided), footprint, later -> got[0] += later)));
        if (landed) {
            assertThat(got[0]).isEqualTo(place);
            assertThat(store.readOnce(List.of(Range.only(key(place)))).get(0))
                    .extracting(Row::value)
                    .containsExactly(mark(place));
        }
        return landed;
    }

    private List<Row> rows() {
        return store.readOnce(List.of(Range.between(TAIL, SERIES.to()).first(9)))
                .get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ORACLE",
                "ANSI,NO_UNSIGNED_SUBTRACTION,HIGH_NOT_PRECEDENCE",
                "TRADITIONAL,EMPTY_STRING_IS_NULL,NO_BACKSLASH_ESCAPES"
            })
    void theyBeginNoTransactionAndKeepTheirConditionsInAnySqlMode(String mode) throws SQLException {
        run("SET sql_mode = '" + mode + "'");
        List<String> begun = run("SHOW SESSION STATUS LIKE 'Com_begin'");
        assertThat(store.commit(append(0, 1))).isTrue();
        assertThat(store.commit(append(0, 2))).isFalse();
        assertThat(store.commit(append(2, 3))).isFalse();
        assertThat(place(0, 2, NAME)).isFalse();
        assertThat(rows()).hasSize(2);

        // The tail has room for so many ids with their footprints.
        int last = 1 + new Placement(List.of(), NAME, null).keptRows();
        for (int place = 2; place <= last; place++) {
            assertThat(place(1, place, NAME)).isTrue();
        }
        assertThat(place(1, last + 1, NAME)).isFalse();
        assertThat(store.commit(append(last, last + 1))).isTrue();
        assertThat(run("SHOW SESSION STATUS LIKE 'Com_begin'")).isEqualTo(begun);
    }

    @Test
    void anAppendChangesNothingIfTheTailIsGoneOrItsNumberIsTaken() throws SQLException {
        run("SET sql_mode = ''");
        for (Batch series : List.of(
                new Batch().delete(TAIL),
                new Batch().put(TAIL, new byte[Placement.MARK_BYTES]),
                new Batch().put(TAIL, mark(0)).put(key(1), mark(0)))) {
            assertThat(store.commit(series)).isTrue();
            List<Row> before = rows();

            assertThat(store.commit(append(0, 1))).isFalse();
            assertThat(place(0, 1, NAME)).isFalse();
            assertThat(rows()).usingRecursiveComparison().isEqualTo(before);
        }
        assertThat(store.heedsPlacements()).isTrue();
    }

    @Test
    void anAppendPassesExactlyTheRowsThatLeaveItsNamesAlone() {
        Random random = new Random(1);
        List<byte[]> names = Stream.of(
                        "61616161", "41414141", "61202020", "61000000", "CE80CE80", "CE80CEA0", "FFFFFFFF")
                .map(HexFormat.of()::parseHex)
                .toList();
        List<byte[]> footprints = new ArrayList<>();
        int rounds = 300;
        for (int round = 0; round < rounds; round++) {
            int basis = Math.max(0, footprints.size() - random.nextInt(5));
            List<byte[]> avoided = random.ints(random.nextInt(6), 0, names.size())
                    .mapToObj(names::get)
                    .toList();
            byte[] footprint = random.nextInt(10) == 0 ? null : names.get(random.nextInt(names.size()));
            boolean passable = footprints.subList(basis, footprints.size()).stream()
                    .allMatch(passed -> passed != null && !avoided.contains(passed));

            assertThat(place(basis, footprints.size() + 1, footprint, avoided.toArray(byte[][]::new)))
                    .as("round " + round)
                    .isEqualTo(passable);
            if (passable) {
                footprints.add(footprint);
            }
        }
        assertThat(footprints).hasSizeBetween(rounds / 3, rounds * 2 / 3);
    }

    @Test
    void aPoolWithoutAutoCommitIsSentNoPlacements() {
        try (HikariDataSource manual = new HikariDataSource()) {
            manual.setJdbcUrl(pool.getJdbcUrl());
            manual.setAutoCommit(false);
            try (JdbcStore other = JdbcStore.open(manual, Settings.DEFAULTS)) {
                assertThat(other.readOnce(List.of(Range.only(TAIL))).get(0)).hasSize(1);
                assertThat(other.heedsPlacements()).isFalse();
            }
        }
    }

    @Test
    void aSessionThatReadsUncommittedRowsShowsNone() throws SQLException {
        run("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
        assertReadsNothingUncommitted(store);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSessionOfItsOwnPoolIsCheckedAgainOnceTheApplicationHasHadIt(boolean joined) throws SQLException {
        try (JdbcStore own = JdbcStore.open(pool.getJdbcUrl(), Settings.DEFAULTS.withConnections(2))) {
            assertThat(own.commit(append(0, 1))).isTrue();
            assertReadsNothingUncommitted(own);
            Sql switchOff = Sql.of("SET autocommit = 0, tx_isolation = 'READ-UNCOMMITTED'");
            if (joined) {
                try (SqlTransaction transaction = own.beginSql(false)) {
                    assertThat(switchOff.worksOn(transaction.connection())).isTrue();
                }
            } else {
                try (Connection lent = own.dataSource().orElseThrow().getConnection()) {
                    assertThat(switchOff.worksOn(lent)).isTrue();
                }
            }

            assertReadsNothingUncommitted(own);
            assertThat(own.commit(append(1, 2))).isTrue();
            assertThat(rows()).hasSize(3);
        }
    }

    @Test
    void itsOwnPoolChecksEachNewSession() throws SQLException {
        String unfit = pool.getJdbcUrl() + "&sessionVariables=tx_isolation='READ-UNCOMMITTED'";
        try (JdbcStore own = JdbcStore.open(unfit, Settings.DEFAULTS)) {
            assertReadsNothingUncommitted(own);
        }
    }

    private void assertReadsNothingUncommitted(JdbcStore reader) throws SQLException {
        try (Connection other = DriverManager.getConnection(server.url())) {
            other.setAutoCommit(false);
            assertThat(Sql.of("DELETE FROM kindred").worksOn(other)).isTrue();
            assertThat(reader.readOnce(List.of(Range.only(TAIL))).get(0)).hasSize(1);
            other.rollback();
        }
    }

    @Test
    void anAppendPastTheTailWaitsForATrimOfItsPredecessorAtReadCommitted() throws SQLException {
        assertThat(store.commit(append(0, 1))).isTrue();
        run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
        run("SET SESSION innodb_lock_wait_timeout = 0");
        Batch next = new Batch().expect(key(1), mark(1)).expect(key(2), null).put(key(2), mark(2));
        try (Connection other = DriverManager.getConnection(server.url())) {
            other.setAutoCommit(false);
            assertThat(Sql.of("DELETE FROM kindred WHERE k = ?", key(1)).worksOn(other))
                    .isTrue();
            assertThatThrownBy(() -> store.commit(next)).hasMessageContaining("Lock wait timeout");
        }
    }

    @Test
    void anAppendIsCommittedThoughAutoCommitWasSwitchedOffBehindTheDriver() throws SQLException {
        run("SET autocommit = 0");
        assertThat(store.commit(append(0, 1))).isTrue();
        try (Store other = server.openRaw();
                Snapshot snapshot = other.snapshot()) {
            assertThat(snapshot.get(key(1))).isEqualTo(mark(1));
        }
    }
}
