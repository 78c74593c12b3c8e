package dev.kindred.datastore.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * A column of an {@link EntityTable}.
 *
 * @param name as the mapping spells it, without quotes
 * @param copy where the same value is also stored, for conditions and orders that the source cannot take
 */
public record TableColumn(
        String name,
        ColumnType type,
        boolean nullable,
        ColumnSource source,
        @Nullable ColumnSource copy) {
    public TableColumn(String name, ColumnType type, boolean nullable, ColumnSource source) {
        this(name, type, nullable, source, null);
    }
}
