package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.Numbers;
import dev.kindred.internal.plan.function.SqlComparator;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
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

    /** The order of two entries, which have an accumulator's number, a value, the separator and the keys to sort by. */
    int compareEntries(Object[] a, Object[] b) {
        return kind == AggregateFunction.MEDIAN
                ? SqlComparator.compare(Numbers.of(a[1]), Numbers.of(b[1]))
                : OrderAndLimit.compare(orders, a, b, 3);
    }

    /** The state for one group. */
    final class Accumulator {
        private final int number;
        private final Set<@Nullable Object> seen = distinct ? new HashSet<>() : Set.of();
        private long count;
        private Number sum = 0L;
        private double mean;
        private double squares;
        private boolean durations;
        private @Nullable Object extreme;

        /** @param number tells it from the others of its table */
        Accumulator(int number) {
            this.number = number;
        }

        void add(Object[] row, GroupTable table, ExecutionState state) {
            // Counting entities takes no look at their ids.
            Expr counted = kind == AggregateFunction.COUNT && !distinct && argument instanceof Expr.Id id
                    ? id.reference()
                    : argument;
            Object value =
                    kind == AggregateFunction.COUNT && !distinct && counted instanceof Access.ReferenceAccess entity
                            ? row[entity.slot()]
                            : counted.eval(row, state);
            if (value == null) {
                return;
            }
            if (distinct) {
                Object identity = folding.identity(value);
                if (seen.contains(identity)) {
                    return;
                } else if (!table.reserve(identity)) {
                    table.defer(identity, entry(value, row, state));
                    return;
                }
                seen.add(identity);
            }
            accumulate(value);
            if (holdsRows()) {
                table.list(entry(value, row, state));
            }
        }

        void addDeferred(Object[] entry, GroupTable table) {
            accumulate(entry[1]);
            if (holdsRows()) {
                table.list(entry);
            }
        }

        private Object[] entry(Object value, Object[] row, ExecutionState state) {
            Object[] entry = Arrays.copyOf(new Object[] {number, value, separator.eval(row, state)}, 3 + orders.size());
            for (int i = 0; i < orders.size(); i++) {
                entry[3 + i] = orders.get(i).key().eval(row, state);
            }
            return entry;
        }

        private void accumulate(Object value) {
            count++;
            switch (kind) {
                case COUNT, MEDIAN, LIST -> {}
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
            }
        }

        @Nullable
        Object result(GroupTable table) {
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
                case MEDIAN -> median(table);
                case LIST -> list(table);
            };
        }

        private Number median(GroupTable table) {
            Number twice = 0L;
            for (long i = 0; i < count; i++) {
                Number value = Numbers.of(table.nextListed()[1]);
                twice = i == (count - 1) / 2 ? value : twice;
                twice = i == count / 2 ? Numbers.addExactly(twice, value) : twice;
            }
            return Numbers.ratio(twice, 2L);
        }

        private String list(GroupTable table) {
            Object[] first = table.nextListed();
            StringJoiner text = new StringJoiner(Objects.toString(first[2], ""));
            for (long i = 0; i < count; i++) {
                text.add((String) Casts.to(String.class, (i == 0 ? first : table.nextListed())[1]));
            }
            return text.toString();
        }
    }
}
