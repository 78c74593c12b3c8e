package dev.kindred.datastore.internal.tasks;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The only maker of background threads. They are daemons, start when there is work and end when there is none.
 *
 * <p>Its owner closes it before anything that the work uses. No work starts after that, and {@link #close} waits for
 * what is under way, which is never interrupted. So long work comes in the steps of a {@link Job}, or asks
 * {@link #isClosed} now and then.
 */
public final class Scheduler implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Scheduler.class.getName());
    private static final int THREADS = 4;
    private static final int IDLE_SECONDS = 10;
    private static final int CLOSE_SECONDS = 30;
    private static final Duration RETRY = Duration.ofSeconds(10);

    private final ScheduledThreadPoolExecutor threads;

    /** @param name ends the names of its threads */
    public Scheduler(String name) {
        threads = new ScheduledThreadPoolExecutor(
                THREADS,
                work -> {
                    Thread thread = new Thread(work, "kindred-" + name);
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        threads.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        threads.allowCoreThreadTimeOut(true);
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    /** Runs work once, unless the scheduler is closed by then. Cancelling the result takes it back. */
    public Future<?> after(Duration delay, Runnable work) {
        return threads.schedule(
                () -> {
                    try {
                        if (!isClosed()) {
                            work.run();
                        }
                    } catch (RuntimeException | Error e) {
                        LOG.log(System.Logger.Level.WARNING, "Work in the background has failed", e);
                    }
                },
                delay.toNanos(),
                TimeUnit.NANOSECONDS);
    }

    /** Runs work once, as soon as a thread is free. */
    public void soon(Runnable work) {
        Future<?> unused = after(Duration.ZERO, work);
    }

    /**
     * Work that sleeps until it is woken, and then runs a step at a time.
     *
     * @param delay between waking and the first step
     * @param failure what is logged if a step fails, which is then tried again after ten seconds
     * @param step gives the pause before the next step, or null if there is no more to do
     */
    public Job job(Duration delay, String failure, Supplier<@Nullable Duration> step) {
        return new Job(delay, failure, step);
    }

    /** No two steps of one job run at once, and a step begins after each call of {@link #wake}. */
    public final class Job {
        private final Duration delay;
        private final String failure;
        private final Supplier<@Nullable Duration> step;
        private volatile boolean woken;
        private boolean scheduled;

        private Job(Duration delay, String failure, Supplier<@Nullable Duration> step) {
            this.delay = delay;
            this.failure = failure;
            this.step = step;
        }

        /** Takes no lock if the job has been woken since its last step began. */
        public void wake() {
            if (!woken) {
                synchronized (this) {
                    woken = true;
                    if (!scheduled) {
                        schedule(null);
                    }
                }
            }
        }

        private synchronized void schedule(@Nullable Duration pause) {
            scheduled = pause != null || woken;
            if (scheduled) {
                Future<?> unused = after(pause != null ? pause : delay, this::run);
            }
        }

        private void run() {
            woken = false;
            Duration pause = RETRY;
            try {
                pause = step.get();
            } catch (RuntimeException e) {
                LOG.log(isClosed() ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING, failure, e);
            } finally {
                schedule(pause);
            }
        }
    }

    public boolean isClosed() {
        return threads.isShutdown();
    }

    /** Waits for the work under way, but not for ever, as that may hang on a server. */
    @Override
    public void close() {
        threads.shutdown();
        boolean interrupted = Thread.interrupted();
        try {
            boolean unused = threads.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
