package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Lookup;
import java.sql.SQLException;
import java.util.Set;

/** What differs between the supported databases.  */
enum Dialect {
    MYSQL("(k VARBINARY(3072) NOT NULL PRIMARY KEY, v MEDIUMBLOB NOT NULL) ENGINE=InnoDB ROW_FORMAT=DYNAMIC"),
    POSTGRESQL("(k BYTEA PRIMARY KEY, v BYTEA NOT NULL)"),
    H2("(k VARBINARY(3072) NOT NULL PRIMARY KEY, v VARBINARY NOT NULL)");

    /** What a commit must keep other transactions from doing to a row. */
    enum Lock {
        /** Nothing, because another lock covers it. */
        NONE,
        AGAINST_DELETE,
        AGAINST_CHANGE,
        FOR_WRITING
    }

    private final String columns;

    Dialect(String columns) {
        this.columns = columns;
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

    String createTable(String table) {
        return "CREATE TABLE IF NOT EXISTS " + table + " " + columns;
    }

    /** What follows a table's name to keep the planner from reading all of it. */
    String byKey() {
        return this == MYSQL ? " FORCE INDEX (PRIMARY)" : "";
    }

    /** Raises an error unless a condition holds for exactly so many rows, and locks them. */
    String requireCount(String table, String condition, String lock, int count) {
        return switch (this) {
            // Overflow is an error in every sql_mode, which division by zero is not.
            case MYSQL ->
                "SELECT ~0 + (COUNT(*) <> " + count + ") INTO @kindred FROM " + table + byKey() + " WHERE " + condition
                        + " LIMIT 1 " + lock;
            case POSTGRESQL ->
                "SELECT 1 / (COUNT(*) = " + count + ")::int FROM (SELECT k FROM " + table + " WHERE " + condition
                        + " ORDER BY k " + lock + ") found";
            case H2 ->
                "SELECT 1 / CASE WHEN COUNT(*) = " + count + " THEN 1 ELSE 0 END FROM (SELECT k FROM " + table
                        + " WHERE " + condition + " " + lock + ") found";
        };
    }

    String insert(String table, String rows, boolean replace) {
        if (this == H2 && replace) {
            return "MERGE INTO " + table + " (k, v) KEY (k) VALUES " + rows;
        }
        String onConflict = this == MYSQL
                ? " ON DUPLICATE KEY UPDATE v = VALUES(v)"
                : " ON CONFLICT (k) DO UPDATE SET v = EXCLUDED.v";
        return "INSERT INTO " + table + " (k, v) VALUES " + rows + (replace ? onConflict : "");
    }

    /** COMMIT or ROLLBACK. On MySQL, completion_type could have them begin another transaction or hang up. */
    Sql end(String verb) {
        return Sql.of(this == MYSQL ? verb + " AND NO CHAIN NO RELEASE" : verb);
    }

    /** Whether the planner reads an OR of keys and ranges in one pass over just those, and not over the whole table. */
    boolean findsRangesInOr() {
        return this == MYSQL;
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

    /**
     * The rest of a select list over the table {@code i}: the value of the row that each names, then {@code from}. Its
     * parameters are the lookup's prefix, and an array as long as its offset. A number there would vary the text.
     */
    String selectNamedRow(String table, Lookup lookup, String from) {
        StringBuilder start = new StringBuilder("1 + OCTET_LENGTH(?)");
        for (int i = lookup.firstLength(); i < lookup.endLength(); i++) {
            start.append(
                    this == MYSQL ? " + ASCII(SUBSTRING(i.v, " + (i + 1) + ", 1))" : " + get_byte(i.v, " + i + ")");
        }
        // PostgreSQL might hash the whole table for a join, and MariaDB is slow at subqueries.
        return this == MYSQL
                ? ", e.v AS named" + from + " LEFT JOIN " + table + " e" + byKey()
                        + " ON e.k = CONCAT(?, SUBSTRING(i.k, " + start + "))"
                : ", (SELECT e.v FROM " + table + " e WHERE e.k = ? || SUBSTRING(i.k, " + start + ")) AS named" + from;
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
