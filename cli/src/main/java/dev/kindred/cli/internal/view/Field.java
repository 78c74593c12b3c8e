package dev.kindred.cli.internal.view;

import static java.util.Objects.requireNonNull;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.EntityJson;
import dev.kindred.datastore.ScalarType;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One property in the editor.
 *
 * @param type a scalar type's label, or one of the constants
 * @param stored whether the entity has the property, whose name then cannot be edited
 */
public record Field(String name, String type, String text, boolean indexed, boolean stored, boolean removed) {
    public static final String NULL = "null";
    public static final String JSON = "json";

    /** Too large for a form, so that it stays as it is. */
    public static final String KEPT = "kept";

    public static final List<String> TYPES = Stream.concat(
                    Stream.of(ScalarType.values()).map(ScalarType::label), Stream.of(JSON, NULL))
            .toList();

    private static final int LONGEST = 100_000;

    /** A browser would change these on their way through a form. */
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    public static Field of(String name, @Nullable Object value, boolean indexed) {
        ScalarType scalar = ScalarType.of(value);
        boolean plain = scalar != null
                && !(value instanceof String string && UNSAFE.matcher(string).find());
        String text = value == null ? "" : plain ? Display.value(value) : EntityJson.formatValue(value);
        if (text.length() > LONGEST) {
            return new Field(name, KEPT, "", indexed, true, false);
        }
        return new Field(
                name, value == null ? NULL : plain ? requireNonNull(scalar).label() : JSON, text, indexed, true, false);
    }

    /** A property that the entity lacks, and gets only if a value is filled in. */
    public static Field blank(String name, String type, boolean indexed) {
        return new Field(name, type, "", indexed, false, false);
    }

    /** Sets or removes the property, in a builder that holds the stored entity. */
    public void applyTo(Entity.Builder entity) {
        if (removed) {
            entity.remove(name);
        } else if (type.equals(KEPT)) {
            entity.set(name, entity.build().get(name), indexed);
        } else if (stored || !text.isEmpty() || (type.equals(NULL) && !name.isEmpty())) {
            if (!stored && entity.build().has(name)) {
                throw new IllegalArgumentException("There are two properties named '" + name + "'.");
            }
            entity.set(name, value(), indexed);
        }
    }

    private @Nullable Object value() {
        try {
            return switch (type) {
                case JSON -> EntityJson.parseValue(text);
                case NULL -> {
                    if (!text.isBlank()) {
                        throw new IllegalArgumentException(
                                "It has a value, and the type null. Choose a type, or empty the value.");
                    }
                    yield null;
                }
                case "string" -> text;
                default -> ScalarType.labelled(type).parse(text.strip());
            };
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Property '" + name + "': " + e.getMessage(), e);
        }
    }

    public String example() {
        return type.equals(JSON)
                ? "[\"a\", \"b\"]"
                : type.equals(NULL) || type.equals("string")
                        ? ""
                        : ScalarType.labelled(type).example();
    }

    public int rows() {
        return Math.min(
                12, text.lines().mapToInt(line -> 1 + line.length() / 60).sum() + (text.isEmpty() ? 1 : 0));
    }
}
