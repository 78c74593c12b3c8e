package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Deadline;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A statement of H2's, each execution of which runs in a transaction of the connection's host. */
final class GuardedStatement extends JdbcGuard<Statement> {
    private final GuardedConnection connection;
    private final boolean closesConnection;
    private final StatementBatch batch;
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
        this.batch = new StatementBatch(statement);
        this.prepared = prepared;
        this.closesConnection = closesConnection;
    }

    @Override
    protected @Nullable Object call(Method method, Object[] arguments) throws SQLException {
        switch (method.getName()) {
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" -> {
                return execute(
                        prepared != null ? prepared : connection.check(arguments),
                        () -> requireNonNull(forward(method, arguments)));
            }
            case "addBatch" -> batch.add(prepared != null ? prepared : connection.check(arguments));
            case "clearParameters" -> {
                batch.clearParameters();
                return forward(method, arguments);
            }
            case "clearBatch" -> batch.clear();
            case "executeBatch" -> {
                return LongStream.of(batch.run(this::execute))
                        .mapToInt(count -> (int) count)
                        .toArray();
            }
            case "executeLargeBatch" -> {
                return batch.run(this::execute);
            }
            case "getConnection" -> {
                return connection.proxy();
            }
            case "getQueryTimeout" -> {
                return timeoutSeconds;
            }
            // A result is whole before its first row is read, and H2 would refuse a size above the most rows.
            case "setFetchSize" -> {}
            case "setQueryTimeout" -> timeoutSeconds = (Integer) arguments[0];
            case "close" -> {
                if (closesConnection) {
                    connection.close();
                } else {
                    connection.close(target);
                }
            }
            default -> {
                if (method.getDeclaringClass() == PreparedStatement.class
                        && method.getName().startsWith("set")) {
                    if (prepared != null && !prepared.writes()) {
                        // Only changes are batched.
                        return forward(method, arguments);
                    }
                    batch.set((Integer) arguments[0], StatementBatch.repeatable(arguments, () -> {
                        forward(method, arguments);
                        return true;
                    }));
                    return null;
                }
                return forward(method, arguments);
            }
        }
        return null;
    }

    private Object execute(CheckedStatement checked, UncheckedSqlException.SqlCall<Object> call) throws SQLException {
        if (timeoutSeconds <= 0) {
            return connection.execute(checked, call);
        }
        return UncheckedSqlException.unwrapping(() -> Deadline.after(Duration.ofSeconds(timeoutSeconds))
                .call(() -> UncheckedSqlException.wrapping(() -> connection.execute(checked, call))));
    }
}
