package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.table.EntityReader;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Gives the statements of a connection their transactions. */
public interface SqlHost {
    /** The execution of one statement. */
    interface StatementWork<T extends @Nullable Object> {
        T run(StatementContext context) throws SQLException;
    }

    /**
     * Runs a statement in the current transaction, or else in one of its own. It may run several times, for its locks or after a conflict. */
    <T extends @Nullable Object> T run(CheckedStatement statement, StatementWork<T> work) throws SQLException;

    /** Whether each statement is its own transaction. */
    default boolean isAutoCommit() {
        return true;
    }

    /** These three hear of the connection's calls of the same names. They mean nothing to a host that only reads. */
    default void setAutoCommit(boolean autoCommit) throws SQLException {}

    default void commit() throws SQLException {}

    default void rollback() throws SQLException {}

    /** The connection has closed. */
    default void close() {}

    /** A host that only reads, from a new snapshot for each statement. */
    static SqlHost reading(Datastore datastore, String namespace) {
        return new SqlHost() {
            @Override
            public <T extends @Nullable Object> T run(CheckedStatement statement, StatementWork<T> work)
                    throws SQLException {
                if (statement.writes()) {
                    throw SqlErrors.readOnly().getSQLException();
                }
                try (Transaction snapshot = datastore.begin(Transaction.Option.SNAPSHOT)) {
                    EntityReader reader = new EntityReader(snapshot, namespace);
                    return work.run(() -> reader);
                } catch (DatastoreException | IllegalArgumentException e) {
                    throw new SQLException(e.getMessage(), "HY000", e);
                }
            }
        };
    }
}
