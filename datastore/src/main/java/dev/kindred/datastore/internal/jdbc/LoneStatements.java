package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Placement;
import java.sql.Connection;
import java.sql.SQLException;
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

    /** Null unless the batch's insert chooses its key, and then selects it. */
    private @Nullable Placement placementOf(Batch batch) {
        return hasReturning ? batch.placement() : null;
    }

    /**
     * Null unless the batch only adds one row beside another that it expects. If that one has changed, the new key is
     * NULL, which is an error in every sql_mode.
     *
     * <p>The tests stand outside the subquery, where they cost less. Its lock must be a shared one: an application's
     * transaction that has lost a race keeps its own on that row, and may be waiting for this commit.
     */
    @Nullable
    Sql insert(Table table, Batch batch) {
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
        if (prefix == null || absent.getValue() != null || value == null) {
            return null;
        }
        Sql start = Sql.of(
                "INSERT INTO " + table.name() + " (k, v) VALUES (IF((SELECT LEFT(p.v, " + prefix.length + ") FROM "
                        + table.name() + " p WHERE p.k = ? LOCK IN SHARE MODE) = ? AND " + WRITE_CHECK,
                present.getKey(),
                prefix);
        Placement placement = placementOf(batch);
        if (placement == null) {
            return Sql.join("", List.of(start, Sql.of(", ?, NULL), ?)", absent.getKey(), value)));
        }
        return Sql.join(
                "",
                List.of(
                        start,
                        Sql.of(
                                " AND (SELECT 1 FROM " + table.name() + " q WHERE q.k = ? FOR UPDATE) IS NOT FALSE, (",
                                placement.queue()),
                        PlacedRows.selectKey(table, placement),
                        Sql.of(" LOCK IN SHARE MODE), NULL), ?) RETURNING k", value)));
    }

    /** Takes the keys that an insert without error has returned. */
    void noteInserted(Batch batch, List<byte[]> returned) {
        Placement placement = placementOf(batch);
        if (placement != null) {
            PlacedRows.report(placement, returned);
        }
    }
}
