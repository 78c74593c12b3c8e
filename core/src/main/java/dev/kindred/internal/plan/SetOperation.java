package dev.kindred.internal.plan;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
        state.note(this, () -> kind.name().toLowerCase(Locale.ROOT));
        List<Supplier<Rows>> opened = parts.stream()
                .<Supplier<Rows>>map(part -> () -> part.open(outer, state, part.range(outer, state)))
                .toList();
        Rows rows = Rows.concat(kind == SetOperator.UNION ? opened : opened.subList(0, 1));
        if (!all) {
            rows = KeyedFilter.distinct(rows, this::identity, -1, false, state);
        }
        for (Supplier<Rows> other :
                kind == SetOperator.UNION ? List.<Supplier<Rows>>of() : opened.subList(1, opened.size())) {
            rows = against(rows, other, state);
        }
        return (orderAndLimit.orders().isEmpty() ? rows : orderAndLimit.sortWhole(rows, range.end(), state))
                .slice(range);
    }

    /** The other part's rows come first and are counted, and each then cancels one of the first part's. */
    private Rows against(Rows rows, Supplier<Rows> other, ExecutionState state) {
        Rows both = Rows.concat(List.of(
                        () -> other.get().map(row -> new Object[] {row, true}),
                        () -> rows.map(row -> new Object[] {row, false})))
                .closing(rows::close);
        return new KeyedFilter(
                        both,
                        entry -> identity((Object[]) entry[0]),
                        (entry, left) -> {
                            boolean isOther = (Boolean) entry[1];
                            left[0] += isOther ? 1 : -1;
                            return !isOther && (left[0] >= 0) == (kind == SetOperator.INTERSECT);
                        },
                        state)
                .map(entry -> (Object[]) entry[0]);
    }

    private @Nullable Object identity(Object[] row) {
        return folding.identity(Arrays.asList(row));
    }
}
