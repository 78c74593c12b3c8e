package dev.kindred.datastore.internal.catalog;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Retry;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.journal.LazySnapshot;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A store, and the newest version of its catalog that this process has seen. That may be stale: a commit is
 * conditional on the version that it was planned by, and a {@link View} checks it where a read depends on it. Changes
 * are made by compare and set.
 */
public final class Catalogs {
    private static final int ATTEMPTS = 100;
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);

    final Prefetcher prefetcher = new Prefetcher();
    final DecodeCache decoded = new DecodeCache();
    final Object identity = new Object();
    private final Store store;
    private final AtomicReference<Catalog> latest;
    private volatile long confirmedAt = System.nanoTime();
    private volatile Runnable beforeChange = () -> {};
    private volatile Runnable afterChange = () -> {};
    private volatile Runnable listener = () -> {};

    public Catalogs(Store store) {
        this.store = store;
        try (Snapshot snapshot = store.briefSnapshot()) {
            this.latest = new AtomicReference<>(CatalogRows.read(snapshot));
        }
    }

    /** Names who hears of each newer catalog, in the thread that finds it. */
    public void onChange(Runnable action) {
        listener = action;
    }

    public Store store() {
        return store;
    }

    public Catalog latest() {
        return requireNonNull(latest.get());
    }

    /** Takes note of a catalog that was read or committed. */
    public void offer(Catalog catalog) {
        if (catalog.version() > latest().version()) {
            latest.accumulateAndGet(catalog, (known, seen) -> seen.version() > known.version() ? seen : known);
            listener.run();
        }
    }

    /** Takes an older catalog in the place of one that the database has lost by going back in time. */
    void rewind(Catalog lost, Catalog stored) {
        latest.compareAndSet(lost, stored);
    }

    /** Says that a snapshot from that {@link System#nanoTime} held no newer catalog than the latest. */
    void confirm(long time) {
        if (time - confirmedAt > 0) {
            confirmedAt = time;
        }
    }

    /** Whether reads by key may go by the latest catalog unchecked. Another process may declare an expiry. */
    boolean isTrustedAt(long time) {
        return time - confirmedAt < TRUSTED_NANOS;
    }

    /** A view that may be held for long. */
    public View view() {
        return new View(this, latest(), store.snapshot());
    }

    /** A view whose snapshot is taken at its first read, once {@code wait} has returned. */
    public View viewAfter(Runnable wait) {
        return new View(
                this,
                latest(),
                new LazySnapshot(() -> {
                    wait.run();
                    return store.snapshot();
                }),
                null);
    }

    /** A view on the terms of {@link Store#briefSnapshot}. */
    public View briefView() {
        return new View(this, latest(), store.briefSnapshot());
    }

    /** The catalog that the store holds now. */
    public Catalog refresh() {
        try (View view = briefView()) {
            return view.exactCatalog();
        }
    }

    /** Commits a change to the catalog with any rows that go with it. The change is made anew if another got ahead. */
    public Catalog change(CatalogEdit change) {
        boolean[] changed = {false};
        Catalog result = commit((before, batch) -> {
            CatalogEditor editor = new CatalogEditor(before);
            change.apply(before, new Declarations(editor), batch);
            Catalog after = editor.finish(batch);
            FeatureDeclarations.checkReferences(after);
            changed[0] = !batch.writes().isEmpty();
            if (changed[0]) {
                beforeChange.run();
            }
            return after;
        });
        if (changed[0]) {
            afterChange.run();
        }
        return result;
    }

    /** Sets what runs before and after each {@link #change}, which may have changed what any read gives. */
    public void aroundChanges(Runnable before, Runnable after) {
        beforeChange = before;
        afterChange = after;
    }

    /** The batch that records in the catalog whether the store has a journal. Commits made for the other mode then fail. */
    public static Batch recordMode(Snapshot table, boolean journaled) {
        Catalog before = CatalogRows.read(table);
        Batch batch = new Batch();
        before.guard(batch);
        CatalogRows.writeChanges(before, before.next(before.cache(), journaled), batch);
        return batch;
    }

    /** Replaces the state of the shared cache if it is still the expected one, and returns what it is then. */
    public @Nullable CacheState replaceCacheState(@Nullable CacheState expected, @Nullable CacheState next) {
        return commit((before, batch) -> {
                    if (!Objects.equals(before.cache(), expected)) {
                        return before;
                    }
                    Catalog after = before.next(next, before.journaled());
                    before.guard(batch);
                    CatalogRows.writeChanges(before, after, batch);
                    return after;
                })
                .cache();
    }

    private Catalog commit(BiFunction<Catalog, Batch, Catalog> change) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Catalog before = refresh();
            Batch batch = new Batch();
            Catalog after = change.apply(before, batch);
            if (batch.writes().isEmpty() || store.commit(batch)) {
                offer(after);
                return after;
            }
            Retry.pause(attempt);
        }
        throw new StoreException("The catalog kept changing under " + ATTEMPTS + " attempts to change it. Try again.");
    }

    /** One attempt at a change. */
    public interface CatalogEdit {
        void apply(Catalog before, Declarations declarations, Batch batch);
    }
}
