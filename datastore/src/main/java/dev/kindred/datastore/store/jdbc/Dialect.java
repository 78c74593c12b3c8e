package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.StoreException;
import java.sql.Connection;
import java.sql.SQLException;

/** What differs between the supported databases. Templates take the table's name as their first argument. */
enum Dialect {
    MYSQL(
            "CREATE TABLE IF NOT EXISTS %s (k VARBINARY(3072) NOT NULL PRIMARY KEY, v MEDIUMBLOB NOT NULL) ENGINE=InnoDB ROW_FORMAT=DYNAMIC",
            // Overflow is an error in every sql_mode, which division by zero is not.
            "SELECT ~0 + (COUNT(*) <> %3$d) FROM %1$s FORCE INDEX (PRIMARY) WHERE %2$s %4$s",
            "LOCK IN SHARE MODE",
            "INSERT INTO %s (k, v) VALUES %s ON DUPLICATE KEY UPDATE v = VALUES(v)",
            Connection.TRANSACTION_REPEATABLE_READ),
    H2(
            "CREATE TABLE IF NOT EXISTS %s (k VARBINARY(3072) NOT NULL PRIMARY KEY, v VARBINARY NOT NULL)",
            "SELECT 1 / CASE WHEN COUNT(*) = %3$d THEN 1 ELSE 0 END FROM (SELECT k FROM %1$s WHERE %2$s %4$s) found",
            "FOR UPDATE",
            "MERGE INTO %s (k, v) KEY (k) VALUES %s",
            // H2's own SNAPSHOT level.
            6);

    final String createTable;
    /** Raises an error unless a condition holds for exactly so many rows, and locks them. */
    final String requireCount;

    final String sharedLock;
    final String upsert;
    final int snapshotIsolation;

    Dialect(String createTable, String requireCount, String sharedLock, String upsert, int snapshotIsolation) {
        this.createTable = createTable;
        this.requireCount = requireCount;
        this.sharedLock = sharedLock;
        this.upsert = upsert;
        this.snapshotIsolation = snapshotIsolation;
    }

    static Dialect of(String product) {
        return switch (product) {
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default ->
                throw new StoreException("Kindred cannot keep its table in " + product
                        + ". Use MySQL, MariaDB or H2, or the embedded store (kindred:file:DIR).");
        };
    }

    /** Whether the error says that a condition failed, or that the transaction lost a race for its rows. */
    boolean isRejection(SQLException e) {
        String state = String.valueOf(e.getSQLState());
        int code = e.getErrorCode();
        return state.equals("40001")
                || switch (this) {
                    // Duplicate key, our overflow, row changed since the snapshot, lock wait timeout.
                    case MYSQL -> code == 1062 || code == 1690 || code == 1020 || code == 1205;
                    // Duplicate key, our division by zero, concurrent update, lock timeout.
                    case H2 -> code == 23505 || code == 22012 || code == 90131 || code == 50200;
                };
    }
}
