package dev.kindred.appengine.services.internal.memcache;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Items on the heap. It drops the least recently used, as App Engine does: a cache that prefers popular keys would
 * drop a lock as soon as it was granted.
 */
final class LocalItems implements Items {
    private static final int OVERHEAD_BYTES = 200;

    private final Map<String, Item> items = new LinkedHashMap<>(16, 0.75f, true);
    private final long capacity;
    private long bytes;
    private long lastVersion;

    LocalItems(long capacity) {
        this.capacity = capacity;
    }

    @Override
    public synchronized Map<String, Item> getAll(List<String> keys) {
        Map<String, Item> found = new HashMap<>();
        keys.forEach(key -> found.compute(key, (unused, none) -> items.get(key)));
        return found;
    }

    @Override
    public synchronized void put(String key, Item item) {
        remove(key);
        items.put(key, new Item(item.value(), item.flags(), item.expires(), ++lastVersion));
        bytes += item.value().size();
        while (bytes + (long) OVERHEAD_BYTES * items.size() > capacity) {
            remove(items.keySet().iterator().next());
        }
    }

    @Override
    public synchronized boolean replace(String key, @Nullable Item read, Item item) {
        Item current = items.get(key);
        boolean unchanged = read == null ? current == null : current != null && current.version() == read.version();
        if (unchanged) {
            put(key, item);
        }
        return unchanged;
    }

    @Override
    public synchronized boolean remove(String key) {
        Item removed = items.remove(key);
        bytes -= removed == null ? 0 : removed.value().size();
        return removed != null;
    }

    @Override
    public synchronized void clear() {
        items.clear();
        bytes = 0;
    }

    @Override
    public synchronized Size size() {
        return new Size(items.size(), bytes);
    }
}
