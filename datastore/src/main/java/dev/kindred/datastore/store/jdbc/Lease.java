package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import javax.sql.DataSource;

/** A borrowed connection with auto-commit off. Closing it rolls back what was not committed, and undoes our settings. */
final class Lease implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Lease.class.getName());

    /** Leaves the isolation level to the statements. */
    static final int ANY_ISOLATION = Connection.TRANSACTION_NONE;

    private final Connection connection;
    private Runnable afterReturn;
    private int formerIsolation = ANY_ISOLATION;
    private boolean formerAutoCommit;
    private boolean committed;

    private Lease(Connection connection, Runnable afterReturn) {
        this.connection = connection;
        this.afterReturn = afterReturn;
    }

    /** {@code afterReturn} runs once the connection is back, or has turned out not to be had. */
    static Lease take(DataSource source, int isolation, Runnable afterReturn) {
        Lease lease = null;
        boolean ready = false;
        try {
            lease = new Lease(source.getConnection(), afterReturn);
            lease.prepare(isolation);
            ready = true;
            return lease;
        } catch (SQLException e) {
            throw new StoreException("Cannot get a connection to the database: " + e.getMessage(), e);
        } finally {
            if (lease == null) {
                afterReturn.run();
            } else if (!ready) {
                lease.close();
            }
        }
    }

    private void prepare(int isolation) throws SQLException {
        if (isolation != ANY_ISOLATION && connection.getTransactionIsolation() != isolation) {
            formerIsolation = connection.getTransactionIsolation();
            connection.setTransactionIsolation(isolation);
        }
        if (connection.getAutoCommit()) {
            formerAutoCommit = true;
            connection.setAutoCommit(false);
        }
    }

    Connection connection() {
        return connection;
    }

    /** Closes on another thread. The connection will come back by itself, so it no longer counts as held. */
    void closeOn(Executor executor) {
        afterReturn.run();
        afterReturn = () -> {};
        executor.execute(this::close);
    }

    void markCommitted() {
        committed = true;
    }

    @Override
    public void close() {
        try (connection) {
            // After an error, MySQL's driver may believe that no transaction is open, and skip rollback().
            if (!committed) {
                Sql.of("ROLLBACK").run(connection, row -> {});
            }
            if (formerAutoCommit) {
                connection.setAutoCommit(true);
            }
            if (formerIsolation != ANY_ISOLATION) {
                connection.setTransactionIsolation(formerIsolation);
            }
        } catch (SQLException e) {
            LOG.log(System.Logger.Level.DEBUG, "A broken connection was given back", e);
        } finally {
            afterReturn.run();
        }
    }
}
