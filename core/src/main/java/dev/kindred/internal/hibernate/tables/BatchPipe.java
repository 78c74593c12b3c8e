package dev.kindred.internal.hibernate.tables;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.PropertyContainer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects items into batches of bounded size, and has other threads take each while the next is collected. */
final class BatchPipe<T> implements AutoCloseable {
    /** Small enough for a journal's record, with all index entries. */
    static final long BATCH_BYTES = Math.min(1 << 20, Limits.TRANSACTION_BYTES / 32);

    private static final int BYTES_PER_VALUE = 100;
    private final Consumer<List<T>> taker;
    private final int takers;
    private final ExecutorService threads;
    private final Deque<CompletableFuture<Void>> underWay = new ArrayDeque<>();
    private List<T> batch = new ArrayList<>();
    private long bytes;

    /** @param takers how many batches may be taken at once; 1 keeps their order */
    BatchPipe(int takers, Consumer<List<T>> taker) {
        this.takers = takers;
        this.threads = Executors.newFixedThreadPool(takers, work -> new Thread(work, "kindred-import"));
        this.taker = taker;
    }

    /** About the memory that a stored value takes in a commit. */
    static long weightOf(@Nullable Object value) {
        long weight = BYTES_PER_VALUE;
        if (value instanceof String text) {
            return weight + text.length();
        }
        if (value instanceof Bytes blob) {
            return weight + blob.length();
        }
        if (value instanceof PropertyContainer container) {
            return weightOf(container.properties().values());
        }
        if (value instanceof Collection<?> parts) {
            for (Object part : parts) {
                weight += weightOf(part);
            }
        }
        return weight;
    }

    /** Says whether that has completed a batch. */
    boolean add(T item, long weight) {
        batch.add(item);
        bytes += weight;
        boolean full = bytes >= BATCH_BYTES;
        if (full) {
            send();
        }
        return full;
    }

    private void awaitAllBut(int batches) {
        while (underWay.size() > batches) {
            resultOf(underWay.remove());
        }
    }

    private void send() {
        awaitAllBut(takers - 1);
        List<T> full = batch;
        batch = new ArrayList<>();
        bytes = 0;
        if (!full.isEmpty()) {
            underWay.add(CompletableFuture.runAsync(() -> taker.accept(full), threads));
        }
    }

    /** Returns once all items are taken. */
    void finish() {
        send();
        awaitAllBut(0);
    }

    static <R> R resultOf(CompletableFuture<R> work) {
        try {
            return work.join();
        } catch (java.util.concurrent.CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public void close() {
        underWay.forEach(taken -> taken.handle((done, failure) -> true).join());
        threads.shutdown();
    }
}
