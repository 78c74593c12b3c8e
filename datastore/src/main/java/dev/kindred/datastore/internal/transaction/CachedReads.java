package dev.kindred.datastore.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.cache.CacheableRead;
import dev.kindred.datastore.internal.cache.CachedResult;
import dev.kindred.datastore.internal.cache.ResultCache;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.internal.context.StoreContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one transaction has taken from the cache. Before its first write or lock it reads all of that again from its own
 * snapshot, and from then on it is exactly a transaction without a cache.
 */
final class CachedReads {
    /** Past this many entities a transaction is a bulk job, which gains nothing from the cache. */
    private static final int MOST_ENTITIES = 10_000;

    private final StoreContext context;
    private final EngineTransaction transaction;
    private Map<CacheableRead, CachedResult> taken = Collections.emptyMap();
    private int entities;
    CacheUse use = CacheUse.BYPASS;
    private boolean left;

    /** What the cache had wrong, which dooms the transaction. */
    private @Nullable Key stale;

    CachedReads(StoreContext context, EngineTransaction transaction) {
        this.context = context;
        this.transaction = transaction;
    }

    /** A strict transaction must touch the group of each read, so it has no use for the cache. */
    private boolean isInUse() {
        return use != CacheUse.BYPASS && !left && context.cache.isOn() && transaction.seesOwnWrites();
    }

    /** Hears of keys that are about to be read, and says whether the cache may have any. */
    boolean mayHave(Collection<Key> keys) {
        if (!isInUse() && (use == CacheUse.USE || use == CacheUse.REFRESH)) {
            context.cache.noteUse(keys::stream);
        }
        return isInUse();
    }

    /** Takes from the cache what it has about the keys, and the rest from {@code store}. */
    <T> Map<Key, T> byKey(
            Collection<Key> keys,
            Function<Key, CacheableRead> request,
            Function<Entity, T> result,
            Function<Collection<Key>, Map<Key, T>> store) {
        if (!mayHave(keys)) {
            return store.apply(keys);
        }
        Catalog catalog = context.catalogs.latest();
        Map<Key, CacheableRead> requested = new HashMap<>();
        for (Key key : keys) {
            if (key.isComplete()
                    && CacheableRead.isCacheable(key.kind(), true, catalog)
                    && !transaction.reads.hasRead(key)) {
                requested.put(key, request.apply(key));
            }
        }
        if (requested.isEmpty()) {
            return store.apply(keys);
        }
        take(requested.values());
        List<Key> rest = keys.stream()
                .filter(key -> !taken.containsKey(requested.get(key)))
                .toList();
        Map<Key, T> stored = rest.isEmpty() ? Map.of() : store.apply(rest);
        Map<Key, T> found = new LinkedHashMap<>();
        for (Key key : keys) {
            CachedResult cachedResult = taken.get(requested.get(key));
            T value = cachedResult == null
                    ? stored.get(key)
                    : cachedResult.entities().isEmpty()
                            ? null
                            : result.apply(cachedResult.entities().get(0));
            if (value != null) {
                found.put(key, value);
            }
        }
        return found;
    }

    /** Null if the query has to run on the transaction's snapshot. */
    @Nullable
    CachedResult toQuery(Query query, Function<Query, CacheableRead> form) {
        if (query.isCached()) {
            context.cache.switchOn();
        }
        if (!query.isCached()
                || !isInUse()
                || !CacheableRead.isCacheable(query.kind(), false, context.catalogs.latest())) {
            return null;
        }
        CacheableRead request = form.apply(query);
        take(List.of(request));
        return taken.get(request);
    }

    private void take(Collection<CacheableRead> requests) {
        transaction.checkActive();
        List<CacheableRead> unknown = new ArrayList<>(requests);
        unknown.removeIf(taken::containsKey);
        if (!unknown.isEmpty() && entities + unknown.size() <= MOST_ENTITIES) {
            context.cache.getAll(unknown, use, this::load).forEach((request, cachedResult) -> {
                taken = Mutable.map(taken);
                taken.put(request, cachedResult);
                entities += Math.max(1, cachedResult.entities().size());
            });
        }
    }

    /** The transaction's own snapshot may be older than the tokens, so it cannot fill the cache. */
    private ResultCache.Loaded load(List<CacheableRead> requests) {
        try (EngineTransaction fresh = transaction.transactions.beginCall(List.of(Transaction.Option.READ_ONLY))) {
            fresh.view.close();
            fresh.view = context.catalogs.briefView();
            if (requests.get(0).key().isComplete()) {
                // A query checks the catalog as it reads, but a read by key does not.
                fresh.view.exactCatalog();
            }
            List<CachedResult> results = CacheableRead.loadAll(requests, fresh);
            return new ResultCache.Loaded(results, fresh.view.exactCatalog());
        }
    }

    /** Stops answering for an entity that is being read anew. */
    void forget(Key key) {
        if (!taken.isEmpty()) {
            taken.remove(CacheableRead.get(key));
        }
    }

    /** Ends the use of the cache, and throws a conflict unless the snapshot agrees with all that came from it. */
    void leave() {
        left = true;
        if (!taken.isEmpty()) {
            confirm();
            taken.clear();
        }
        checkNotStale();
    }

    void checkNotStale() {
        if (stale != null) {
            throw new ConflictException(stale);
        }
    }

    private void confirm() {
        List<CacheableRead> requests = List.copyOf(taken.keySet());
        List<CachedResult> stored = CacheableRead.loadAll(requests, transaction);

        for (int i = 0; i < requests.size(); i++) {
            if (!stored.get(i).agreesWith(requireNonNull(taken.get(requests.get(i))))) {
                context.cache.invalidate(requests.get(i));
                stale = requests.get(i).key();
            }
        }
    }
}
