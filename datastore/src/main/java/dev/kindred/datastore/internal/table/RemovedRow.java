package dev.kindred.datastore.internal.table;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A row that soft deletion has taken out of a list. Its entity keeps such rows in a second list.
 *
 * @param element as the first list had it
 * @param position where that had it
 * @param mark the value of the column that says so
 */
public record RemovedRow(Object element, long position, Object mark) {
    /** The rows in what the second list's property holds. */
    public static List<RemovedRow> in(@Nullable Object held) {
        return (held instanceof List<?> items ? items.stream() : Stream.ofNullable(held))
                .map(EmbeddedEntity.class::cast)
                .map(item -> new RemovedRow(
                        requireNonNull(item.get("element")),
                        (Long) requireNonNull(item.get("position")),
                        requireNonNull(item.get("mark"))))
                .toList();
    }

    public EmbeddedEntity stored() {
        return EmbeddedEntity.builder()
                .set("element", element, false)
                .set("position", position, false)
                .set("mark", mark, false)
                .build();
    }
}
