package dev.kindred.datastore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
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
    private static final byte[] VALUE = {7, 8};
    private static final Range SERIES = Range.prefixed(new byte[] {2});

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

    /** These keys hold what would be characters of UTF-8, and their numbers pass a byte's end. */
    private static byte[] place(int number) {
        return Placement.keyAfter(HexFormat.of().parseHex("02CE800006CE80E282ACF0FF"), number);
    }

    /** Appends after place 0, and gives the place that the row got, or 0. */
    private int appendAvoiding(byte[] value, byte[]... avoided) {
        int[] got = {1};
        Batch batch = new Batch()
                .expect(place(0), VALUE)
                .expect(place(1), null)
                .put(place(1), value)
                .placing(new Placement(new byte[] {1}, List.of(avoided), later -> got[0] += later));

        return store.commit(batch) ? got[0] : 0;
    }

    private void startSeries() {
        assertThat(store.commit(new Batch().deleteRange(SERIES).put(place(0), VALUE)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ORACLE", "ANSI", "TRADITIONAL,EMPTY_STRING_IS_NULL,NO_BACKSLASH_ESCAPES"})
    void anAppendTakesTheFirstFreePlaceAndFailsWhenThereIsNone(String mode) throws SQLException {
        run("SET sql_mode = '" + mode + "'");
        startSeries();
        for (int number = 1; number <= Placement.PLACES; number++) {
            byte[] value = {(byte) number, Placement.PASSABLE};
            assertThat(appendAvoiding(value)).isEqualTo(number);
            assertThat(store.readOnce(List.of(Range.only(place(number)))).get(0))
                    .extracting(Row::value)
                    .containsExactly(value);
        }
        assertThat(appendAvoiding(VALUE)).isZero();
    }

    @Test
    void anAppendTakesNoPlaceOnceTheRowThatItExpectsIsGoneOrAnother() throws SQLException {
        run("SET sql_mode = ''");
        byte[] passable = {Placement.PASSABLE};
        for (Batch series : List.of(
                new Batch(),
                new Batch().put(place(0), passable),
                new Batch().put(place(0), passable).put(place(1), passable),
                new Batch().put(place(5), passable))) {
            assertThat(store.commit(series.deleteRange(SERIES))).isTrue();
            assertThat(appendAvoiding(VALUE)).isZero();
        }
    }

    @Test
    void anAppendPassesExactlyTheRowsThatItsPlacementCan() {
        Random random = new Random(1);
        byte[] alphabet = {0, Placement.PASSABLE, 'a', 'A', ' ', (byte) 0xCE, (byte) 0x80};
        IntFunction<byte[]> bytes = length -> {
            byte[] made = new byte[length];
            IntStream.range(0, length).forEach(i -> made[i] = alphabet[random.nextInt(alphabet.length)]);
            return made;
        };
        int passes = 0;
        for (int round = 0; round < 150; round++) {
            byte[][] avoided = Stream.generate(() -> bytes.apply(4))
                    .limit(random.nextInt(7))
                    .toArray(byte[][]::new);
            Placement model = new Placement(VALUE, List.of(avoided), later -> {});
            startSeries();
            Batch rivals = new Batch();
            int count = 1 + random.nextInt(3);
            boolean passable = true;
            for (int number = 1; number <= count; number++) {
                byte[] value = bytes.apply(1 + random.nextInt(600));
                value[value.length - 1] = random.nextInt(10) == 0 ? 0 : Placement.PASSABLE;
                passable &= model.canPass(value);
                // A row between the places does not count.
                rivals.put(place(number), value).put(Arrays.copyOf(Arrays.copyOf(place(number), 11), 12), value);
            }
            assertThat(store.commit(rivals)).isTrue();

            assertThat(appendAvoiding(VALUE, avoided)).as("round " + round).isEqualTo(passable ? count + 1 : 0);
            passes += passable ? 1 : 0;
        }
        assertThat(passes).isBetween(30, 120);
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
