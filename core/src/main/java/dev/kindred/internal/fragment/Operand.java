package dev.kindred.internal.fragment;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.internal.plan.Folding;

/** A column, a parameter or a part of a fragment: its value, and its type in SQL. */
public record Operand(Fragment value, ColumnType column) {
    Operand(Fragment value, ScalarType type) {
        this(value, ColumnType.of(type));
    }

    /** The class of its stored values. */
    Class<?> type() {
        return column.stored() == null ? Object.class : column.stored().javaType();
    }

    Folding folding() {
        return new Folding.OfText(column.collation(), false);
    }
}
