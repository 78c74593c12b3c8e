package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.StoreException;
import java.sql.SQLException;
import java.util.Set;

/** What differs between the supported databases. Templates take the table's name as their first argument. */
enum Dialect {
    MYSQL(
            "CREATE TABLE IF NOT EXISTS %s (k VARBINARY(3072) NOT NULL PRIMARY KEY, v MEDIUMBLOB NOT NULL) ENGINE=InnoDB ROW_FORMAT=DYNAMIC",
            // Overflow is an error in every sql_mode, which division by zero is not.
            "SELECT ~0 + (COUNT(*) <> %3$d) FROM %1$s FORCE INDEX (PRIMARY) WHERE %2$s %4$s",
            "INSERT INTO %s (k, v) VALUES %s ON DUPLICATE KEY UPDATE v = VALUES(v)"),
    POSTGRESQL(
            "CREATE TABLE IF NOT EXISTS %s (k BYTEA PRIMARY KEY, v BYTEA NOT NULL)",
            "SELECT 1 / (COUNT(*) = %3$d)::int FROM (SELECT k FROM %1$s WHERE %2$s ORDER BY k %4$s) found",
            "INSERT INTO %s (k, v) VALUES %s ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v"),
    H2(
            "CREATE TABLE IF NOT EXISTS %s (k VARBINARY(3072) NOT NULL PRIMARY KEY, v VARBINARY NOT NULL)",
            "SELECT 1 / CASE WHEN COUNT(*) = %3$d THEN 1 ELSE 0 END FROM (SELECT k FROM %1$s WHERE %2$s %4$s) found",
            "MERGE INTO %s (k, v) KEY (k) VALUES %s");

    /** What a commit must keep other transactions from doing to a row. */
    enum Lock {
        /** Nothing, because another lock covers it. */
        NONE,
        AGAINST_DELETE,
        AGAINST_CHANGE,
        FOR_WRITING
    }

    final String createTable;

    /** Raises an error unless a condition holds for exactly so many rows, and locks them. */
    final String requireCount;

    final String upsert;

    Dialect(String createTable, String requireCount, String upsert) {
        this.createTable = createTable;
        this.requireCount = requireCount;
        this.upsert = upsert;
    }

    static Dialect of(String product) {
        return switch (product) {
            case "MySQL", "MariaDB" -> MYSQL;
            case "PostgreSQL" -> POSTGRESQL;
            case "H2" -> H2;
            default ->
                throw new StoreException("Kindred cannot keep its table in " + product
                        + ". Use MySQL, MariaDB, PostgreSQL or H2, or the embedded store (kindred:file:DIR).");
        };
    }

    String clause(Lock lock) {
        return switch (this) {
            // Only a locking read sees the latest commit at every isolation level.
            case MYSQL -> lock == Lock.FOR_WRITING ? "FOR UPDATE" : "LOCK IN SHARE MODE";
            case POSTGRESQL ->
                switch (lock) {
                    case NONE -> "";
                    case AGAINST_DELETE -> "FOR KEY SHARE";
                    case AGAINST_CHANGE -> "FOR SHARE";
                    case FOR_WRITING -> "FOR NO KEY UPDATE";
                };
            case H2 -> "FOR UPDATE";
        };
    }

    /** Whether the error says that a condition failed, or that the transaction lost a race for its rows. */
    boolean isRejection(SQLException e) {
        String state = String.valueOf(e.getSQLState());
        int code = e.getErrorCode();
        return switch (this) {
            // Duplicate key, our overflow, row changed since the snapshot, deadlock or failed certification.
            case MYSQL -> code == 1062 || code == 1690 || code == 1020 || code == 1213 || code == 3101;
            // Duplicate key, our division by zero, serialization failure, deadlock.
            case POSTGRESQL -> Set.of("23505", "22012", "40001", "40P01").contains(state);
            // Duplicate key, our division by zero, concurrent update, deadlock, a wait of two seconds for a lock.
            case H2 -> code == 23505 || code == 22012 || code == 90131 || code == 40001 || code == 50200;
        };
    }

    /** Whether the server refused a statement, and so never reached the COMMIT that was sent behind it. */
    boolean isRefusal(SQLException e) {
        // Bad data, a constraint, a read-only transaction, no rights or table, no space, a limit, a lock timeout.
        return String.valueOf(e.getSQLState()).matches("(2[235]|42|5[345]).*")
                // A full table, a lock timeout, a read-only server.
                || (this == MYSQL && Set.of(1114, 1205, 1290).contains(e.getErrorCode()));
    }
}
