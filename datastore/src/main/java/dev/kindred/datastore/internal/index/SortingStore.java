package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A store with one owner, who only loads entities into it. Their index entries arrive in no order, and each would have a
 * page rewritten. So a commit stores them together as a {@link SortedRun}, and the runs are merged into the indexes at the end.
 * Until then queries by index miss them, so whoever opens the store after a crash must {@link #finish} that first.
 */
public final class SortingStore implements Store {
    /** A merge holds one part of each in memory. */
    private static final int MOST_RUNS =
            (int) Math.min(1 << 15, Runtime.getRuntime().maxMemory() / 8 / SortedRun.PART_BYTES);

    private static final int BATCH_BYTES = 1 << 20;

    private final Store store;
    private int runs;

    /** Takes over a store that is {@linkplain #finish finished}. */
    public SortingStore(Store store) {
        this.store = store;
    }

    /** Merges any runs that a crash has left, and returns the store. If that fails, it is closed. */
    public static Store finish(Store store) {
        try {
            merge(store);
            return store;
        } catch (RuntimeException e) {
            try (store) {
                throw e;
            }
        }
    }

    @Override
    public boolean isShared() {
        return store.isShared();
    }

    @Override
    public Snapshot snapshot() {
        return store.snapshot();
    }

    @Override
    public synchronized boolean commit(Batch batch) {
        boolean loads = isLoad(batch);
        if (!loads || runs == MOST_RUNS) {
            mergeRuns();
        }
        boolean hasRun = loads && SortedRun.pack(runs, batch);
        boolean accepted = store.commit(batch);
        if (accepted && hasRun) {
            runs++;
        }
        return accepted;
    }

    /** Brings the indexes up to date. */
    public synchronized void mergeRuns() {
        merge(store);
        runs = 0;
    }

    /** Other batches have a condition on an index, or come from work that reads one until it is empty. */
    private static boolean isLoad(Batch batch) {
        return batch.deletedRanges().isEmpty()
                && batch.emptyAfterwards().isEmpty()
                && (batch.writes().entrySet().stream()
                                .anyMatch(
                                        write -> write.getValue() != null && Layout.isIn(Layout.ENTITY, write.getKey()))
                        || !batch.writes().containsValue(null));
    }

    /** The runs go last, and merging them again gives the same, so this may stop anywhere. */
    private static void merge(Store store) {
        Queue<SortedRun> waiting = new PriorityQueue<>();
        for (SortedRun run = new SortedRun(store, 0); run.advance(); run = new SortedRun(store, waiting.size())) {
            waiting.add(run);
        }
        if (waiting.isEmpty()) {
            return;
        }
        // One batch is stored while the next is merged.
        ExecutorService writer = Executors.newSingleThreadExecutor(work -> new Thread(work, "kindred-merge"));
        CompletableFuture<Void> stored = CompletableFuture.completedFuture(null);
        try {
            Batch sorted = new Batch();
            for (SortedRun least = waiting.poll(); least != null; least = waiting.poll()) {
                least.writeTo(sorted);
                if (least.advance()) {
                    waiting.add(least);
                }
                if (sorted.size() > BATCH_BYTES) {
                    Batch full = sorted;
                    stored.join();
                    stored = CompletableFuture.runAsync(() -> commitPlain(store, full), writer);
                    sorted = new Batch();
                }
            }
            stored.join();
            commitPlain(store, sorted.deleteRange(Range.prefixed(Layout.runs())));
        } catch (java.util.concurrent.CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        } finally {
            stored.handle((done, failure) -> true).join();
            writer.shutdown();
        }
    }

    private static void commitPlain(Store store, Batch batch) {
        if (!store.commit(batch)) {
            throw new IllegalStateException("A batch without conditions was rejected.");
        }
    }

    @Override
    public synchronized void close() {
        try (store) {
            if (runs > 0) {
                runs = 0;
                merge(store);
            }
        } catch (DatastoreException e) {
            throw new StoreException(
                    e.getMessage()
                            + " The entities are stored, and their indexes are finished when the store is next opened.",
                    e);
        }
    }
}
