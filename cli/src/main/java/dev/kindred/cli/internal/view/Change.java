package dev.kindred.cli.internal.view;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.ScalarType;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a revision did to one property.
 *
 * @param note what the text does not show: a change of type or of indexing, or that the property came or went
 */
public record Change(String property, List<Difference.Span> spans, String note) {
    public static List<Change> between(@Nullable Entity before, @Nullable Entity after) {
        return Stream.of(after, before)
                .filter(Objects::nonNull)
                .flatMap(entity -> entity.properties().keySet().stream())
                .distinct()
                .flatMap(name -> of(name, State.of(before, name), State.of(after, name)).stream())
                .toList();
    }

    private static Optional<Change> of(String name, State old, State now) {
        if (old.equals(now)) {
            return Optional.empty();
        }
        String note = old.type.equals(now.type) ? "" : old.type + " → " + now.type;
        List<Difference.Span> spans = old.text.equals(now.text) ? List.of() : Difference.between(old.text, now.text);
        return Optional.of(new Change(name, spans, note));
    }

    /** A property in full: JSON shows the types within a list or an embedded entity. */
    private record State(String text, String type) {
        static State of(@Nullable Entity entity, String name) {
            if (entity == null || !entity.has(name)) {
                return new State("", "absent");
            }
            Object value = entity.get(name);
            String text = value instanceof Bytes bytes
                    ? HexFormat.ofDelimiter(" ").formatHex(bytes.toArray())
                    : ScalarType.of(value) == null ? EntityJson.formatValue(value) : Display.value(value);
            return new State(text, Cell.typeOf(value) + (entity.isIndexed(name) ? "" : ", unindexed"));
        }
    }
}
