package dev.kindred.internal.model;

import dev.kindred.datastore.Key;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a collection's embeddables that an insert does not write. In SQL it would read another column of the
 * element's row, or else null.
 *
 * @param path the way to it from the element
 * @param value null if no other column fills it
 */
public record ReadOnlyElementColumn(
        List<Attribute> path, @Nullable Function<Row, @Nullable Object> value) {
    /**
     * What a row of the collection's table would hold, in stored form.
     *
     * @param key a map's key, or a list's position
     */
    public record Row(
            Key owner, @Nullable Object key, @Nullable Object element) {}
}
