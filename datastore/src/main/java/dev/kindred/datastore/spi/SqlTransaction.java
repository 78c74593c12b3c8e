package dev.kindred.datastore.spi;

import dev.kindred.datastore.StoreException;
import java.sql.Connection;

/** A database transaction that holds the application's own SQL. It commits with a batch that {@linkplain Batch#joining joins} it, or else by itself. A batch that is rejected leaves it open. For one thread at a time. */
public interface SqlTransaction extends AutoCloseable {
    /** The database has rolled the whole transaction back, to let another one go on. */
    final class RolledBack extends StoreException {
        private static final long serialVersionUID = 1;

        public RolledBack(Throwable cause) {
            super("The database rolled the transaction back, and nothing was committed: " + cause.getMessage(), cause);
        }
    }
    /** What the application works on. It cannot end the transaction. */
    Connection connection();
    /** Makes it read-only, before its first statement. */
    void refuseWrites();

    /** Marks the end of the application's SQL, before a batch joins it. */
    void prepare();
    /** Commits, unless a batch has ended the transaction. */
    void commit();
    /** Rolls back what was not committed, and gives the connection back. */
    @Override
    void close();
}
