package dev.kindred.datastore;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A position in a query's order: just after some result, whether or not that entity still exists. */
public final class Cursor implements Serializable {
    private static final long serialVersionUID = 1;

    private final String text;

    private Cursor(String text) {
        this.text = text;
    }

    /** Takes the text that {@link #toString} gave. A garbled one is refused when its query runs. */
    public static Cursor parse(String text) {
        return new Cursor(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cursor cursor && text.equals(cursor.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** Opaque text that is safe in a URL. It encodes the last result's key and sort values, and is not encrypted. */
    @Override
    public String toString() {
        return text;
    }
}
