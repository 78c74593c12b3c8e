package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.Numbers;
import dev.kindred.internal.plan.function.SqlComparator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A function of a group's rows, whose result goes into a slot. Rows for which the argument is null do not count.
 * @param folding how the argument's values compare
 * @param separator for {@link Kind#LIST}, what stands between the values
 * @param orders for {@link Kind#LIST}, the order of the values
 */
public record Aggregate(
        int slot,
        AggregateFunction kind,
        Expr argument,
        Folding folding,
        boolean distinct,
        Expr separator,
        List<OrderAndLimit.Order> orders) {
    /** The functions. */
    public enum AggregateFunction {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX,
        VAR_POP,
        VAR_SAMP,
        MEDIAN,
        LIST
    }

    public Aggregate(int slot, AggregateFunction kind, Expr argument, Folding folding) {
        this(slot, kind, argument, folding, false, Constant.NULL, List.of());
    }

    private boolean holdsRows() {
        return kind == AggregateFunction.MEDIAN || kind == AggregateFunction.LIST;
    }

    Stream<Expr> expressions() {
        return Stream.concat(Stream.of(argument, separator), orders.stream().map(OrderAndLimit.Order::key));
    }

    /** The state for one group. */
    final class Accumulator {
        private final Set<@Nullable Object> seen = distinct ? new HashSet<>() : Set.of();
        private final List<Object[]> listed = holdsRows() ? new ArrayList<>() : List.of();
        private long count;
        private Number sum = 0L;
        private double mean;
        private double squares;
        private boolean durations;
        private @Nullable Object extreme;

        /** Returns whether it now holds one more value in memory. */
        boolean add(Object[] row, ExecutionState state) {
            Object value = argument.eval(row, state);
            if (value == null || (distinct && !seen.add(folding.identity(value)))) {
                return false;
            }
            count++;
            switch (kind) {
                case COUNT -> {}
                case SUM, AVG -> {
                    durations = value instanceof Duration;
                    sum = Numbers.addExactly(sum, Numbers.of(value));
                }
                case MIN -> extreme = extreme == null || folding.compare(value, extreme) < 0 ? value : extreme;
                case MAX -> extreme = folding.compare(value, extreme) > 0 ? value : extreme;
                case VAR_POP, VAR_SAMP -> {
                    double real = Numbers.of(value).doubleValue();
                    double deviation = real - mean;
                    mean += deviation / (double) count;
                    squares += deviation * (real - mean);
                }
                case MEDIAN, LIST -> listed.add(row);
            }
            return distinct || holdsRows();
        }

        @Nullable
        Object result(ExecutionState state) {
            if (count == 0) {
                return kind == AggregateFunction.COUNT ? 0L : null;
            }
            return switch (kind) {
                case COUNT -> count;
                case SUM -> durations ? Casts.to(Duration.class, sum) : sum;
                case AVG -> Numbers.ratio(sum, count);
                case MIN, MAX -> extreme;
                case VAR_POP -> squares / (double) count;
                case VAR_SAMP -> count == 1 ? null : (Object) (squares / (double) (count - 1));
                case MEDIAN -> median(state);
                case LIST -> list(state);
            };
        }

        private Number median(ExecutionState state) {
            List<Number> sorted = listed.stream()
                    .map(row -> Numbers.of(requireNonNull(argument.eval(row, state))))
                    .sorted(SqlComparator::compare)
                    .toList();
            return Numbers.ratio(
                    Numbers.addExactly(sorted.get((sorted.size() - 1) / 2), sorted.get(sorted.size() / 2)), 2L);
        }

        private String list(ExecutionState state) {
            orders.stream()
                    .map(order ->
                            Comparator.comparing((Object[] row) -> order.key().eval(row, state), order::compare))
                    .reduce(Comparator::thenComparing)
                    .ifPresent(listed::sort);
            return listed.stream()
                    .map(row -> (String) Casts.to(String.class, requireNonNull(argument.eval(row, state))))
                    .collect(joining(Objects.toString(separator.eval(listed.get(0), state), "")));
        }
    }
}
