package dev.kindred.datastore.testing;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs work in several threads at once. */
public final class Threads {
    private Threads() {}

    /** Waits for all of them, and throws the first failure. */
    public static void run(int count, Runnable work) {
        ExecutorService pool = Executors.newFixedThreadPool(count);
        try {
            CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(work, pool))
                            .limit(count)
                            .toArray(CompletableFuture<?>[]::new))
                    .orTimeout(2, TimeUnit.MINUTES)
                    .join();
        } finally {
            pool.shutdownNow();
        }
    }
}
