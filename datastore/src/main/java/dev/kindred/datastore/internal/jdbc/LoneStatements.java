package dev.kindred.datastore.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The journal's polls, misses and appends as one statement each in auto-commit mode, which saves MariaDB a quarter of
 * their time. Each statement checks its own session, since a pool or a proxy may hand out one that differs from the
 * driver's belief. Once one has failed that check, all go in transactions again.
 */
final class LoneStatements {
    private static final int OVERFLOW = 1690;

    private static final String CHECK = "~0 + (NOT @@autocommit OR @@in_transaction OR ";

    /** Overflows unless the statement commits by itself and reads nothing uncommitted. */
    private static final String READ_CHECK = CHECK + "@@%s = 'READ-UNCOMMITTED')";

    /** Overflows unless the statement commits by itself and is not logged as text. */
    private static final String WRITE_CHECK = CHECK + "@@log_bin AND @@binlog_format = 'STATEMENT')";

    /** Only MariaDB 10.5 and later, which have RETURNING, read the comment. */
    private static final Sql HAS_RETURNING = Sql.of("SELECT /*M!100500 1 */");

    private final String where;
    private final boolean hasReturning;
    private volatile boolean allowed = true;

    private LoneStatements(String check, boolean hasReturning) {
        this.where = " WHERE " + check + " AND ";
        this.hasReturning = hasReturning;
    }

    /** Null if the connection fails the check. */
    static @Nullable LoneStatements of(Connection connection) {
        return Stream.of("transaction_isolation", "tx_isolation")
                .map(READ_CHECK::formatted)
                .filter(check -> Sql.of("SELECT " + check + ", " + WRITE_CHECK).worksOn(connection))
                .findFirst()
                .map(check -> new LoneStatements(check, HAS_RETURNING.worksOn(connection)))
                .orElse(null);
    }

    boolean suit(Connection connection) throws SQLException {
        return allowed && connection.getAutoCommit();
    }

    /** Whether an error is that of the check. The statement has then done nothing. */
    boolean noteFailure(SQLException e) {
        allowed &= e.getErrorCode() != OVERFLOW;
        return e.getErrorCode() == OVERFLOW;
    }

    /** The first condition of the select must have no OR outside parentheses. */
    Sql select(Sql select) {
        return select.within(text -> {
            int start = text.indexOf(" WHERE ");
            return text.substring(0, start) + where + text.substring(start + " WHERE ".length());
        });
    }

    /** Whether the batch's insert selects the value that its key has afterwards, in the place of failing if the key is taken. */
    private boolean returnsOccupant(Batch batch) {
        return hasReturning && batch.occupantListener() != null;
    }

    /**
     * Null unless the batch only adds one row beside another that it expects. If that one has changed, the new key is
     * NULL, which is an error in every sql_mode.
     *
     * <p>The tests stand outside the subquery, where they cost less. Its lock must be a shared one: an application's
     * transaction that has lost a race keeps its own on that row, and may be waiting for this commit.
     */
    @Nullable
    Sql insert(String table, Batch batch) {
        if (batch.writes().size() != 1
                || batch.expected().size() != 2
                || !batch.deletedRanges().isEmpty()
                || !batch.emptyAfterwards().isEmpty()) {
            return null;
        }
        Map.Entry<byte[], byte @Nullable []> present = batch.expected().firstEntry();
        Map.Entry<byte[], byte @Nullable []> absent = batch.expected().lastEntry();
        byte[] prefix = present.getValue();
        byte[] value = batch.writes().get(absent.getKey());
        return prefix == null || absent.getValue() != null || value == null
                ? null
                : Sql.of(
                        "INSERT INTO " + table + " (k, v) VALUES (IF((SELECT LEFT(p.v, " + prefix.length + ") FROM "
                                + table + " p WHERE p.k = ? LOCK IN SHARE MODE) = ? AND " + WRITE_CHECK
                                + ", ?, NULL), ?)"
                                + (returnsOccupant(batch)
                                        ? " ON DUPLICATE KEY UPDATE v = " + table + ".v RETURNING v"
                                        : ""),
                        present.getKey(),
                        prefix,
                        absent.getKey(),
                        value);
    }

    /** Judges an insert that raised no error by the values that it returned. An occupant with the very same value counts as its own. */
    boolean isInserted(Batch batch, List<byte[]> returned) {
        if (!returnsOccupant(batch)) {
            return true;
        }
        if (returned.size() != 1) {
            throw JdbcStore.unknownOutcome(new SQLException("The insert returned " + returned.size() + " rows"));
        }
        Row occupant = new Row(batch.writes().firstKey(), returned.get(0));
        boolean own = Arrays.equals(occupant.value(), batch.writes().get(occupant.key()));
        if (!own) {
            requireNonNull(batch.occupantListener()).accept(occupant);
        }
        return own;
    }
}
