package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.EvaluationException;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A query that is used as a value. It runs once for each combination of the values that it reads of the outer row. */
public record Subquery(Use use, Plan plan) implements Expr {
    /** What is made of the results. */
    public enum Use {
        /** Whether there is one. */
        EXISTS,
        /** The only one, or null. */
        SCALAR,
        /** All of them, as {@link ValueList}. */
        CANDIDATES
    }

    @Override
    public @Nullable Object eval(Object[] row, ExecutionState state) {
        return state.once(this, SubqueryResults.class, () -> new SubqueryResults(plan.outer(), state))
                .of(row, () -> compute(row, state));
    }

    private @Nullable Object compute(Object[] row, ExecutionState state) {
        state.note(this, () -> "subquery");
        long wanted = use == Use.EXISTS ? 1 : use == Use.SCALAR ? 2 : RowRange.UNLIMITED;
        Rows results = plan.open(row, state, plan.range(row, state).atMost(wanted));
        try (Rows rows = use == Use.CANDIDATES
                ? KeyedFilter.distinct(
                        results,
                        result -> SqlComparator.identity(result.length == 1 ? result[0] : Arrays.asList(result)),
                        -1,
                        false,
                        state)
                : results) {
            return switch (use) {
                case EXISTS -> rows.next() != null;
                case SCALAR -> onlyValue(rows);
                case CANDIDATES -> ValueList.of(rows, state.budget());
            };
        }
    }

    private static @Nullable Object onlyValue(Rows rows) {
        Object[] result = rows.next();
        if (rows.next() != null) {
            throw new EvaluationException(
                    "A subquery that stands for one value gave several. Use IN, ANY or an aggregate.", null);
        }
        return result == null ? null : result.length == 1 ? result[0] : Arrays.asList(result);
    }

    @Override
    public void addTo(SlotUsage usage) {
        usage.add(plan.outer());
    }
}
