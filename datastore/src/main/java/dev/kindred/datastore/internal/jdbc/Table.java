package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * The store's table, and what its server and driver can do.
 *
 * @param galera whether other nodes of a Galera cluster may write it too
 */
record Table(String url, String name, Dialect dialect, Bundling bundling, boolean galera, CommonTexts common) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,62}");
    private static final Set<Integer> BINARY = Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

    /** How several statements go in one round trip. */
    enum Bundling {
        NONE,
        /** With semicolons between them, which a driver for MySQL has to be told to allow. */
        LIST,
        /** As one compound statement of MariaDB's, which can be prepared. */
        BLOCK;

        Sql join(List<Sql> statements) {
            Sql list = Sql.join("; ", statements);
            return this == BLOCK && statements.size() > 1
                    ? list.within(text -> "BEGIN NOT ATOMIC " + text + "; END")
                    : list;
        }

        private boolean worksOn(Connection connection) {
            try {
                join(List.of(Sql.of("SELECT 1"), Sql.of("SELECT ?", new byte[1])))
                        .run(connection, row -> {});
                return true;
            } catch (SQLException refused) {
                return false;
            }
        }
    }

    /** Creates the table if it is absent. */
    static Table open(DataSource source, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "The table name '" + name + "' is not allowed. Use up to 63 letters, digits and underscores.");
        }
        try (Connection connection = source.getConnection()) {
            Dialect dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try (Statement statement = connection.createStatement()) {
                createIfAbsent(statement, dialect, name);
                boolean galera = dialect == Dialect.MYSQL && isGalera(statement);
                Bundling bundling = dialect == Dialect.MYSQL && !galera && Bundling.BLOCK.worksOn(connection)
                        ? Bundling.BLOCK
                        : dialect != Dialect.H2 && Bundling.LIST.worksOn(connection) ? Bundling.LIST : Bundling.NONE;
                return new Table(
                        String.valueOf(connection.getMetaData().getURL()),
                        name,
                        dialect,
                        bundling,
                        galera,
                        new CommonTexts());
            } finally {
                connection.setAutoCommit(autoCommit);
            }
        } catch (SQLException e) {
            throw new StoreException("Cannot use the database: " + e.getMessage(), e);
        }
    }

    private static void createIfAbsent(Statement statement, Dialect dialect, String name) throws SQLException {
        if (exists(statement, name)) {
            return;
        }
        String create = dialect.createTable(name);
        try {
            statement.execute(create);
        } catch (SQLException e) {
            // Another process may have been quicker.
            if (exists(statement, name)) {
                return;
            }
            throw new StoreException(
                    "Cannot read or create table %s (%s). Have an administrator grant SELECT, INSERT, UPDATE and DELETE on it, after running: %s"
                            .formatted(name, e.getMessage(), create),
                    e);
        }
        if (!exists(statement, name)) {
            throw new StoreException("Cannot read table " + name + ". Grant SELECT, INSERT, UPDATE and DELETE on it.");
        }
    }

    private static boolean exists(Statement statement, String name) {
        Set<String> binaryColumns = new HashSet<>();
        try (ResultSet none = statement.executeQuery("SELECT * FROM " + name + " WHERE 1 = 0")) {
            ResultSetMetaData columns = none.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                if (BINARY.contains(columns.getColumnType(i))) {
                    binaryColumns.add(columns.getColumnName(i).toLowerCase(Locale.ROOT));
                }
            }
        } catch (SQLException absent) {
            return false;
        }
        if (!binaryColumns.containsAll(Set.of("k", "v"))) {
            throw new StoreException("Table " + name
                    + " lacks the binary columns k and v, so it is not Kindred's. Name another with kindred.table.");
        }
        return true;
    }

    private static boolean isGalera(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery("SHOW VARIABLES LIKE 'wsrep_on'")) {
            return row.next() && row.getString(2).equals("ON");
        }
    }

    /** What goes before a snapshot's first read. Our own pool's connections to MySQL are at the right level already. */
    List<Sql> snapshotPreamble(Lease.State state) {
        if (dialect == Dialect.POSTGRESQL) {
            return postgresPreamble("REPEATABLE READ", state);
        }
        List<Sql> settings = new ArrayList<>();
        if (galera) {
            // A node applies the others' commits late, unless a read waits for them.
            settings.add(Sql.of("SET SESSION wsrep_sync_wait = @@wsrep_sync_wait | 1"));
        }
        if (dialect == Dialect.MYSQL && !state.ownPool()) {
            settings.add(Sql.of("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
        }
        return begin(state, settings);
    }

    /** What goes before a commit's first statement. */
    List<Sql> commitPreamble(Lease.State state) {
        return dialect == Dialect.POSTGRESQL ? postgresPreamble("READ COMMITTED", state) : begin(state, List.of());
    }

    private List<Sql> begin(Lease.State state, List<Sql> settings) {
        List<Sql> statements = new ArrayList<>();
        if (state.inSnapshot() && !state.ownPool() && !galera) {
            // The chained transaction has the snapshot's isolation level, whatever the application's is.
            statements.add(Sql.of("ROLLBACK AND CHAIN NO RELEASE"));
            return statements;
        }
        if (state.inSnapshot()) {
            statements.add(dialect.end("ROLLBACK"));
        }
        statements.addAll(settings);
        if (state.autoCommit()) {
            statements.add(Sql.of("START TRANSACTION"));
        }
        return statements;
    }

    private static List<Sql> postgresPreamble(String isolation, Lease.State state) {
        List<Sql> statements = new ArrayList<>();
        if (state.inSnapshot()) {
            statements.add(Sql.of("ROLLBACK AND CHAIN"));
        } else if (!state.ownPool()) {
            // A pool without auto-commit may have left its own set-up or test query open, which fixes the level.
            statements.add(Sql.of("COMMIT AND CHAIN"));
        }
        statements.add(Sql.of("SET TRANSACTION ISOLATION LEVEL " + isolation));
        // On stale statistics the planner would read and sort a whole range for each page of it.
        statements.add(Sql.of("SET LOCAL enable_seqscan = off"));
        statements.add(Sql.of("SET LOCAL enable_bitmapscan = off"));
        return statements;
    }

    /**
     * When another Galera node aborts a transaction between two statements of one trip, the server goes on with the rest,
     * and commits that part alone. Only a new trip gets the error in time.
     */
    List<Sql> commitTrips(List<Sql> statements) {
        return galera ? statements : trips(statements);
    }

    /** Joins statements into as few round trips as the driver allows. */
    List<Sql> trips(List<Sql> statements) {
        if (bundling == Bundling.NONE) {
            return statements;
        }
        List<Sql> trips = new ArrayList<>();
        for (List<Sql> group : Sql.groups(statements, Integer.MAX_VALUE)) {
            Sql trip = bundling.join(group);
            trips.add(bundling == Bundling.BLOCK && !common.note(trip.text()) ? trip.inlined() : trip);
        }
        return trips;
    }
}
