package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries an {@link SQLException} through code that takes only unchecked ones. */
public final class UncheckedSqlException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Work that uses JDBC. */
    public interface SqlCall<T extends @Nullable Object> {
        T call() throws SQLException;
    }

    private UncheckedSqlException(SQLException cause) {
        super(cause.getMessage(), cause, false, false);
    }

    public static <T extends @Nullable Object> T wrapping(SqlCall<T> work) {
        try {
            return work.call();
        } catch (SQLException e) {
            throw new UncheckedSqlException(e);
        }
    }

    public static <T extends @Nullable Object> T unwrapping(Supplier<T> work) throws SQLException {
        try {
            return work.get();
        } catch (UncheckedSqlException e) {
            throw (SQLException) requireNonNull(e.getCause());
        }
    }
}
