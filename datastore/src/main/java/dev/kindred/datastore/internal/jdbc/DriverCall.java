package dev.kindred.datastore.internal.jdbc;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A call into a driver that runs in another thread. JDBC has no timeout that covers getting a connection, a blocked
 * write and a driver's own reconnecting, but a caller can always stop waiting. No interrupt reaches the driver either.
 */
final class DriverCall {
    private static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "kindred-jdbc");
        thread.setDaemon(true);
        return thread;
    });

    interface Work {
        void run() throws SQLException;
    }

    private final CompletableFuture<Void> outcome = new CompletableFuture<>();

    private DriverCall() {}

    static DriverCall start(Work work) {
        DriverCall call = new DriverCall();
        THREADS.execute(() -> {
            try {
                work.run();
                call.outcome.complete(null);
            } catch (SQLException | RuntimeException | Error e) {
                call.outcome.completeExceptionally(e);
            }
        });
        return call;
    }

    /** Waits for the end, however it turns out. An interrupt is kept for later. */
    boolean endsWithin(long nanos) {
        boolean interrupted = false;
        long start = System.nanoTime();
        try {
            while (true) {
                try {
                    outcome.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
                    return true;
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    return true;
                } catch (TimeoutException e) {
                    return false;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Throws what the call, which has ended, threw. */
    void rethrow() throws SQLException {
        Throwable failure = outcome.handle((unused, thrown) -> thrown).join();
        if (failure instanceof SQLException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        } else if (failure instanceof Error e) {
            throw e;
        }
    }

    /** The caller has stopped waiting. The call, if there was one, goes on. */
    static final class TimedOut extends SQLTimeoutException {
        private static final long serialVersionUID = 1;

        TimedOut() {
            super("The database did not answer in time.");
        }
    }
}
