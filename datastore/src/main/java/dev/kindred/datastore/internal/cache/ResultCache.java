package dev.kindred.datastore.internal.cache;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import dev.kindred.datastore.CacheSettings;
import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.DatastoreCache;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.journal.JournalSwitch;
import dev.kindred.datastore.spi.Store;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One datastore's way to the cache. Every datastore has one, since even one that reads from no cache must keep others'
 * right.
 *
 * <p>A reader takes the tokens first and reads the store second, from a snapshot that begins after that. A writer
 * commits first and invalidates second. So a result is either stamped with tokens that a later commit will invalidate,
 * or has seen that commit.
 */
public final class ResultCache implements DatastoreCache, AutoCloseable {
    /** Past this many entities in one commit, all of their kind are evicted at once. */
    private static final int MOST_TOKENS = 200;

    /** The datastores that share a store in memory share its cache. */
    private static final Map<Store, AtomicReference<@Nullable CacheStore>> LOCAL =
            Collections.synchronizedMap(new WeakHashMap<>());

    private final Catalogs catalogs;
    private final CacheSettings settings;
    private final Supplier<String> keyPrefix;
    private final AtomicReference<@Nullable CacheStore> local;
    private final CacheLeases leases;

    /** The results of a shared cache as this process last decoded them; null if it shares none. */
    private final @Nullable Cache<String, CacheStore.Stamped> decoded;

    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private volatile boolean on;

    /** Null until a cache is asked for and the journal's stands in. If the journal then ends, reads go to the store. */
    private volatile @Nullable RecentEntities recent;

    /** Reads from a snapshot that begins no earlier than this call. */
    public interface Loader {
        Loaded load(List<CacheableRead> requests);
    }

    /** Results, and the catalog of the snapshot that they came from. */
    public record Loaded(List<CachedResult> results, Catalog catalog) {}

    /** @param keyPrefix differs between programs that would get different results from the same store */
    public ResultCache(Catalogs catalogs, CacheSettings settings, Supplier<String> keyPrefix) {
        this.catalogs = catalogs;
        this.settings = settings;
        this.keyPrefix = keyPrefix;
        this.local = LOCAL.computeIfAbsent(catalogs.store(), unused -> new AtomicReference<>());
        InetSocketAddress address = settings.memcached();
        this.decoded = address == null ? null : LocalCacheStore.results((long) settings.megabytes() << 20);
        this.leases = new CacheLeases(catalogs, address == null ? null : memcachedAt(address), settings.lease());
        this.on = address != null;
        catalogs.aroundChanges(
                () -> leases.beforeCommit(Set.of(InvalidationTokens.ALL)),
                () -> remove(() -> Set.of(InvalidationTokens.ALL)));
        if (settings.place().equals("local")) {
            switchOn();
        }
    }

    private static Memcached memcachedAt(InetSocketAddress address) {
        try {
            return new Memcached(address);
        } catch (NoClassDefFoundError e) {
            throw new DatastoreException(
                    "The cache needs com.spotify:folsom on the class path. Add it, or set kindred.cache=none.", e);
        }
    }

    /** Starts a local cache, unless the settings name another or none. */
    public void switchOn() {
        if (on || recent != null || settings.place().equals("none")) {
            return;
        }
        if (settings.staleness() == null && catalogs.store() instanceof JournalSwitch store && store.hasJournal()) {
            // The journal's cache of rows answers every read exactly, and no write evicts from it.
            recent = new RecentEntities(catalogs);
            return;
        }
        if (settings.staleness() == null && catalogs.store().isShared()) {
            throw new IllegalArgumentException(
                    "A cache in this process would miss what other processes write to the database. Set kindred.journal=true, share one with kindred.cache=memcached:HOST:PORT, say how long it may lag with kindred.cache_staleness_millis, or set kindred.cache=none.");
        }
        local.compareAndSet(null, new LocalCacheStore(settings));
        on = true;
    }

    public Optional<JournalStatus> journal() {
        return catalogs.store() instanceof JournalSwitch store ? store.status() : Optional.empty();
    }

    public boolean isOn() {
        return on;
    }

    /** Hears of keys that are read from the store, or written, for a caller who wants them cached. */
    public void noteUse(Supplier<Stream<Key>> keys) {
        RecentEntities noted = recent;
        if (noted != null) {
            keys.get().forEach(noted::note);
        }
    }

    /** The results that the cache has or is given now. The caller reads the others itself. */
    public Map<CacheableRead, CachedResult> getAll(List<CacheableRead> requests, CacheUse use, Loader source) {
        Map<CacheableRead, CachedResult> results = new HashMap<>();
        withStore((store, trusted) -> {
            CacheStore.Found found = find(store, requests, use != CacheUse.REFRESH);
            if (!trusted.getAsBoolean()) {
                return;
            }
            List<CacheableRead> missed = new ArrayList<>();
            for (CacheableRead request : requests) {
                CachedResult cachedResult = found.current(nameOf(request), request.tokens);
                if (cachedResult == null) {
                    missed.add(request);
                } else {
                    results.put(request, cachedResult);
                }
            }
            hits.add(requests.size() - missed.size());
            misses.add(missed.size());
            if (!missed.isEmpty() && use != CacheUse.READ) {
                fill(store, missed, found, source, results);
            }
        });
        results.values().removeIf(CachedResult::isTooLarge);
        return results;
    }

