package dev.kindred.cli.internal.view;

import dev.kindred.datastore.Entity;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a revision did to one property; a side is null where the property is absent. */
public record Change(
        String property, @Nullable Cell before, @Nullable Cell after) {
    public static List<Change> between(@Nullable Entity before, @Nullable Entity after) {
        Map<String, @Nullable Object> old = before == null ? Map.of() : before.properties();
        Map<String, @Nullable Object> now = after == null ? Map.of() : after.properties();
        return Stream.concat(now.keySet().stream(), old.keySet().stream())
                .distinct()
                .filter(name ->
                        old.containsKey(name) != now.containsKey(name) || !Objects.equals(old.get(name), now.get(name)))
                .map(name -> new Change(
                        name,
                        old.containsKey(name) ? Cell.full(old.get(name)) : null,
                        now.containsKey(name) ? Cell.full(now.get(name)) : null))
                .toList();
    }
}
