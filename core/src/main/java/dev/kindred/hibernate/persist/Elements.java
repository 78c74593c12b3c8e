package dev.kindred.hibernate.persist;

import dev.kindred.hibernate.mapping.BasicCodecs;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.hibernate.collection.spi.PersistentArrayHolder;
import org.jspecify.annotations.Nullable;

/** The elements of whatever an attribute holds. */
final class Elements {
    private Elements() {}

    /** A collection's or array's elements, a map's values, or else the value itself. */
    static Collection<?> of(@Nullable Object value) {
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
