package dev.kindred.internal.plan;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one query asks.
 *
 * @param grouping null unless it groups or aggregates
 * @param distinct how the tuples of outputs compare, if equal ones count once; else null
 */
public record Select(
        QueryBlock from,
        @Nullable Grouping grouping,
        List<Expr> outputs,
        @Nullable Folding distinct,
        OrderAndLimit orderAndLimit) {
    /** A query with nothing but sources, conditions and outputs. */
    public static Select of(QueryBlock from, Expr... outputs) {
        return new Select(from, null, List.of(outputs), null, OrderAndLimit.NONE);
    }

    /** What is read of the rows that the sources give. */
    SlotUsage read() {
        SlotUsage usage = SlotUsage.of(outputs);
        usage.add(SlotUsage.of(orderAndLimit.keys()));
        if (grouping != null) {
            usage.add(SlotUsage.of(grouping.expressions()));
        }
        return usage;
    }

    /** What it reads of an outer query's row. */
    SlotUsage outer() {
        SlotUsage usage = read();
        usage.add(from.usage());
        return usage.without(from.declared()).without(grouping == null ? new BitSet() : grouping.declared());
    }
}
