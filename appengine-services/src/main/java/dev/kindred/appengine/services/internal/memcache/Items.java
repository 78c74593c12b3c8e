package dev.kindred.appengine.services.internal.memcache;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the cache is. It may lose any item at any time, and may still give one that has expired. */
interface Items extends AutoCloseable {
    /** The cache cannot be reached, or has refused an item. */
    final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unavailable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    record Size(long items, long bytes) {}

    Map<String, Item> getAll(List<String> keys);

    default @Nullable Item get(String key) {
        return getAll(List.of(key)).get(key);
    }

    void put(String key, Item item);

    /** Stores an item if the key still has the one that was read, or still has none, and tells whether it did. */
    boolean replace(String key, @Nullable Item read, Item item);

    /** Tells whether the key had an item. */
    boolean remove(String key);

    void clear();

    Size size();

    @Override
    default void close() {}
}
