package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;

/** A borrowed session of H2's. It checks each statement, and leaves transactions to the host. */
final class GuardedConnection extends JdbcGuard<Connection> {
    private final SqlEngine engine;
    private final JdbcConnection connection;
    final SessionLocal session;
    private final SqlHost host;
    private final List<Statement> open = new ArrayList<>(1);
    private boolean reusable = true;
    private boolean readOnly;
    private boolean closed;

    GuardedConnection(SqlEngine engine, JdbcConnection connection, SqlHost host) {
        super(Connection.class, connection);
        this.engine = engine;
        this.connection = connection;
        this.session = (SessionLocal) connection.getSession();
        this.host = host;
    }

    @Override
    protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
        String name = method.getName();
        if (name.equals("isClosed") || name.equals("isValid")) {
            return name.equals("isClosed") == closed;
        }
        if (name.equals("close") || name.equals("abort")) {
            close();
            return null;
        }
        if (closed) {
            throw new SQLException("The connection is closed.", "08003");
        }
        if (name.endsWith("Savepoint") || (name.equals("rollback") && arguments.length > 0)) {
            throw SqlErrors.unsupported(
                            "Kindred's transactions have no savepoints. Use a transaction of its own for what may fail.")
                    .getSQLException();
        }
        switch (name) {
            case "createStatement" -> {
                return guard(method, arguments, null);
            }
            case "prepareStatement", "prepareCall" -> {
                return guard(method, arguments, check(arguments));
            }
            case "getAutoCommit" -> {
                return host.isAutoCommit();
            }
            case "isReadOnly" -> {
                return readOnly;
            }
            case "getTransactionIsolation" -> {
                return Connection.TRANSACTION_REPEATABLE_READ;
            }
            case "setAutoCommit" -> host.setAutoCommit((Boolean) arguments[0]);
            case "commit" -> host.commit();
            case "rollback" -> host.rollback();
            case "setReadOnly" -> readOnly = (Boolean) arguments[0];
            case "setTransactionIsolation" -> {
                if (arguments[0].equals(Connection.TRANSACTION_SERIALIZABLE)) {
                    throw SqlErrors.unsupported(
                                    "A connection cannot choose its isolation. Choose it for the entity manager's transaction.")
                            .getSQLException();
                }
            }
            default -> {
                reusable &= !name.startsWith("set");
                return forward(method, arguments);
            }
        }
        return null;
    }

    private Statement guard(Method method, Object[] arguments, @Nullable CheckedStatement prepared)
            throws SQLException {
        try {
            return guard(
                    method.getReturnType().asSubclass(Statement.class),
                    (Statement) requireNonNull(forward(method, arguments)),
                    prepared,
                    false);
        } finally {
            EngineTable.forgetPlans();
        }
    }

    private Statement guard(
            Class<? extends Statement> type, Statement statement, @Nullable CheckedStatement prepared, boolean alone) {
        open.add(statement);
        return new GuardedStatement(type, statement, this, prepared, alone).proxy();
    }

    PreparedStatement prepareAlone(String sql, int resultSetType) throws SQLException {
        try {
            CheckedStatement checked = engine.check(session, sql);
            return (PreparedStatement) guard(
                    PreparedStatement.class,
                    connection.prepareStatement(checked.sql(), resultSetType, ResultSet.CONCUR_READ_ONLY),
                    checked,
                    true);
        } catch (SQLException | RuntimeException e) {
            close();
            throw e;
        } finally {
            EngineTable.forgetPlans();
        }
    }

    /** Checks the text that is a call's first argument, and puts H2's spelling in its place. */
    CheckedStatement check(Object[] arguments) throws SQLException {
        CheckedStatement checked = engine.check(session, (String) arguments[0]);
        arguments[0] = checked.sql();
        return checked;
    }

    <T extends @Nullable Object> T execute(CheckedStatement checked, UncheckedSqlException.SqlCall<T> statement)
            throws SQLException {
        if (checked.writes() && readOnly) {
            throw SqlErrors.readOnly().getSQLException();
        }
        return host.run(checked, context -> {
            Execution execution = new Execution(session, context);
            try {
                return execution.run(statement);
            } finally {
                reusable &= !execution.wasLarge();
            }
        });
    }

    void close(Statement statement) throws SQLException {
        if (open.remove(statement)) {
            statement.close();
        }
    }

    void close() throws SQLException {
        if (!closed) {
            closed = true;
            try {
                while (!open.isEmpty()) {
                    close(open.get(0));
                }
            } finally {
                engine.giveBack(connection, reusable);
                host.close();
            }
        }
    }
}
