package dev.kindred.datastore.internal.reporting;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.internal.sql.JdbcGuard;
import dev.kindred.datastore.internal.sql.SqlEngine;
import dev.kindred.datastore.internal.sql.SqlHost;
import dev.kindred.datastore.internal.sql.SqlMode;
import dev.kindred.datastore.internal.table.EntityTable;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection that only reads, with an engine of its own for the tables that the catalog has when it is opened. */
public final class ReportingConnection extends JdbcGuard<Connection> {
    private final List<EntityTable> tables;
    private final String url;
    private final Runnable release;
    private boolean autoCommit = true;

    private ReportingConnection(Connection connection, List<EntityTable> tables, String url, Runnable release) {
        super(Connection.class, connection);
        this.tables = tables;
        this.url = url;
        this.release = release;
    }

    public static Connection open(Datastore datastore, String namespace, @Nullable String mode) throws SQLException {
        return open(datastore, namespace, mode, "", () -> {});
    }

    /** @param mode the value of {@code kindred.sql_mode}; null for that of the database which the store lies in
     * @param url what its metadata gives as that
     * @param closed runs when the connection closes, or fails to open
     */
    public static Connection open(
            Datastore datastore, String namespace, @Nullable String mode, String url, Runnable closed)
            throws SQLException {
        Runnable release = closed;
        try {
            List<EntityTable> tables = CatalogTables.of(datastore);
            SqlEngine engine = SqlEngine.open(tables, mode == null ? SqlMode.of(datastore) : SqlMode.named(mode));
            release = () -> {
                try (engine) {
                    closed.run();
                }
            };
            return new ReportingConnection(engine.connect(SqlHost.reading(datastore, namespace)), tables, url, release)
                    .proxy();
        } catch (SQLException | RuntimeException e) {
            release.run();
            throw e;
        }
    }

    @Override
    protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
        if (target.isClosed()) {
            return forward(method, arguments);
        }
        switch (method.getName()) {
            case "close", "abort" -> {
                try {
                    target.close();
                } finally {
                    release.run();
                }
            }
            case "isReadOnly" -> {
                return true;
            }
            // Tools set these as a matter of course. Each statement reads a snapshot of its own all the same.
            case "setAutoCommit" -> autoCommit = (Boolean) arguments[0];
            case "getAutoCommit" -> {
                return autoCommit;
            }
            case "getMetaData" -> {
                return new ReportingMetaData(target.getMetaData(), proxy(), url, new TableKeys(tables, target)).proxy();
            }
            default -> {
                Object result = forward(method, arguments);
                return result instanceof Statement statement
                        ? new OwnStatement(method.getReturnType().asSubclass(Statement.class), statement, proxy())
                                .proxy()
                        : result;
            }
        }
        return null;
    }

    /** Whoever closes a statement's connection has to close the engine too. */
    private static final class OwnStatement extends JdbcGuard<Statement> {
        private final Connection connection;

        OwnStatement(Class<? extends Statement> type, Statement statement, Connection connection) {
            super(type, statement);
            this.connection = connection;
        }

        @Override
        protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
            return method.getName().equals("getConnection") ? connection : forward(method, arguments);
        }
    }
}
