package dev.kindred.cli.internal.rows;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.KeyFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns of a mapped table that hold one id together: the row's own, its parent's or a reference's. */
record IdColumns(KindKeys keys, List<Column> parts) {
    /** Puts the columns in the order of the id's parts, and refuses a file that lacks one. */
    static IdColumns of(String property, List<Column> columns, Function<String, KindKeys> keys) {
        List<Column> parts = columns.stream()
                .sorted(Comparator.comparing(column -> idOf(column, property).part()))
                .toList();
        KeyFormat format = idOf(parts.get(0), property).format();
        if (parts.size() != format.parts().size()) {
            throw new IllegalArgumentException("An id of %s has %d columns, but the file has only %s. Add the others."
                    .formatted(
                            format.kind(),
                            format.parts().size(),
                            parts.stream().map(column -> column.name).collect(Collectors.joining(", "))));
        }
        return new IdColumns(keys.apply(format.kind()), parts);
    }

    private static ColumnSource.IdPart idOf(Column column, String property) {
        return requireNonNull(requireNonNull(column.places.get(property)).id());
    }

    /** Null if the row has no id in them. */
    @Nullable
    Key read(RowSource.Row row) {
        List<Object> id = new ArrayList<>(parts.size());
        for (Column part : parts) {
            Object value = part.read(row.cell(part.name));
            if (value != null) {
                id.add(value);
            }
        }
        if (!id.isEmpty() && id.size() < parts.size()) {
            throw new IllegalArgumentException("The row has only a part of the id in "
                    + parts.stream().map(column -> column.name).collect(Collectors.joining(", ")) + ".");
        }
        return id.isEmpty() ? null : keys.of(id);
    }
}
