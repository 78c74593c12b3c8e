package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.internal.jdbc.Dialect.Purpose;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The pool that a store opens for a URL. It knows which sessions have passed the check of {@link LoneStatements}, and have
 * been in nobody's hands but the store's since. Their statements leave the check out, which saves a tenth of their time.
 */
final class OwnPool extends HikariDataSource {
    /** By the driver's own connection. */
    private final Map<Connection, Set<Purpose>> checked = new WeakHashMap<>();

    OwnPool(HikariConfig config) {
        super(config);
    }

    /** For whoever may change the session. */
    @Override
    public Connection getConnection() throws SQLException {
        Connection lent = borrow();
        distrust(lent);
        return lent;
    }

    /** For the store's own statements. */
    Connection borrow() throws SQLException {
        return super.getConnection();
    }

    synchronized boolean isChecked(Connection borrowed, Purpose purpose) throws SQLException {
        return checked.getOrDefault(borrowed.unwrap(Connection.class), Set.of()).contains(purpose);
    }

    synchronized void noteChecked(Connection borrowed, Purpose purpose) throws SQLException {
        checked.computeIfAbsent(borrowed.unwrap(Connection.class), unused -> EnumSet.noneOf(Purpose.class))
                .add(purpose);
    }

    synchronized void distrust(Connection borrowed) throws SQLException {
        // The pool has put a stand-in behind a broken one, which throws even when it is hashed.
        if (!borrowed.isClosed()) {
            checked.remove(borrowed.unwrap(Connection.class));
        }
    }
}
