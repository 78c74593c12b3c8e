package dev.kindred.datastore.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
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
    final LoneAppend append;
    private volatile boolean allowed = true;

    private LoneStatements(String check, boolean hasReturning) {
        this.where = " WHERE " + check + " AND ";
        this.append = new LoneAppend(WRITE_CHECK, hasReturning);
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

    boolean canPlace() {
        return allowed && append.hasReturning;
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
}
