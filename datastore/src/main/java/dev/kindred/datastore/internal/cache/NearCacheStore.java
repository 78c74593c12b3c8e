package dev.kindred.datastore.internal.cache;

import com.github.benmanes.caffeine.cache.Cache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A store across the network, with copies of its results on the heap. Tokens always come from afar, so a copy is
 * exactly as current as its original.
 */
record NearCacheStore(CacheStore remote, Cache<String, CacheStore.Stamped> copies) implements CacheStore {
    @Override
    public Found find(Collection<String> tokens, Collection<String> results) {
        Map<String, Stamped> known = new HashMap<>(copies.getAllPresent(results));
        List<String> unknown = new ArrayList<>(results);
        unknown.removeIf(known::containsKey);
        Found found = fetch(tokens, unknown);

        Set<Long> current = new HashSet<>(found.tokens().values());
        List<String> outdated = new ArrayList<>();
        known.forEach((name, copy) -> {
            if (!current.containsAll(copy.tokens())) {
                outdated.add(name);
            }
        });
        if (!outdated.isEmpty()) {
            // Another process may have put newer ones there.
            known.putAll(fetch(List.of(), outdated).results());
        }
        known.putAll(found.results());
        return new Found(found.tokens(), known);
    }

    private Found fetch(Collection<String> tokens, Collection<String> results) {
        Found found = remote.find(tokens, results);
        copies.putAll(found.results());
        return found;
    }

    @Override
    public Map<String, Long> addTokens(Collection<String> names) {
        return remote.addTokens(names);
    }

    @Override
    public void invalidateTokens(Collection<String> names) {
        remote.invalidateTokens(names);
    }

    @Override
    public void put(String name, Stamped cachedResult) {
        copies.put(name, cachedResult);
        remote.put(name, cachedResult);
    }
}
