package dev.kindred.internal.plan;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one query asks.
 *
 * @param grouping null unless it groups or aggregates
 */
public record Select(
        Block from, @Nullable Grouping grouping, List<Expr> outputs, boolean distinct, Arrangement arrangement) {
    /** A query with nothing but sources, conditions and outputs. */
    public static Select of(Block from, Expr... outputs) {
        return new Select(from, null, List.of(outputs), false, Arrangement.NONE);
    }

    /** What is read of the rows that the sources give. */
    Usage read() {
        Usage usage = Usage.of(outputs);
        usage.add(Usage.of(arrangement.keys()));
        if (grouping != null) {
            usage.add(Usage.of(grouping.expressions()));
        }
        return usage;
    }

    /** What it reads of an outer query's row. */
    Usage outer() {
        Usage usage = read();
        usage.add(from.usage());
        return usage.without(from.declared()).without(grouping == null ? new BitSet() : grouping.declared());
    }
}
