package dev.kindred.datastore;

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
        return ImplementationHolder.IMPLEMENTATION.toJson(entity);
    }

    public static Entity parse(String json) {
        return ImplementationHolder.IMPLEMENTATION.parseEntity(json);
    }

    /** The value of a property. */
    public static String formatValue(@Nullable Object value) {
        return ImplementationHolder.IMPLEMENTATION.toJson(value);
    }

    public static @Nullable Object parseValue(String json) {
        return ImplementationHolder.IMPLEMENTATION.parseValue(json);
    }

    /** Writes an entity into a larger document. */
    public static void write(JsonGenerator out, Entity entity) {
        ImplementationHolder.IMPLEMENTATION.writeJson(out, entity);
    }

    /** Reads the value that starts at the parser's current token. */
    public static @Nullable Object readValue(JsonParser in) {
        return ImplementationHolder.IMPLEMENTATION.readValue(in);
    }

    /** Reads the entity that starts at the parser's current token. */
    public static Entity read(JsonParser in) {
        return ImplementationHolder.IMPLEMENTATION.readEntity(in);
    }
}
