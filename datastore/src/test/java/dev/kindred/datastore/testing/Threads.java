package dev.kindred.datastore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs work in several threads at once. */
public final class Threads {
    private Threads() {}

    /** Waits for something that another thread or process brings about. */
    public static void await(BooleanSupplier condition) {
        for (long start = System.nanoTime(); !condition.getAsBoolean(); LockSupport.parkNanos(1_000_000)) {
            assertThat(System.nanoTime() - start).as("the wait").isLessThan(TimeUnit.MINUTES.toNanos(2));
        }
    }

    /** Bounds work that would take far longer if it grew with the square, by a measure that a busy machine leaves alone. */
    public static void assertProcessorTimeBelow(Duration bound, Runnable work) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadCpuTime();
        work.run();
        assertThat(Duration.ofNanos(threads.getCurrentThreadCpuTime() - before)).isLessThan(bound);
    }

    /** Waits for all of them, and throws the first failure. */
    public static void run(int count, Runnable work) {
        ExecutorService pool = Executors.newFixedThreadPool(count);
        try {
            CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(work, pool))
                            .limit(count)
                            .toArray(CompletableFuture<?>[]::new))
                    .orTimeout(10, TimeUnit.MINUTES)
                    .join();
        } finally {
            pool.shutdownNow();
        }
    }
}
