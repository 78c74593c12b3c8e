package dev.kindred.internal.hibernate.session;

import java.util.Collection;
import java.util.SortedMap;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.type.BagType;
import org.hibernate.type.MapType;
import org.hibernate.type.OrderedMapType;
import org.hibernate.type.OrderedSetType;
import org.hibernate.type.SetType;
import org.hibernate.type.SortedMapType;
import org.hibernate.type.SortedSetType;
import org.jspecify.annotations.Nullable;

/** A lazy collection that knows whether the application has read it, or has only added to it. */
public interface Watched {
    CollectionUse use();

    /** The elements, for a look that is not the application's. */
    Collection<?> unwatched();

    /** An unloaded collection of that type; null for one whose positions are stored, or whose class is the mapping's own. */
    static @Nullable PersistentCollection<?> create(
            org.hibernate.type.CollectionType type, SharedSessionContractImplementor session) {
        Class<?> exact = type.getClass();
        if (exact == SetType.class || exact == OrderedSetType.class) {
            return new WatchedSet<>(session);
        }
        if (exact == MapType.class || exact == OrderedMapType.class) {
            return new WatchedMap<>(session);
        }
        if (exact == SortedSetType.class) {
            return new WatchedSortedSet<>(session);
        }
        // Under a comparator, keys that are stored differently may be the same.
        if (exact == SortedMapType.class && ((SortedMap<?, ?>) type.instantiate(0)).comparator() == null) {
            return new WatchedSortedMap<>(session);
        }
        return exact == BagType.class ? new WatchedBag<>(session) : null;
    }
}
