package dev.kindred.datastore.store.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.store.Batch;
import dev.kindred.datastore.store.Snapshot;
import dev.kindred.datastore.store.Store;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A store in one table of two binary columns, which is created on first use. */
public final class JdbcStore implements Store {
    private static final Pattern TABLE_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,62}");

    private final Connections connections;
    private final Runnable closePool;
    private final Dialect dialect;
    private final String table;
    private final boolean severalStatements;
    private final @Nullable String flushStatement;

    private JdbcStore(DataSource source, Runnable closePool, String table, boolean severalStatements, boolean sync) {
        if (!TABLE_NAME.matcher(table).matches()) {
            throw new IllegalArgumentException(
                    "The table name '" + table + "' is not allowed. Use up to 63 letters, digits and underscores.");
        }
        this.connections = new Connections(source);
        this.closePool = closePool;
        this.table = table;
        this.severalStatements = severalStatements;
        try (Connection connection = source.getConnection()) {
            this.dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
            createTableIfAbsent(connection, dialect, table);
        } catch (SQLException e) {
            throw new StoreException("Cannot use the database: " + e.getMessage(), e);
        }
        // H2 acknowledges a commit before it writes it.
        this.flushStatement = dialect != Dialect.H2 ? null : sync ? "CHECKPOINT SYNC" : "CHECKPOINT";
    }

    /** Opens the store through a pool of its own. */
    public static JdbcStore open(
            String url, @Nullable String user, @Nullable String password, String table, boolean sync) {
        HikariDataSource pool = ConnectionPools.open(url, user, password);
        try {
            return new JdbcStore(pool, pool::close, table, ConnectionPools.takesSeveralStatements(url), sync);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** Opens the store through the application's data source, which stays open when the store closes. */
    public static JdbcStore open(DataSource source, String table, boolean sync) {
        return new JdbcStore(source, () -> {}, table, false, sync);
    }

    private static void createTableIfAbsent(Connection connection, Dialect dialect, String table) throws SQLException {
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            String probe = "SELECT k, v FROM " + table + " WHERE 1 = 0";
            try {
                statement.execute(probe);
            } catch (SQLException absent) {
                String create = dialect.createTable.formatted(table);
                try {
                    statement.execute(create);
                    statement.execute(probe);
                } catch (SQLException e) {
                    throw new StoreException(
                            "Cannot create table %s (%s). Name another table, or have an administrator run: %s"
                                    .formatted(table, e.getMessage(), create),
                            e);
                }
            }
        }
    }

    @Override
    public Snapshot snapshot() {
        return new JdbcSnapshot(table, () -> connections.forSnapshot(dialect.snapshotIsolation));
    }

    @Override
    public Snapshot glance() {
        return new JdbcSnapshot(table, () -> connections.brief(dialect.snapshotIsolation));
    }

    @Override
    public boolean commit(Batch batch) {
        List<Sql> trips = new ArrayList<>(CommitScript.of(batch, dialect, table));
        if (severalStatements) {
            trips.add(Sql.of("COMMIT"));
            trips = Sql.groups(trips).stream()
                    .map(group -> Sql.join("; ", group))
                    .toList();
        }
        // MySQL's locking reads see the latest commit at any level.
        int isolation = dialect == Dialect.MYSQL ? dialect.snapshotIsolation : Connection.TRANSACTION_READ_COMMITTED;
        boolean commitSent = false;
        boolean committed = false;
        try (Connections.Lease lease = connections.brief(isolation)) {
            Connection connection = lease.connection();
            for (int i = 0; i < trips.size(); i++) {
                commitSent = severalStatements && i == trips.size() - 1;
                execute(connection, trips.get(i));
            }
            if (!severalStatements) {
                commitSent = true;
                connection.commit();
            }
            lease.markCommitted();
            committed = true;
            if (flushStatement != null) {
                execute(connection, Sql.of(flushStatement));
            }
            return true;
        } catch (SQLException e) {
            if (!committed && dialect.isRejection(e)) {
                return false;
            }
            if (commitSent) {
                throw new UnknownOutcomeException(
                        "The commit may or may not have been applied (" + e.getMessage()
                                + "). Read the data before you repeat it.",
                        e);
            }
            throw new StoreException("Nothing was committed to table " + table + ": " + e.getMessage(), e);
        }
    }

    private static void execute(Connection connection, Sql sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            sql.bind(statement);
            statement.execute();
        }
    }

    @Override
    public void close() {
        closePool.run();
    }
}
