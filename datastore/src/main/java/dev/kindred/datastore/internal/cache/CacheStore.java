package dev.kindred.datastore.internal.cache;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where tokens and results are kept: on the heap or in memcached. It may lose any of them at any time.
 */
interface CacheStore {
    /** A result, and the tokens of its read as they were before it was read. */
    record Stamped(List<Long> tokens, CachedResult cachedResult) {}

    /** Those of the tokens and results that were there, by name. */
    record Found(Map<String, Long> tokens, Map<String, Stamped> results) {
        @Nullable
        CachedResult current(String name, List<String> tokenNames) {
            Stamped stamped = results.get(name);
            return stamped != null && stamped.tokens.equals(valuesOf(tokenNames)) ? stamped.cachedResult : null;
        }

        /** Null if one is missing. */
        @Nullable
        List<Long> valuesOf(List<String> tokenNames) {
            List<Long> values = new ArrayList<>(tokenNames.size());
            for (String name : tokenNames) {
                Long value = tokens.get(name);
                if (value == null) {
                    return null;
                }
                values.add(value);
            }
            return values;
        }
    }

    /** The store cannot be reached, or must not be trusted any more. */
    final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unavailable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    Found find(Collection<String> tokens, Collection<String> results);

    /** Gives a random value to each token that has none, and returns the values of as many as it can. */
    Map<String, Long> addTokens(Collection<String> names);

    /** Makes sure that no token has its present value ever again. */
    void invalidateTokens(Collection<String> names);

    void put(String name, Stamped cachedResult);
}
