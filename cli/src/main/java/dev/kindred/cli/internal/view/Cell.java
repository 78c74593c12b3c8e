package dev.kindred.cli.internal.view;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.User;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value as a page shows it.
 *
 * @param key the entity that it leads to, if it is a key
 */
public record Cell(String text, String type, @Nullable Key key) {
    private static final int BRIEF_LENGTH = 80;
    private static final int FULL_LENGTH = 20_000;

    public static Cell brief(@Nullable Object value) {
        return of(value, Display.brief(value, BRIEF_LENGTH));
    }

    public static Cell full(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return of(value, Display.brief(value, FULL_LENGTH));
        }
        return of(value, text.length() > FULL_LENGTH ? text.substring(0, FULL_LENGTH) + "…" : text);
    }

    private static Cell of(@Nullable Object value, String text) {
        return new Cell(text, typeOf(value), value instanceof Key key ? key : null);
    }

    static String typeOf(@Nullable Object value) {
        ScalarType type = ScalarType.of(value);
        if (type != null || value == null) {
            return type == null ? "null" : type.label();
        }
        return value instanceof List
                ? "list"
                : value instanceof EmbeddedEntity ? "embedded" : value instanceof User ? "user" : "tagged";
    }
}
