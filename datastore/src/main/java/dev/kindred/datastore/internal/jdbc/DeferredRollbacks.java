package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import dev.kindred.datastore.internal.tasks.Scheduler;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * Holds on to the connections of snapshots that have just ended. The next user sends their {@code ROLLBACK} with its own
 * statements, which spares a round trip. Those that nobody takes are rolled back and go back to the pool.
 */
final class DeferredRollbacks implements AutoCloseable {
    private static final Duration SWEEP_DELAY = Duration.ofMillis(25);

    private final HikariDataSource source;
    private final boolean shared;
    private final Deque<BorrowedConnection> waiting = new ConcurrentLinkedDeque<>();
    private final Scheduler scheduler = new Scheduler("rollback");
    private final Scheduler.Job sweeper = scheduler.job(SWEEP_DELAY, "Snapshots could not be ended", () -> {
        sweep();
        return null;
    });

    /** @param shared whether others use the pool too, who must not have to wait for a connection that is held here */
    DeferredRollbacks(HikariDataSource source, boolean shared) {
        this.source = source;
        this.shared = shared;
    }

    void add(BorrowedConnection connection) {
        HikariPoolMXBean pool = source.getHikariPoolMXBean();
        // One in steady use goes back too, for the pool to retire or probe it, and not to take it for a leak.
        if (!connection.isYoung()
                || pool.getThreadsAwaitingConnection() > 0
                || (shared && pool.getIdleConnections() == 0)) {
            connection.close();
            return;
        }
        // The connection will come back by itself, so it does not count as held.
        connection.passTo(() -> {});
        waiting.addFirst(connection);
        sweeper.wake();
        if (scheduler.isClosed()) {
            sweep();
        }
    }

    /** The connection that was used last, or null. */
    @Nullable
    BorrowedConnection poll() {
        BorrowedConnection connection = waiting.pollFirst();
        if (connection != null && (!connection.isFresh() || source.isClosed())) {
            connection.close();
            return null;
        }
        return connection;
    }

    private void sweep() {
        for (int count = waiting.size(); count > 0; count--) {
            BorrowedConnection connection = waiting.pollLast();
            if (connection != null) {
                connection.close();
            }
        }
    }

    @Override
    public void close() {
        scheduler.close();
        sweep();
    }
}
