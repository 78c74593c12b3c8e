package dev.kindred.internal.plan;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * UNION, INTERSECT or EXCEPT, from left to right.
 *
 * @param all whether duplicates count
 * @param orderAndLimit its keys read the results as if they were rows
 */
public record SetOperation(
        SetOperator kind, boolean all, List<Plan> parts, Folding folding, OrderAndLimit orderAndLimit) implements Plan {
    /** The operators. */
    public enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    @Override
    public RowRange range(Object[] outer, ExecutionState state) {
        return orderAndLimit.range(outer, state);
    }

    @Override
    public SlotUsage outer() {
        SlotUsage usage = new SlotUsage();
        parts.forEach(part -> usage.add(part.outer()));
        return usage;
    }

    @Override
    public Rows open(Object[] outer, ExecutionState state, RowRange range) {
        state.note(this, kind.name().toLowerCase(Locale.ROOT));
        List<Supplier<Rows>> opened = parts.stream()
                .<Supplier<Rows>>map(part -> () -> part.open(outer, state, part.range(outer, state)))
                .toList();
        Rows rows = Rows.concat(kind == SetOperator.UNION ? opened : opened.subList(0, 1));
        if (!all) {
            Map<@Nullable Object, Long> seen = new HashMap<>();
            rows = rows.filter(row -> count(seen, row, state) == 1);
        }
        for (Supplier<Rows> other :
                kind == SetOperator.UNION ? List.<Supplier<Rows>>of() : opened.subList(1, opened.size())) {
            Map<@Nullable Object, Long> counts = counts(other, state);
            rows = rows.filter(row -> {
                Long left = counts.computeIfPresent(identity(row), (unused, count) -> count - 1);
                return (left != null && left >= 0) == (kind == SetOperator.INTERSECT);
            });
        }
        return (orderAndLimit.orders().isEmpty() ? rows : sorted(rows, range, state)).slice(range);
    }

    private Rows sorted(Rows rows, RowRange range, ExecutionState state) {
        List<Expr> keys = orderAndLimit.keys();
        Rows keyed = rows.map(result -> {
            Object[] entry = Arrays.copyOf(Expr.evalAll(keys, result, state), keys.size() + 1);
            entry[keys.size()] = result;
            return entry;
        });
        return orderAndLimit.sort(keyed, 0, range.end(), state).map(entry -> (Object[]) entry[keys.size()]);
    }

    private Map<@Nullable Object, Long> counts(Supplier<Rows> part, ExecutionState state) {
        Map<@Nullable Object, Long> counts = new HashMap<>();
        try (Rows rows = part.get()) {
            for (Object[] row = rows.next(); row != null; row = rows.next()) {
                count(counts, row, state);
            }
        }
        return counts;
    }

    private long count(Map<@Nullable Object, Long> counts, Object[] row, ExecutionState state) {
        long count = counts.merge(identity(row), 1L, Long::sum);
        state.checkHeld(counts.size(), "compute " + kind, "Narrow its parts with WHERE, or use UNION ALL or EXISTS.");
        return count;
    }

    private @Nullable Object identity(Object[] row) {
        return folding.identity(Arrays.asList(row));
    }
}
