package dev.kindred.datastore.store.jdbc;

import dev.kindred.datastore.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/**
 * Lends connections with auto-commit off. Snapshots last as long as their callers like, so they may take only part of
 * the pool: the rest serves the brief work that a snapshot's holder may wait for, such as allocating ids.
 */
final class Connections {
    static final int POOL_SIZE = 32;
    private static final int THREADS_WITH_SNAPSHOTS = 16;
    private static final long WAIT_SECONDS = 30;
    private static final System.Logger LOG = System.getLogger(Connections.class.getName());

    private final DataSource source;
    private final Semaphore snapshotPermits = new Semaphore(THREADS_WITH_SNAPSHOTS, true);
    private final Map<Thread, Integer> snapshotsByThread = new ConcurrentHashMap<>();

    Connections(DataSource source) {
        this.source = source;
    }

    /** A borrowed connection. Closing it rolls back whatever was not committed. */
    static final class Lease implements AutoCloseable {
        private final Connection connection;
        private final Runnable afterReturn;
        private boolean committed;

        private Lease(Connection connection, Runnable afterReturn) {
            this.connection = connection;
            this.afterReturn = afterReturn;
        }

        Connection connection() {
            return connection;
        }

        void markCommitted() {
            committed = true;
        }

        @Override
        public void close() {
            try (connection;
                    Statement statement = connection.createStatement()) {
                // After an error, MySQL's driver may believe that no transaction is open, and skip rollback().
                if (!committed) {
                    statement.execute("ROLLBACK");
                }
            } catch (SQLException e) {
                LOG.log(System.Logger.Level.DEBUG, "A broken connection was given back", e);
            } finally {
                afterReturn.run();
            }
        }
    }

    Lease brief(int isolation) {
        return lease(isolation, () -> {});
    }

    /** A thread needs one permit however many snapshots it holds, since it would otherwise wait for itself. */
    Lease forSnapshot(int isolation) {
        Thread thread = Thread.currentThread();
        if (snapshotsByThread.computeIfPresent(thread, (unused, count) -> count + 1) == null) {
            awaitPermit();
            snapshotsByThread.put(thread, 1);
        }
        return lease(isolation, () -> {
            if (snapshotsByThread.computeIfPresent(thread, (unused, count) -> count == 1 ? null : count - 1) == null) {
                snapshotPermits.release();
            }
        });
    }

    private void awaitPermit() {
        try {
            if (!snapshotPermits.tryAcquire(WAIT_SECONDS, TimeUnit.SECONDS)) {
                throw new StoreException("No connection came free in " + WAIT_SECONDS
                        + " seconds. End transactions and close streams as soon as they are done.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreException("Interrupted while waiting for a connection.", e);
        }
    }

    private Lease lease(int isolation, Runnable afterReturn) {
        Lease lease = null;
        try {
            lease = new Lease(source.getConnection(), afterReturn);
            if (lease.connection().getTransactionIsolation() != isolation) {
                lease.connection().setTransactionIsolation(isolation);
            }
            lease.connection().setAutoCommit(false);
            return lease;
        } catch (SQLException e) {
            if (lease == null) {
                afterReturn.run();
            } else {
                lease.close();
            }
            throw new StoreException("Cannot get a connection to the database: " + e.getMessage(), e);
        }
    }
}
