package dev.kindred.datastore.internal.backup;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object with known fields. A misspelt one is refused, since passing over it would lose data. */
final class JsonFields {
    private static final Map<Class<?>, String> JSON_TYPES = Map.of(
            Map.class, "an object",
            List.class, "an array",
            String.class, "a string",
            Long.class, "a whole number",
            Boolean.class, "true or false");

    private final Map<?, ?> fields;
    private final String what;

    JsonFields(@Nullable Object tree, String what, String... known) {
        if (!(tree instanceof Map<?, ?> map)) {
            throw new IllegalArgumentException(what + " must be a JSON object.");
        }
        for (Object name : map.keySet()) {
            if (!Arrays.asList(known).contains(name)) {
                throw new IllegalArgumentException(
                        what + " has no field '" + name + "'. Its fields are " + String.join(", ", known) + ".");
            }
        }
        this.fields = map;
        this.what = what;
    }

    @Nullable
    Object get(String name) {
        return fields.get(name);
    }

    <T> @Nullable T optional(String name, Class<T> type) {
        return get(name) == null ? null : required(name, type);
    }

    <T> T required(String name, Class<T> type) {
        Object value = get(name);
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException(what + " needs " + JSON_TYPES.get(type) + " as its '" + name + "'.");
        }
        return type.cast(value);
    }
}
