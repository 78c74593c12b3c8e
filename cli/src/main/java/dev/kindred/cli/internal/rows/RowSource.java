package dev.kindred.cli.internal.rows;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file of rows, which can be read several times. */
interface RowSource {
    /** A row's cells under their names: text in a table, and any value in JSON. */
    record Row(long line, List<String> names, List<@Nullable Object> cells) {
        @Nullable
        Object cell(String name) {
            int position = names.indexOf(name);
            return position < 0 ? null : cells.get(position);
        }
    }

    void forEach(Consumer<Row> action) throws IOException;

    /** What separates a table's cells; null for JSON, whose values have types of their own. */
    @Nullable
    Character delimiter();

    /** Whether the file has one certain way to write null, so that a cell such as NA is text. */
    boolean marksNulls();

    static IllegalArgumentException error(long line, @Nullable String problem) {
        return new IllegalArgumentException("Line " + line + ": " + problem);
    }
}
