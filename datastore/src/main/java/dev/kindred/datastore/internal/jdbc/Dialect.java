package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Lookup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that differs between databases and their drivers. An instance is made from one connection, and holds what it
 * found out there. The defaults are those of a server that speaks standard SQL.
 */
abstract sealed class Dialect permits MySqlDialect, PostgreSqlDialect, H2Dialect {
    /** What a commit must keep other transactions from doing to a row. */
    enum Lock {
        /** Nothing, because another lock covers it. */
        NONE,
        AGAINST_DELETE,
        AGAINST_CHANGE,
        FOR_WRITING
    }

    /** What a database transaction is for. */
    enum Purpose {
        SNAPSHOT,
        COMMIT,
        /** The application's own SQL, on the connection as its pool has set it up. */
        APPLICATION
    }

    /** What a new transaction finds on its connection. */
    enum Origin {
        OWN_POOL,
        APPLICATION,
        /** A snapshot that has ended, and has yet to be rolled back. */
        SNAPSHOT
    }

    /** The connection must be in auto-commit mode. */
    static Dialect of(Connection connection, Settings settings) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "MySQL", "MariaDB" ->
                GaleraDialect.fits(connection)
                        ? new GaleraDialect(connection)
                        : MariaDbDialect.fits(connection)
                                ? new MariaDbDialect(connection)
                                : new MySqlDialect(connection);
            case "PostgreSQL" -> new PostgreSqlDialect(connection);
            case "H2" -> new H2Dialect(connection, settings.sync());
            default ->
                throw new StoreException("Kindred cannot keep its table in " + product
                        + ". Use MySQL, MariaDB, PostgreSQL or H2, or the embedded store (kindred:file:DIR).");
        };
    }

    // The table

    /** What follows the table's name in CREATE TABLE. */
    abstract String columns();

    /** Selects one row, whose columns are those of {@link Table.Definition}. */
    abstract String selectShape(String table);

    // Connections

    /** The driver's settings for Kindred's own pool at this URL. */
    Map<String, String> driverProperties(String url) {
        return Map.of();
    }

    /** The size of Kindred's own pool, unless the settings give one. */
    int poolSize() {
        return 32;
    }

    /** Whether statements cross a network, so that it pays to save round trips, and an answer may never come. */
    boolean isRemote() {
        return true;
    }

    /** Whether all commits go to one server anyway, so that putting them into one order costs little. */
    boolean suitsJournal() {
        return isRemote();
    }

    /** Whether the database stays whole if a thread is interrupted inside its driver. */
    boolean survivesInterrupts() {
        return true;
    }

    /** Whether a transaction that {@link #begin} starts holds on a connection in auto-commit mode. */
    boolean overridesAutoCommit() {
        return false;
    }

    /** The isolation level to set through JDBC; TRANSACTION_NONE where {@link #begin} sets it. */
    int isolation(Purpose purpose) {
        return Connection.TRANSACTION_NONE;
    }

    void configure(PreparedStatement statement) throws SQLException {}

    // Transactions

    /** The statements that start a transaction at its isolation level, whatever the connection's defaults are. */
    abstract List<Sql> begin(Purpose purpose, Origin origin);

    /** COMMIT or ROLLBACK. */
    Sql end(String verb) {
        return Sql.of(verb);
    }

    /** Whether the driver takes statements with semicolons between them. */
    abstract boolean takesLists();

    /** Joins statements into as few round trips as the driver allows. */
    final List<Sql> trips(List<Sql> statements) {
        if (!takesLists()) {
            return statements;
        }
        List<Sql> trips = new ArrayList<>();
        for (List<Sql> group : Sql.groups(statements, Integer.MAX_VALUE)) {
            trips.add(join(group));
        }
        return trips;
    }

    Sql join(List<Sql> statements) {
        return Sql.join("; ", statements);
    }

    /**
     * The round trips of a commit, of which the last ends in COMMIT.
     *
     * @param commitApart whether that must hold nothing else
     */
    List<Sql> commitTrips(List<Sql> begin, List<Sql> script, boolean commitApart) {
        if (commitApart) {
            return Sql.concat(trips(Sql.concat(begin, script)), List.of(end("COMMIT")));
        }
        return trips(Sql.concat(Sql.concat(begin, script), List.of(end("COMMIT"))));
    }

    /** A statement that has the server end a transaction whose client falls silent, and any that undoes it afterwards. */
    record IdleLimit(Sql set, @Nullable Sql reset) {}

    /** Null where no other process can be waiting. */
    @Nullable
    IdleLimit idleLimit(long seconds) {
        return null;
    }

    /** Makes durable what COMMIT has acknowledged, where that is not so already. */
    void flush(Connection connection) throws SQLException {}

    /** Whether the error says that a condition failed, or that the transaction lost a race for its rows. */
    abstract boolean isRejection(SQLException e);

    /**
     * Whether the error of a trip that ends in COMMIT proves that nothing was committed. It may ask the connection. No
     * class of SQL states will do, since drivers make up states of their own for a lost reply.
     */
    abstract boolean provesUncommitted(SQLException e, Connection connection);

    /** Null unless the database can do without BEGIN and COMMIT around one statement. */
    @Nullable
    LoneStatements loneStatements() {
        return null;
    }

    // The application's transactions

    /** Begins the application's transaction, where a proxy may keep from the server that auto-commit is off. */
    List<Sql> beginJoined() {
        return List.of();
    }

    /** Whether a commit's conditions see the latest rows even in a transaction that keeps to a snapshot. */
    boolean checksLatestAtAnyLevel() {
        return false;
    }

    /** Runs the checks that would wait for COMMIT, where their errors and their waits would be taken for the batch's. */
    List<Sql> checkDeferred() {
        return List.of();
    }

    /** Sets up a transaction that the application has begun as {@link #begin} would have. */
    List<Sql> beforeJoinedBatch() {
        return List.of();
    }

    /** Undoes what of that outlasts the transaction. */
    List<Sql> afterJoinedBatch() {
        return List.of();
    }

    // Statements

    /** What a commit sends before its first condition. */
    List<Sql> beforeConditions(String table, Batch batch) {
        return List.of();
    }

    /** What a commit sends after its last write. */
    List<Sql> afterWrites(String table, Batch batch) {
        return List.of();
    }

    abstract String clause(Lock lock);

    /** Raises an error unless a condition holds for exactly so many rows, and locks them. */
    abstract String requireCount(String table, String condition, String lock, int count);

    String insert(String table, String rows) {
        return "INSERT INTO " + table + " (k, v) VALUES " + rows;
    }

    abstract String upsert(String table, String rows);

    /** What follows a table's name to keep the planner from reading all of it. */
    String byKey() {
        return "";
    }

    /** Whether the planner reads an OR of keys and ranges in one pass over just those, and not over the whole table. */
    boolean findsRangesInOr() {
        return false;
    }

    /**
     * The rest of a select list over the table {@code i}: the value of the row that each names, then {@code from}. Its
     * parameters are the lookup's prefix, and an array as long as its offset. A number there would vary the text.
     */
    String selectNamedRow(String table, Lookup lookup, String from) {
        // The planner might hash the whole table for a join.
        return ", (SELECT e.v FROM " + table + " e WHERE e.k = ? || " + namedSuffix(lookup) + ") AS named" + from;
    }

    final String namedSuffix(Lookup lookup) {
        StringBuilder suffix = new StringBuilder("SUBSTRING(i.k, 1 + OCTET_LENGTH(?)");
        for (int i = lookup.firstLength(); i < lookup.endLength(); i++) {
            suffix.append(" + ").append(valueByte(i));
        }
        return suffix.append(')').toString();
    }

    /** The byte of {@code i.v} at an index from 0, as a number. */
    String valueByte(int index) {
        return "ASCII(SUBSTRING(i.v, " + (index + 1) + ", 1))";
    }
}
