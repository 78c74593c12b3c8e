package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.EvaluationException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that is used as a value. One that reads nothing of the outer row runs once. */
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
        return plan.outer().isEmpty()
                ? state.once(this, Object[].class, () -> new Object[] {compute(row, state)})[0]
                : compute(row, state);
    }

    private @Nullable Object compute(Object[] row, ExecutionState state) {
        state.note(this, "subquery");
        long wanted = use == Use.EXISTS ? 1 : use == Use.SCALAR ? 2 : RowRange.UNLIMITED;
        List<@Nullable Object> values = new ArrayList<>();
        try (Rows rows = plan.open(row, state, plan.range(row, state).atMost(wanted))) {
            for (Object[] result = rows.next(); result != null; result = rows.next()) {
                values.add(result.length == 1 ? result[0] : Arrays.asList(result));
                state.checkHeld(values.size(), "collect a subquery's results", "Use EXISTS or a join in place of it.");
            }
        }
        if (use == Use.SCALAR && values.size() > 1) {
            throw new EvaluationException(
                    "A subquery that stands for one value gave several. Use IN, ANY or an aggregate.", null);
        }
        return switch (use) {
            case EXISTS -> !values.isEmpty();
            case SCALAR -> values.isEmpty() ? null : values.get(0);
            case CANDIDATES -> new ValueList(values);
        };
    }

    @Override
    public void addTo(SlotUsage usage) {
        usage.add(plan.outer());
    }
}
