package dev.kindred.datastore.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindred.datastore.CacheSettings;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** A store on the heap. */
final class LocalCacheStore implements CacheStore {
    private static final int BYTES_PER_ENTRY = 200;

    /** Decoded entities take several times the room of their bytes. */
    private static final int GROWTH = 4;

    private final Cache<String, Long> tokens;
    private final Cache<String, Stamped> results;

    LocalCacheStore(CacheSettings settings) {
        long bytes = (long) settings.megabytes() << 20;
        Caffeine<Object, Object> forTokens = Caffeine.newBuilder().maximumSize(bytes / 4 / BYTES_PER_ENTRY);
        // A token is older than any read that it stamps, so no result outlives the bound, however slowly it was read.
        Duration staleness = settings.staleness();
        this.tokens = (staleness == null ? forTokens : forTokens.expireAfterWrite(staleness)).build();
        this.results = results(bytes - bytes / 4);
    }

    /** Room for results that take about so much of the heap. */
    static Cache<String, Stamped> results(long bytes) {
        return Caffeine.newBuilder()
                .maximumWeight(bytes)
                .<String, Stamped>weigher((name, stamped) -> BYTES_PER_ENTRY
                        + name.length()
                        + GROWTH
                                * stamped.cachedResult().write(new ByteWriter()).size())
                .build();
    }

    @Override
    public Found find(Collection<String> tokenNames, Collection<String> resultNames) {
        return new Found(tokens.getAllPresent(tokenNames), results.getAllPresent(resultNames));
    }

    @Override
    public Map<String, Long> addTokens(Collection<String> names) {
        Map<String, Long> values = new HashMap<>();
        names.forEach(name -> values.put(
                name, tokens.get(name, unused -> ThreadLocalRandom.current().nextLong())));
        return values;
    }

    @Override
    public void invalidateTokens(Collection<String> names) {
        tokens.invalidateAll(names);
    }

    @Override
    public void put(String name, Stamped cachedResult) {
        results.put(name, cachedResult);
    }
}
