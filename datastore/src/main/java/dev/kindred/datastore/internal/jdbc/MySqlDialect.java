package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Lookup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * MySQL, through either driver. One that knows several hosts connects again by itself after an error, so a connection
 * that works says nothing of the transaction that it had.
 */
sealed class MySqlDialect extends Dialect permits MariaDbDialect, GaleraDialect {
    private static final Pattern ONE_HOST = Pattern.compile("(?s)jdbc:(mysql|mariadb)://[^,/?]*([/?].*)?");
    private static final Pattern REPLAY = Pattern.compile("(?i)[?&]transactionReplay(=true|=1|=?&|=?$)");

    /** Duplicate key, our overflow, row changed since the snapshot, deadlock or failed certification, its sibling. */
    private static final Set<Integer> REJECTIONS = Set.of(1062, 1690, 1020, 1213, 3101);

    /**
     * The errors that may come before the transaction has begun, or end it: no rights (three), no table, a full table, a
     * lock timeout, a full lock table, a read-only server (two), too many prepared statements.
     */
    private static final Set<Integer> REFUSALS = Set.of(1044, 1142, 1143, 1146, 1114, 1205, 1206, 1290, 1836, 1461);

    private static final int TRANSACTION_IN_PROGRESS = 1568;

    private static final List<Sql> BEGIN =
            List.of(Sql.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"), Sql.of("START TRANSACTION"));

    /** The chained transaction has the snapshot's isolation level. */
    private static final List<Sql> CHAIN = List.of(Sql.of("ROLLBACK AND CHAIN NO RELEASE"));

    private final boolean takesLists;
    private final boolean failsOver;

    /** MariaDB can have a locking read fail on any row that is newer than the transaction's snapshot. */
    private final boolean locksOnlySnapshot;

    MySqlDialect(Connection connection) throws SQLException {
        this(connection, Sql.of("SELECT 1; SELECT ?", new byte[1]).worksOn(connection));
    }

    MySqlDialect(Connection connection, boolean takesLists) throws SQLException {
        // MariaDB's driver gives all its settings here, however it got them.
        String url = String.valueOf(connection.getMetaData().getURL());
        if (REPLAY.matcher(url).find()) {
            throw new StoreException(
                    "The driver's transactionReplay would apply a commit twice, and read one transaction from two snapshots. Remove it from the URL or the data source.");
        }
        this.takesLists = takesLists;
        this.locksOnlySnapshot = Sql.of("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'")
                .list(connection, row -> row.getString(2))
                .contains("ON");
        this.failsOver = !ONE_HOST.matcher(url).matches();
    }

    @Override
    String columns() {
        return "(k VARBINARY(3072) NOT NULL PRIMARY KEY, v MEDIUMBLOB NOT NULL) ENGINE=InnoDB ROW_FORMAT=DYNAMIC";
    }

    @Override
    String selectShape(String table) {
        String own = " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = '" + table + "'";
        return """
                SELECT
                  (SELECT CASE WHEN COUNT(*) = 0 THEN 'temporary' WHEN MAX(ENGINE) IS NULL THEN 'a view'
                    WHEN MAX(ENGINE) <> 'InnoDB' THEN CONCAT('of the engine ', MAX(ENGINE)) END
                    FROM information_schema.TABLES %1$s),
                  (SELECT CHARACTER_OCTET_LENGTH FROM information_schema.COLUMNS %1$s
                    AND COLUMN_NAME = 'k' AND DATA_TYPE = 'varbinary'),
                  (SELECT CHARACTER_OCTET_LENGTH FROM information_schema.COLUMNS %1$s
                    AND COLUMN_NAME = 'v' AND DATA_TYPE LIKE '%%blob'),
                  (SELECT MAX(INDEX_NAME = 'PRIMARY') AND MIN(COLUMN_NAME = 'k' AND SUB_PART IS NULL)
                    FROM information_schema.STATISTICS %1$s AND NON_UNIQUE = 0)
                LIMIT 1""".formatted(own);
    }

    @Override
    Map<String, String> driverProperties(String url) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "allowMultiQueries", "true",
                "useLocalSessionState", "true",
                "useLocalTransactionState", "true",
                "cachePrepStmts", "true",
                "prepStmtCacheSize", String.valueOf(FrequentStatements.MOST),
                "prepStmtCacheSqlLimit", String.valueOf(FrequentStatements.LONGEST + 1),
                "maintainTimeStats", "false",
                // The pool connects again by itself, while the driver's 120 attempts would hold up a caller.
                "retriesAllDown", "2"));
        properties.keySet().removeIf(url::contains);
        return properties;
    }

    /**
     * Switching it off and on again would take two round trips. But in auto-commit mode, MySQL's driver feels free to
     * move to another host between any two statements.
     */
    @Override
    boolean overridesAutoCommit() {
        return !failsOver;
    }

    @Override
    List<Sql> begin(Purpose purpose, Origin origin) {
        if (origin == Origin.SNAPSHOT) {
            return CHAIN;
        }
        // A commit's reads all lock, which is right at every level. So its level is not worth a trip of its own.
        return purpose == Purpose.COMMIT && !takesLists ? BEGIN.subList(1, 2) : BEGIN;
    }

    @Override
    List<Sql> beginJoined() {
        return BEGIN.subList(1, 2);
    }

    /** The session's completion_type could have them begin another transaction or hang up. */
    @Override
    Sql end(String verb) {
        return Sql.of(verb + " AND NO CHAIN NO RELEASE");
    }

    @Override
    boolean takesLists() {
        return takesLists;
    }

    @Override
    IdleLimit idleLimit(long seconds) {
        return new IdleLimit(
                Sql.of("SET @kindred_wait = COALESCE(@kindred_wait, @@SESSION.wait_timeout), SESSION wait_timeout = "
                        + seconds),
                Sql.of(
                        "SET SESSION wait_timeout = CAST(COALESCE(@kindred_wait, @@SESSION.wait_timeout) AS UNSIGNED), @kindred_wait = NULL"));
    }

    @Override
    boolean isRejection(SQLException e) {
        return REJECTIONS.contains(e.getErrorCode());
    }

    /** A timeout or KILL QUERY may strike on either side of the COMMIT. If the transaction is still open, it was before. */
    @Override
    boolean provesUncommitted(SQLException e, Connection connection) {
        if (REFUSALS.contains(e.getErrorCode())) {
            return true;
        }
        SQLException probe = Sql.of("SET TRANSACTION READ WRITE").failureOn(connection);
        return probe != null && probe.getErrorCode() == TRANSACTION_IN_PROGRESS;
    }

    @Override
    boolean checksLatestAtAnyLevel() {
        return true;
    }

    @Override
    List<Sql> beforeJoinedBatch() {
        return snapshotIsolation("OFF");
    }

    @Override
    List<Sql> afterJoinedBatch() {
        return snapshotIsolation("ON");
    }

    private List<Sql> snapshotIsolation(String value) {
        return locksOnlySnapshot ? List.of(Sql.of("SET SESSION innodb_snapshot_isolation = " + value)) : List.of();
    }

    /** Only a locking read sees the latest commit at every isolation level. */
    @Override
    String clause(Lock lock) {
        return lock == Lock.FOR_WRITING ? "FOR UPDATE" : "LOCK IN SHARE MODE";
    }

    /** Overflow is an error in every sql_mode, which division by zero is not. */
    @Override
    String requireCount(String table, String condition, String lock, int count) {
        return "SELECT ~0 + (COUNT(*) <> " + count + ") INTO @kindred FROM " + table + byKey() + " WHERE " + condition
                + " LIMIT 1 " + lock;
    }

    @Override
    String upsert(String table, String rows) {
        return insert(table, rows) + " ON DUPLICATE KEY UPDATE v = VALUES(v)";
    }

    @Override
    String byKey() {
        return " FORCE INDEX (PRIMARY)";
    }

    @Override
    boolean findsRangesInOr() {
        return true;
    }

    /** MariaDB is slow at subqueries. */
    @Override
    String selectNamedRow(String table, Lookup lookup, String from) {
        return ", e.v AS named" + from + " LEFT JOIN " + table + " e" + byKey() + " ON e.k = CONCAT(?, "
                + namedSuffix(lookup) + ")";
    }
}
