package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** A borrowed connection. Closing it rolls back what was not committed, and undoes our settings. */
final class Lease implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Lease.class.getName());

    private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Leaves the isolation level to the statements. */
    static final int ANY_ISOLATION = Connection.TRANSACTION_NONE;

    private final Connection connection;
    private final Dialect dialect;
    private final boolean ownPool;
    private final long taken = System.nanoTime();
    private Runnable afterReturn;
    private int formerIsolation = ANY_ISOLATION;
    private boolean formerAutoCommit;
    private boolean autoCommit;
    private boolean used;
    private boolean working;
    private long lastAnswer;
    private boolean committed;

    /**
     * What a new transaction finds on the connection.
     *
     * @param inSnapshot whether a finished snapshot has yet to be rolled back
     */
    record State(boolean ownPool, boolean inSnapshot, boolean autoCommit) {}

    private Lease(Connection connection, Dialect dialect, boolean ownPool, Runnable afterReturn) {
        this.connection = connection;
        this.dialect = dialect;
        this.ownPool = ownPool;
        this.afterReturn = afterReturn;
    }

    /** {@code afterReturn} runs once the connection is back, or has turned out not to be had. */
    static Lease take(DataSource source, boolean ownPool, Dialect dialect, int isolation, Runnable afterReturn) {
        Lease lease = null;
        boolean ready = false;
        try {
            lease = new Lease(source.getConnection(), dialect, ownPool, afterReturn);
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
        autoCommit = connection.getAutoCommit();
        // On MySQL, switching it off and on again would take two round trips.
        if (autoCommit && dialect != Dialect.MYSQL) {
            formerAutoCommit = true;
            connection.setAutoCommit(false);
            autoCommit = false;
        }
    }

    Connection connection() {
        return connection;
    }

    State state() {
        return new State(ownPool, used, autoCommit);
    }

    void run(List<Sql> trips, Sql.RowReader reader) throws SQLException {
        used = true;
        working = false;
        for (Sql trip : trips) {
            trip.run(connection, reader);
        }
        working = true;
        lastAnswer = System.nanoTime();
    }

    /** Whether the connection has just been seen to work. */
    boolean isFresh() {
        return working && System.nanoTime() - lastAnswer < FRESH_NANOS;
    }

    /** Whether the connection works, and has been out of its pool for a moment only. */
    boolean isYoung() {
        return working && System.nanoTime() - taken < FRESH_NANOS;
    }

    /** Counts as returned for the former holder. */
    Lease passTo(Runnable nextAfterReturn) {
        Runnable former = afterReturn;
        afterReturn = nextAfterReturn;
        former.run();
        return this;
    }

    void markCommitted() {
        committed = true;
    }

    @Override
    public void close() {
        try (connection) {
            // After an error, MySQL's driver may believe that no transaction is open, and skip rollback().
            if (!committed) {
                dialect.end("ROLLBACK").run(connection, row -> {});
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
