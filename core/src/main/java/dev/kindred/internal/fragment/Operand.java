package dev.kindred.internal.fragment;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.SqlType;
import dev.kindred.internal.plan.Folding;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column or a parameter, as a fragment sees it.
 * @param type the class of its stored values
 * @param column its type in SQL; null for the one that shows such values most directly
 */
public record Operand(
        Fragment value,
        Class<?> type,
        Folding folding,
        @Nullable ColumnType column) {
    public Operand(Fragment value, Class<?> type) {
        this(value, type, Folding.none(), null);
    }

    /** The same sort of value from elsewhere. */
    public Operand with(Fragment other) {
        return new Operand(other, type, folding, column);
    }

    public Operand shownAs(@Nullable ColumnType other) {
        return new Operand(value, type, folding, other);
    }

    ColumnType sqlType() {
        return column != null
                ? column
                : Stream.of(ScalarType.values())
                        .filter(scalar -> scalar.javaType() == type)
                        .findFirst()
                        .map(ColumnType::of)
                        .orElse(ColumnType.of(SqlType.VARCHAR, null));
    }
}
