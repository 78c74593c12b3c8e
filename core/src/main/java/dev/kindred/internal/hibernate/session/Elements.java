package dev.kindred.internal.hibernate.session;

import dev.kindred.internal.hibernate.mapping.BasicCodecs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.hibernate.collection.spi.PersistentArrayHolder;
import org.hibernate.collection.spi.PersistentCollection;
import org.jspecify.annotations.Nullable;

/** The elements of whatever an attribute holds. */
public final class Elements {
    private Elements() {}

    /** What waits to be added to a collection that is not loaded, with a null for each other waiting operation. */
    public static List<@Nullable Object> queued(PersistentCollection<?> collection) {
        List<@Nullable Object> queued = new ArrayList<>();
        collection.queuedAdditionIterator().forEachRemaining(queued::add);
        return queued;
    }

    /** A collection's or array's elements, a map's values, or else the value itself. */
    public static Collection<?> of(@Nullable Object value) {
        if (value instanceof Watched watched) {
            return watched.unwatched();
        }
        if (value instanceof PersistentArrayHolder<?> holder) {
            return of(holder.getValue());
        }
        if (value == null || value instanceof Collection) {
            return value == null ? List.of() : (Collection<?>) value;
        }
        if (value instanceof Map<?, ?> map) {
            return map.values();
        }
        return value.getClass().isArray() ? Arrays.asList(BasicCodecs.boxed(value)) : List.of(value);
    }
}
