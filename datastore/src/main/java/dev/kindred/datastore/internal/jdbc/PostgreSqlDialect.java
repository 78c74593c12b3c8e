package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.Batch;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL, directly or behind a pooler such as PgBouncer. A pooler may give each transaction another session, which
 * lacks the statements that the driver has prepared by name. So behind one, the driver is told to name none. Nothing else
 * here outlasts a transaction.
 */
final class PostgreSqlDialect extends Dialect {
    /** "KIND" in ASCII, which keeps our advisory locks apart from the application's. */
    private static final int ADVISORY_CLASS = 0x4B494E44;

    /** Within PgBouncer's default of 20, past which snapshots could take every session and wait for one more. */
    private static final int POOL_BEHIND_POOLER = 16;

    /** Duplicate key, our division by zero, serialization failure, deadlock. */
    private static final Set<String> REJECTIONS = Set.of("23505", "22012", "40001", "40P01");

    private static final String IN_FAILED_TRANSACTION = "25P02";

    /** On stale statistics the planner would read and sort a whole range for each page of it. */
    private static final List<Sql> BY_INDEX =
            List.of(Sql.of("SET LOCAL enable_seqscan = off"), Sql.of("SET LOCAL enable_bitmapscan = off"));

    /** That of the driver's statements; null unless there is a pooler. */
    private final @Nullable Method setPrepareThreshold;

    PostgreSqlDialect(Connection connection) throws SQLException {
        this.setPrepareThreshold = thresholdSetterIfPooled(connection);
    }

    /** A pooler makes up the process id that it tells a new client. */
    private static @Nullable Method thresholdSetterIfPooled(Connection connection) throws SQLException {
        try {
            Class<?> driver = Class.forName("org.postgresql.PGConnection");
            if (!connection.isWrapperFor(driver)) {
                return null;
            }
            Object told = driver.getMethod("getBackendPID").invoke(connection.unwrap(driver));
            return Sql.of("SELECT pg_backend_pid()")
                            .list(connection, row -> row.getObject(1))
                            .contains(told)
                    ? null
                    : Class.forName("org.postgresql.PGStatement").getMethod("setPrepareThreshold", int.class);
        } catch (ReflectiveOperationException anotherDriver) {
            return null;
        }
    }

    @Override
    void configure(PreparedStatement statement) throws SQLException {
        try {
            if (setPrepareThreshold != null) {
                setPrepareThreshold.invoke(statement.unwrap(setPrepareThreshold.getDeclaringClass()), 0);
            }
        } catch (ReflectiveOperationException e) {
            throw new SQLException("The driver's prepareThreshold cannot be set", e);
        }
    }

    @Override
    int poolSize() {
        return setPrepareThreshold != null ? POOL_BEHIND_POOLER : super.poolSize();
    }

    @Override
    String columns() {
        return "(k BYTEA PRIMARY KEY, v BYTEA NOT NULL)";
    }

    @Override
    String selectShape(String table) {
        return """
                SELECT
                  CASE WHEN relkind NOT IN ('r', 'p') THEN 'a view or a foreign table'
                    WHEN relpersistence = 't' THEN 'temporary'
                    WHEN relpersistence = 'u' OR EXISTS (SELECT FROM pg_partition_tree(c.oid)
                      JOIN pg_class part ON part.oid = relid WHERE part.relpersistence = 'u') THEN 'unlogged'
                    WHEN row_security_active(c.oid) THEN 'under row-level security' END,
                  (SELECT 1 << 30 WHERE k.atttypid = 'bytea'::regtype),
                  (SELECT 1 << 30 WHERE v.atttypid = 'bytea'::regtype),
                  (SELECT bool_and(indkey::text = k.attnum::text AND indimmediate AND indisvalid AND indpred IS NULL)
                    FROM pg_index WHERE indrelid = c.oid AND indisunique)
                FROM pg_class c
                  JOIN pg_attribute k ON k.attrelid = c.oid AND k.attname = 'k'
                  JOIN pg_attribute v ON v.attrelid = c.oid AND v.attname = 'v'
                WHERE c.oid = '%s'::regclass""".formatted(table);
    }

    /** The driver itself sends BEGIN, in the same trip. */
    @Override
    List<Sql> begin(Purpose purpose, Origin origin) {
        List<Sql> statements = new ArrayList<>();
        if (origin == Origin.SNAPSHOT) {
            statements.add(Sql.of("ROLLBACK AND CHAIN"));
        } else if (origin == Origin.APPLICATION) {
            // A pool without auto-commit may have left its own set-up or test query open, which fixes the level.
            statements.add(Sql.of("COMMIT AND CHAIN"));
        }
        statements.add(Sql.of(
                purpose == Purpose.SNAPSHOT
                        ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
                        : "SET TRANSACTION ISOLATION LEVEL READ COMMITTED"));
        statements.addAll(BY_INDEX);
        return statements;
    }

    @Override
    List<Sql> checkDeferred() {
        return List.of(Sql.of("SET CONSTRAINTS ALL IMMEDIATE"));
    }

    @Override
    List<Sql> beforeJoinedBatch() {
        return BY_INDEX;
    }

    @Override
    boolean takesLists() {
        return true;
    }

    @Override
    IdleLimit idleLimit(long seconds) {
        return new IdleLimit(Sql.of("SET LOCAL idle_in_transaction_session_timeout = '" + seconds + "s'"), null);
    }

    @Override
    boolean isRejection(SQLException e) {
        return REJECTIONS.contains(String.valueOf(e.getSQLState()));
    }

    /** Any error before the COMMIT leaves the transaction open, and failed. */
    @Override
    boolean provesUncommitted(SQLException e, Connection connection) {
        SQLException probe = Sql.of("SELECT 1").failureOn(connection);
        return probe != null && IN_FAILED_TRANSACTION.equals(probe.getSQLState());
    }

    /** Shared row locks write to the row, and let newcomers pass a waiting writer. Advisory ones don't. */
    @Override
    List<Sql> beforeConditions(String table, Batch batch) {
        byte[] epoch = batch.epochKey();
        return epoch == null
                ? List.of()
                : List.of(
                        Sql.of("SELECT pg_advisory_xact_lock" + (batch.writes().containsKey(epoch) ? "" : "_shared")
                                + "(" + ADVISORY_CLASS + ", '" + table + "'::regclass::oid::int)"));
    }

    @Override
    String clause(Lock lock) {
        return switch (lock) {
            case NONE -> "";
            case AGAINST_DELETE -> "FOR KEY SHARE";
            case AGAINST_CHANGE -> "FOR SHARE";
            case FOR_WRITING -> "FOR NO KEY UPDATE";
        };
    }

    @Override
    String requireCount(String table, String condition, String lock, int count) {
        return "SELECT 1 / (COUNT(*) = " + count + ")::int FROM (SELECT k FROM " + table + " WHERE " + condition
                + " ORDER BY k " + lock + ") found";
    }

    @Override
    String upsert(String table, String rows) {
        return insert(table, rows) + " ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v";
    }

    @Override
    String valueByte(int index) {
        return "get_byte(i.v, " + index + ")";
    }
}
