package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.BulkWriter;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.index.SortingStore;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.spi.Store;
import org.jspecify.annotations.Nullable;

/** Writes verbatim, and to an embedded store through a {@link SortingStore}. */
final class EngineBulkWriter implements BulkWriter, Policy {
    private final Engine engine;
    private final @Nullable SortingStore sorting;

    EngineBulkWriter(Engine engine) {
        this.engine = engine;
        Store store = engine.context.catalogs.store();
        this.sorting = store.isShared() ? null : new SortingStore(SortingStore.finish(store));
    }

    @Override
    public Transaction begin() {
        return engine.transactions.begin(this);
    }

    @Override
    public boolean isVerbatim() {
        return true;
    }

    @Override
    public boolean seesExpired() {
        return true;
    }

    @Override
    public @Nullable Store commitsTo() {
        return sorting;
    }

    @Override
    public void close() {
        if (sorting != null) {
            sorting.mergeRuns();
            engine.context.cache.evictAll();
        }
    }
}
