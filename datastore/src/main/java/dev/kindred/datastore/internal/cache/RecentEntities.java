package dev.kindred.datastore.internal.cache;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.View;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The entities of cached kinds that were lately read or written, and not evicted since. The journal's cache holds rows of
 * every kind and cannot give up an unapplied one, so this is what {@code contains} and {@code evict} go by there. Threads
 * race for its slots, which at worst forgets an entity.
 */
final class RecentEntities {
    private static final int SLOTS = 1 << 14;

    private final Catalogs catalogs;
    private final AtomicReferenceArray<@Nullable Key> slots = new AtomicReferenceArray<>(SLOTS);

    RecentEntities(Catalogs catalogs) {
        this.catalogs = catalogs;
    }

    private static int slotOf(Key identity) {
        return identity.hashCode() & (SLOTS - 1);
    }

    void note(Key key) {
        Catalog catalog = catalogs.latest();
        if (CacheableRead.isCacheable(key.kind(), true, catalog)) {
            Key identity = catalog.identityOf(key);
            slots.lazySet(slotOf(identity), identity);
        }
    }

    boolean contains(Key key) {
        Key identity = catalogs.latest().identityOf(key);
        if (!identity.equals(slots.get(slotOf(identity)))) {
            return false;
        }
        try (View view = catalogs.briefView()) {
            Key place = key.parent() == null ? view.locateAll(List.of(key)).get(0) : null;
            return view.getAll(List.of(place == null ? key : place)).get(0) != null;
        }
    }

    void evict(Key key) {
        slots.set(slotOf(catalogs.latest().identityOf(key)), null);
    }

    void evictIf(Predicate<Key> which) {
        for (int i = 0; i < SLOTS; i++) {
            Key key = slots.get(i);
            if (key != null && which.test(key)) {
                slots.set(i, null);
            }
        }
    }
}
