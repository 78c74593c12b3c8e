package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.LockRequest;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A statement of H2's, each execution of which runs in a transaction of the connection's host. */
final class GuardedStatement extends JdbcGuard<Statement> {
    private final GuardedConnection connection;
    private final boolean closesConnection;
    private final @Nullable CheckedStatement prepared;
    /** H2 would keep this in its session, for the next user too. */
    private int timeoutSeconds;

    GuardedStatement(
            Class<? extends Statement> type,
            Statement statement,
            GuardedConnection connection,
            @Nullable CheckedStatement prepared,
            boolean closesConnection) {
        super(type, statement);
        this.connection = connection;
        this.prepared = prepared;
        this.closesConnection = closesConnection;
    }

    @Override
    protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
        switch (method.getName()) {
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" -> {
                CheckedStatement checked = prepared != null ? prepared : connection.check(arguments);
                return execute(checked.writes(), checked.lock(), method, arguments);
            }
            case "executeBatch", "executeLargeBatch" -> {
                // H2 runs a batch only once, so it cannot be tried for its locks. The commit checks its rows.
                return execute(true, null, method, arguments);
            }
            case "addBatch" -> {
                if (prepared == null) {
                    connection.check(arguments);
                }
                return forward(method, arguments);
            }
            case "getConnection" -> {
                return connection.proxy;
            }
            case "getQueryTimeout" -> {
                return timeoutSeconds;
            }
            case "setQueryTimeout" -> timeoutSeconds = (Integer) arguments[0];
            case "close" -> {
                if (closesConnection) {
                    connection.close();
                } else {
                    connection.close(target);
                }
            }
            default -> {
                return forward(method, arguments);
            }
        }
        return null;
    }

    private Object execute(boolean writing, @Nullable LockRequest lock, Method method, Object[] arguments)
            throws SQLException {
        UncheckedSqlException.SqlCall<Object> call = () -> requireNonNull(forward(method, arguments));
        if (timeoutSeconds <= 0) {
            return connection.execute(writing, lock, call);
        }
        return UncheckedSqlException.unwrapping(() -> Deadline.after(Duration.ofSeconds(timeoutSeconds))
                .call(() -> UncheckedSqlException.wrapping(() -> connection.execute(writing, lock, call))));
    }
}
