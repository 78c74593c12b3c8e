package dev.kindred.datastore.internal.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are a view of entities.
 *
 * @param schema empty for the default one
 * @param name as the mapping spells it, without quotes
 * @param primaryKey the positions of its columns; empty if there is none
 * @param uniqueKeys the same, for each other set of columns that is unique
 */
public record EntityTable(
        String schema,
        String name,
        TableRows rows,
        List<TableColumn> columns,
        List<Integer> primaryKey,
        List<List<Integer>> uniqueKeys) {
    /** The position of a column, whatever the case of its name; -1 if there is none. */
    public int positionOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(column)) {
                return i;
            }
        }
        return -1;
    }

    /** The stored values of one of this table's rows. */
    public @Nullable Object[] valuesOf(TableRow row) {
        return columns.stream().map(row::get).toArray();
    }

    @Override
    public String toString() {
        return schema.isEmpty() ? name : schema + "." + name;
    }
}
