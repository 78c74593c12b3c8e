package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.spi.Batch;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The commit of a holder that has passed its locks on. */
final class PendingCommit {
    /** What the pipeline tells its thread. */
    enum Signal {
        LEAD,
        ACCEPTED,
        REJECTED
    }

    final Batch batch;

    /** The head row of each locked entity, as the commit leaves it. */
    final Map<Key, byte[]> heads;

    final CompletableFuture<Signal> signal = new CompletableFuture<>();

    /** Whether it has committed in the end, which after a rejection takes further attempts. */
    final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

    volatile boolean rejected;

    PendingCommit(Batch batch, Map<Key, byte[]> heads) {
        this.batch = batch;
        this.heads = heads;
    }
}
