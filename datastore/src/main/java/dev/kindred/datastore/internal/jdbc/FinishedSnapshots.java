package dev.kindred.datastore.internal.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.HikariPoolMXBean;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Holds on to the connections of snapshots that have just ended. The next user sends their {@code ROLLBACK} with its own
 * statements, which spares a round trip. Those that nobody takes are rolled back and go back to the pool.
 */
final class FinishedSnapshots implements AutoCloseable {
    private static final long SWEEP_MILLIS = 25;

    private final HikariDataSource source;
    private final boolean shared;
    private final Deque<Lease> waiting = new ConcurrentLinkedDeque<>();
    private final AtomicBoolean sweepIsDue = new AtomicBoolean();
    private final ScheduledThreadPoolExecutor sweeper = new ScheduledThreadPoolExecutor(1, FinishedSnapshots::daemon);

    /** @param shared whether others use the pool too, who must not have to wait for a connection that is held here */
    FinishedSnapshots(HikariDataSource source, boolean shared) {
        this.source = source;
        this.shared = shared;
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "kindred-rollback");
        thread.setDaemon(true);
        return thread;
    }

    void add(Lease lease) {
        HikariPoolMXBean pool = source.getHikariPoolMXBean();
        // One in steady use goes back too, for the pool to retire or probe it, and not to take it for a leak.
        if (!lease.isYoung() || pool.getThreadsAwaitingConnection() > 0 || (shared && pool.getIdleConnections() == 0)) {
            lease.close();
            return;
        }
        // The connection will come back by itself, so it no longer counts as held.
        lease.passTo(() -> {});
        waiting.addFirst(lease);
        if (!sweepIsDue.get() && sweepIsDue.compareAndSet(false, true)) {
            try {
                Future<?> unused = sweeper.schedule(this::sweep, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException closed) {
                sweep();
            }
        }
    }

    /** The connection that was used last, or null. */
    @Nullable
    Lease poll() {
        Lease lease = waiting.pollFirst();
        if (lease != null && (!lease.isFresh() || source.isClosed())) {
            lease.close();
            return null;
        }
        return lease;
    }

    private void sweep() {
        sweepIsDue.set(false);
        for (int count = waiting.size(); count > 0; count--) {
            Lease lease = waiting.pollLast();
            if (lease != null) {
                lease.close();
            }
        }
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        sweep();
    }
}
