package dev.kindred.internal.plan;

import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ORDER BY, OFFSET and LIMIT of a query. A null offset or limit means none. */
public record OrderAndLimit(List<Order> orders, Expr offset, Expr limit) {
    public static final OrderAndLimit NONE = new OrderAndLimit(List.of(), Constant.NULL, Constant.NULL);

    /** One key to sort by. */
    public record Order(Expr key, boolean descending, boolean nullsFirst) {
        int compare(@Nullable Object a, @Nullable Object b) {
            if (a == null || b == null) {
                return nullsFirst ? SqlComparator.compare(a, b) : SqlComparator.compare(b, a);
            }
            return descending ? SqlComparator.compare(b, a) : SqlComparator.compare(a, b);
        }
    }

    List<Expr> keys() {
        return orders.stream().map(Order::key).toList();
    }

    RowRange range(Object[] row, ExecutionState state) {
        return new RowRange(count(offset.eval(row, state), 0), count(limit.eval(row, state), RowRange.UNLIMITED));
    }

    private static long count(@Nullable Object value, long absent) {
        return value == null ? absent : (Long) Casts.to(Long.class, value);
    }

    /** Compares rows that have the values of some keys from a place on. */
    static int compare(List<Order> orders, Object[] a, Object[] b, int firstKey) {
        int order = 0;
        for (int i = 0; order == 0 && i < orders.size(); i++) {
            order = orders.get(i).compare(a[firstKey + i], b[firstKey + i]);
        }
        return order;
    }

    /**
     * The first rows in order, of which it holds no more than twice as many. Ties keep their order.
     *
     * @param firstKey where the keys start in each row
     */
    Rows sort(Rows input, int firstKey, long wanted, ExecutionState state) {
        ExternalSorter sorter = new ExternalSorter(state.budget(), (a, b) -> compare(orders, a, b, firstKey));
        return input.sortedBy(sorter.keeping(wanted))
                .closing(() ->
                        state.note(this, () -> sorter.hasSpilled() ? "sort in a temporary file" : "sort in memory"));
    }

    /** The same, for rows from which the keys have yet to be computed. */
    Rows sortWhole(Rows rows, long wanted, ExecutionState state) {
        List<Expr> keys = keys();
        Rows keyed = rows.map(row -> {
            Object[] entry = Arrays.copyOf(Expr.evalAll(keys, row, state), keys.size() + 1);
            entry[keys.size()] = row;
            return entry;
        });
        return sort(keyed, 0, wanted, state).map(entry -> (Object[]) entry[keys.size()]);
    }
}
