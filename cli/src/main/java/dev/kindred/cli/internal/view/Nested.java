package dev.kindred.cli.internal.view;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.engine.Inventory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A property's value or one within it, with a path such as {@code lines[2].price}. */
public record Nested(String path, @Nullable Object value) {
    private static final Pattern POSITION = Pattern.compile("\\[\\d+]");

    /** The value, and then all that lies within it. */
    public static List<Nested> in(String property, @Nullable Object value) {
        List<Nested> all = new ArrayList<>();
        collect(property, value, all);
        return all;
    }

    private static void collect(String path, @Nullable Object value, List<Nested> all) {
        all.add(new Nested(path, value));
        if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                collect(path + "[" + i + "]", list.get(i), all);
            }
        } else if (value instanceof EmbeddedEntity embedded) {
            embedded.properties().forEach((name, inner) -> collect(path + "." + name, inner, all));
        }
    }

    /**
     * The values whose type is new at their place. In JSON, 3 for 3.0 or a date in plain quotes is such a change, after
     * which an application may be unable to load the entity.
     *
     * @param catalog what the kind's properties have held, for the places at which {@code before} has no value
     */
    public static List<String> changesOfType(
            String property, @Nullable Object before, @Nullable Object after, List<Inventory.Property> catalog) {
        Map<String, Set<String>> had = new HashMap<>();
        in(property, before).stream()
                .filter(old -> old.value != null)
                .forEach(old -> had.computeIfAbsent(old.place("[]"), unused -> new TreeSet<>())
                        .add(Cell.typeOf(old.value)));
        Map<String, Set<String>> held = new HashMap<>();
        catalog.forEach(known -> held.put(
                known.name(),
                new TreeSet<>(known.types().stream().map(ScalarType::label).toList())));
        List<String> changes = new ArrayList<>();
        for (Nested now : in(property, after)) {
            Set<String> usual = had.getOrDefault(
                    now.place("[]"),
                    ScalarType.of(now.value) == null ? Set.of() : held.getOrDefault(now.place(""), Set.of()));
            if (now.value != null && !usual.isEmpty() && !usual.contains(Cell.typeOf(now.value))) {
                changes.add(now.path + " from " + String.join(" or ", usual) + " to " + Cell.typeOf(now.value));
            }
        }
        return changes;
    }

    /** The path with a mark for each position, since the elements of a list are alike. */
    private String place(String mark) {
        return POSITION.matcher(path).replaceAll(mark);
    }
}
