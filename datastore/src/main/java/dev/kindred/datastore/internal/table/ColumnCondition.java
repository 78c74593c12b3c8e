package dev.kindred.datastore.internal.table;

import dev.kindred.datastore.Filter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement asks of one column, in stored values. */
public sealed interface ColumnCondition {
    /** The column's position in its table. */
    int column();

    /** The value is one of these, of which null stands for {@code IS NULL}. */
    record OneOf(int column, List<@Nullable Object> values) implements ColumnCondition {}

    /** The value is below or above a bound. */
    record Bounded(int column, Filter.Operator operator, Object bound) implements ColumnCondition {}
}
