package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.Cursor;
import java.util.List;
import java.util.Objects;
import org.hibernate.query.spi.QueryOptions;
import org.jspecify.annotations.Nullable;

/** Carries a cursor among a query's database hints, which Hibernate hands on to whatever runs the query. */
public final class CursorHint {
    public static final String NAME = "kindred.cursor";
    private static final String PREFIX = NAME + "=";

    private CursorHint() {}

    static String encode(@Nullable Object cursor) {
        if (cursor != null && !(cursor instanceof Cursor) && !(cursor instanceof String)) {
            throw new IllegalArgumentException("The hint " + NAME + " takes a Cursor or its text, not a "
                    + cursor.getClass().getName() + ".");
        }
        return PREFIX + Objects.toString(cursor, "");
    }

    /** The cursor that was given last, if any. */
    static @Nullable Cursor in(QueryOptions options) {
        String text = "";
        for (String hint : Objects.requireNonNullElse(options.getDatabaseHints(), List.<String>of())) {
            text = hint.startsWith(PREFIX) ? hint.substring(PREFIX.length()) : text;
        }
        return text.isEmpty() ? null : Cursor.parse(text);
    }
}
