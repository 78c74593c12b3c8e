package dev.kindred.datastore;

import dev.kindred.datastore.internal.backup.JsonInput;
import dev.kindred.datastore.internal.backup.JsonOutput;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;

/**
 * Entities and values as the JSON of an export, which loses nothing but the version. Bad input is an {@link
 * IllegalArgumentException}.
 */
public final class EntityJson {
    private EntityJson() {}

    /** One line, without a line break. */
    public static String format(Entity entity) {
        return JsonOutput.text(out -> write(out, entity));
    }

    public static Entity parse(String json) {
        return JsonInput.entity(JsonInput.tree(json));
    }

    /** The value of a property. */
    public static String formatValue(@Nullable Object value) {
        return JsonOutput.text(out -> JsonOutput.value(out, value));
    }

    public static @Nullable Object parseValue(String json) {
        return JsonInput.value(JsonInput.tree(json));
    }

    /** Writes an entity into a larger document. */
    public static void write(JsonGenerator out, Entity entity) {
        JsonOutput.entity(out, entity.key(), entity);
    }

    /** Reads the value that starts at the parser's current token. */
    public static @Nullable Object readValue(JsonParser in) {
        return JsonInput.value(JsonInput.tree(in));
    }

    /** Reads the entity that starts at the parser's current token. */
    public static Entity read(JsonParser in) {
        return JsonInput.entity(JsonInput.tree(in));
    }
}