    /** Gives work the store, if there is one now, and a test of whether what it has just read there may be used. */
    private void withStore(BiConsumer<CacheStore, BooleanSupplier> work) {
        CacheLeases.ReadLease lease = decoded == null ? null : leases.lease();
        try {
            if (lease != null) {
                work.accept(new NearCacheStore(lease.store(), requireNonNull(decoded)), lease::holds);
            } else if (on && decoded == null) {
                work.accept(requireNonNull(local.get()), () -> true);
            }
        } catch (CacheStore.Unavailable e) {
            leases.rest(e);
        }
    }

    private String nameOf(CacheableRead request) {
        return keyPrefix.get() + request.name;
    }

    private CacheStore.Found find(CacheStore store, List<CacheableRead> requests, boolean withResults) {
        Set<String> tokens = new HashSet<>();
        Set<String> names = new HashSet<>();
        for (CacheableRead request : requests) {
            tokens.addAll(request.tokens);
            names.add(nameOf(request));
        }
        return store.find(tokens, withResults ? names : Set.of());
    }

    private void fill(
            CacheStore store,
            List<CacheableRead> missed,
            CacheStore.Found found,
            Loader source,
            Map<CacheableRead, CachedResult> into) {
        CacheStore.Found before = new CacheStore.Found(new HashMap<>(found.tokens()), Map.of());
        before.tokens()
                .putAll(store.addTokens(missed.stream()
                        .flatMap(request -> request.tokens.stream())
                        .filter(name -> !found.tokens().containsKey(name))
                        .collect(Collectors.toSet())));
        List<String> names = missed.stream().map(this::nameOf).toList();
        Loaded load = source.load(missed);
        for (int i = 0; i < missed.size(); i++) {
            CacheableRead request = missed.get(i);
            List<Long> tokens = before.valuesOf(request.tokens);
            into.put(request, load.results().get(i));
            if (tokens != null && request.isCacheable(load.catalog())) {
                store.put(
                        names.get(i),
                        new CacheStore.Stamped(tokens, load.results().get(i)));
            }
        }
    }

    /** Evicts a result that has proved stale, as far as that is possible without a wait. */
    public void invalidate(CacheableRead request) {
        withStore((store, trusted) -> store.invalidateTokens(List.of(request.tokens.get(request.tokens.size() - 1))));
    }

    /** Runs a commit that writes some keys, and returns once no cache gives what they held before. */
    public void around(Supplier<Stream<Key>> written, Runnable commit) {
        if (catalogs.latest().cache() != null) {
            leases.beforeCommit(tokensOf(written.get()));
        }
        try {
            commit.run();
        } catch (UnknownOutcomeException e) {
            try {
                remove(() -> tokensOf(written.get()));
            } catch (DatastoreException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        remove(() -> tokensOf(written.get()));
        noteUse(written);
    }

    private Set<String> tokensOf(Stream<Key> keys) {
        Catalog catalog = catalogs.latest();
        Set<String> tokens = new HashSet<>();
        keys.forEach(key -> {
            tokens.add(InvalidationTokens.ofQueries(key.kind()));
            if (catalog.features(key.kind()).cached()) {
                tokens.add(
                        tokens.size() < MOST_TOKENS
                                ? InvalidationTokens.ofEntity(key)
                                : InvalidationTokens.ofEntities(key.kind()));
            }
        });
        return tokens;
    }

    private void remove(Supplier<Set<String>> names) {
        CacheStore own = local.get();
        if (own == null && catalogs.latest().cache() == null) {
            return;
        }
        Set<String> tokens = names.get();
        if (own != null) {
            own.invalidateTokens(tokens);
        }
        try {
            leases.afterCommit(tokens);
        } catch (StoreException e) {
            throw new UnknownOutcomeException(
                    "The change was made, but neither memcached nor the store could be told to drop cached copies: "
                            + e.getMessage(),
                    e);
        }
    }

    @Override
    public boolean contains(Key key) {
        RecentEntities noted = recent;
        if (noted != null) {
            return noted.contains(key);
        }
        KindInfo kind = catalogs.latest().kind(key.kind());
        Entity place = kind != null && kind.located() && key.parent() == null ? peek(CacheableRead.locate(key)) : null;
        return peek(CacheableRead.get(place == null ? key : place.key())) != null;
    }

    private @Nullable Entity peek(CacheableRead request) {
        List<Entity> entities = new ArrayList<>();
        withStore((store, trusted) -> {
            CachedResult cachedResult = find(store, List.of(request), true).current(nameOf(request), request.tokens);
            entities.addAll(cachedResult == null ? List.of() : cachedResult.entities());
        });
        return entities.isEmpty() ? null : entities.get(0);
    }

    @Override
    public void evict(Key key) {
        Optional.ofNullable(recent).ifPresent(noted -> noted.evict(key));
        remove(() -> Set.of(InvalidationTokens.ofEntity(key), InvalidationTokens.ofQueries(key.kind())));
    }

    @Override
    public void evict(String kind) {
        Optional.ofNullable(recent)
                .ifPresent(noted -> noted.evictIf(key -> key.kind().equals(kind)));
        remove(() -> Set.of(InvalidationTokens.ofEntities(kind), InvalidationTokens.ofQueries(kind)));
    }

    @Override
    public void evictAll() {
        Optional.ofNullable(recent).ifPresent(noted -> noted.evictIf(key -> true));
        if (catalogs.store() instanceof JournalSwitch store) {
            store.evictAll();
        }
        remove(() -> Set.of(InvalidationTokens.ALL));
    }

    @Override
    public long hits() {
        return on ? hits.sum() : journal().map(JournalStatus::hits).orElse(0L);
    }

    @Override
    public long misses() {
        return on ? misses.sum() : journal().map(JournalStatus::misses).orElse(0L);
    }

    @Override
    public void close() {
        leases.close();
    }
}
