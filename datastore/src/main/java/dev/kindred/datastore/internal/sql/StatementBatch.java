package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.internal.sql.UncheckedSqlException.SqlCall;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The batch of one JDBC statement. H2 forgets its own once it has run, but here it may have to run again, for its locks or after a conflict. */
final class StatementBatch {
    private final Statement target;
    /** The calls that set the parameters as they are now, by position. */
    private final Map<Integer, SqlCall<?>> parameters = new HashMap<>();

    private final List<BatchEntry> entries = new ArrayList<>();

    private record BatchEntry(CheckedStatement statement, List<SqlCall<?>> parameters) {}

    interface Runner {
        Object run(CheckedStatement statement, SqlCall<Object> call) throws SQLException;
    }

    StatementBatch(Statement target) {
        this.target = target;
    }

    /** @param setter it takes its value from the arguments, where a stream or a changeable value is replaced by a copy */
    @SuppressWarnings("JavaUtilDate") // JDBC's own times
    static SqlCall<?> repeatable(Object[] arguments, SqlCall<?> setter) throws SQLException {
        try {
            Supplier<Object> copy;
            if (arguments[1] instanceof InputStream stream) {
                byte[] bytes = arguments.length > 2 && arguments[2] instanceof Number length && length.intValue() >= 0
                        ? stream.readNBytes(length.intValue())
                        : stream.readAllBytes();
                copy = () -> new ByteArrayInputStream(bytes);
            } else if (arguments[1] instanceof Reader reader) {
                StringWriter text = new StringWriter();
                reader.transferTo(text);
                copy = () -> new StringReader(text.toString());
            } else {
                arguments[1] = arguments[1] instanceof byte[] bytes
                        ? bytes.clone()
                        : arguments[1] instanceof java.util.Date date ? date.clone() : arguments[1];
                return setter;
            }
            return () -> {
                arguments[1] = copy.get();
                return setter.call();
            };
        } catch (IOException e) {
            throw new SQLDataException("A parameter's stream cannot be read: " + e.getMessage(), "22000", e);
        }
    }

    void set(int position, SqlCall<?> setter) throws SQLException {
        setter.call();
        parameters.put(position, setter);
    }

    void clearParameters() {
        parameters.clear();
    }

    void add(CheckedStatement statement) {
        entries.add(new BatchEntry(statement, List.copyOf(parameters.values())));
    }

    void clear() {
        entries.clear();
    }

    /** Plain inserts run as one, which keeps their generated keys together. Each of the others takes its own locks. */
    long[] run(Runner runner) throws SQLException {
        List<BatchEntry> all = List.copyOf(entries);
        entries.clear();
        int step = all.stream().allMatch(entry -> entry.statement.writes() && entry.statement.lock() == null)
                ? all.size()
                : 1;
        long[] counts = new long[all.size()];
        for (int done = 0; done < counts.length; done += step) {
            List<BatchEntry> some = all.subList(done, done + step);
            try {
                System.arraycopy(
                        (long[]) runner.run(some.get(0).statement, () -> execute(some)), 0, counts, done, step);
            } catch (SQLException e) {
                SQLException cause =
                        e instanceof BatchUpdateException && e.getNextException() != null ? e.getNextException() : e;
                BatchUpdateException failure = new BatchUpdateException(
                        cause.getMessage(),
                        cause.getSQLState(),
                        cause.getErrorCode(),
                        Arrays.copyOf(counts, done),
                        cause);
                failure.setNextException(cause);
                throw failure;
            }
        }
        return counts;
    }

    private long[] execute(List<BatchEntry> some) throws SQLException {
        target.clearBatch();
        for (BatchEntry entry : some) {
            for (SqlCall<?> setter : entry.parameters) {
                setter.call();
            }
            if (target instanceof PreparedStatement prepared) {
                prepared.addBatch();
            } else {
                target.addBatch(entry.statement.sql());
            }
        }
        return target.executeLargeBatch();
    }
}
