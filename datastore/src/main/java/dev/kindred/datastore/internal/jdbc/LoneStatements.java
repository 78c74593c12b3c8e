package dev.kindred.datastore.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The journal's polls, misses and appends as one statement each in auto-commit mode, which saves MariaDB a quarter of
 * their time. Each checks its own session, which the application may have left other than the driver believes, unless {@link OwnPool}
 * vouches for it. Once one has failed that check, all go in transactions again.
 */
final class LoneStatements {
    private static final int OVERFLOW = 1690;

    private static final String CHECK = "~0 + (NOT @@autocommit OR @@in_transaction OR ";

    /** Overflows unless the statement commits by itself and reads nothing uncommitted. */
    private static final String READ_CHECK = CHECK + "@@%s = 'READ-UNCOMMITTED')";

    /** Overflows unless the statement commits by itself. A replica would fail on the check, so that must not be logged as text. */
    private static final String WRITE_CHECK = CHECK + "@@binlog_format = 'STATEMENT')";

    private final String where;
    final LoneAppend append;
    private volatile boolean allowed = true;
    /** As the last connection came from the pool. */
    private volatile boolean autoCommit = true;

    private LoneStatements(String check) {
        this.where = " WHERE " + check + " AND ";
        this.append = new LoneAppend(WRITE_CHECK);
    }

    /** Null if the connection fails the check. */
    static @Nullable LoneStatements of(Connection connection) {
        return Stream.of("transaction_isolation", "tx_isolation")
                .map(READ_CHECK::formatted)
                .filter(check -> Sql.of("SELECT " + check + ", " + WRITE_CHECK).worksOn(connection))
                .findFirst()
                .map(LoneStatements::new)
                .orElse(null);
    }

    boolean canPlace() {
        return allowed && autoCommit;
    }

    boolean suit(Connection connection) throws SQLException {
        boolean on = connection.getAutoCommit();
        if (on != autoCommit) {
            autoCommit = on;
        }
        return allowed && on;
    }

    /** Whether an error is that of the check. The statement has then done nothing. */
    boolean noteFailure(SQLException e) {
        boolean ofCheck = e.getErrorCode() == OVERFLOW && !LoneAppend.isRefusal(e);
        allowed &= !ofCheck;
        return ofCheck;
    }

    /** The first condition of the select must have no OR outside parentheses. */
    Sql checked(Sql select) {
        return select.within(text -> {
            int start = text.indexOf(" WHERE ");
            return text.substring(0, start) + where + text.substring(start + " WHERE ".length());
        });
    }
}
