package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.Comparator;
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

    /**
     * Sorts in memory, holding no more than twice the rows that are wanted. Ties keep their order.
     *
     * @param firstKey where the keys start in each row
     */
    Rows sort(Rows input, int firstKey, long wanted, ExecutionState state) {

        Comparator<Object[]> comparator = (a, b) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < orders.size(); i++) {
                order = orders.get(i).compare(a[firstKey + i], b[firstKey + i]);
            }
            return order;
        };
        return Rows.deferred(input, () -> {
            List<Object[]> held = new ArrayList<>();
            for (Object[] row = input.next(); row != null; row = input.next()) {
                held.add(row);
                if (held.size() / 2 > wanted || (held.size() > state.maxHeld() && wanted <= state.maxHeld())) {
                    held.sort(comparator);
                    held.subList((int) wanted, held.size()).clear();
                }
                state.checkHeld(
                        held.size(),
                        "sort",
                        "Set a maximum of results, or order by plain attributes of one entity, for which an index can be declared.");
            }
            state.note(this, "sort in memory");
            held.sort(comparator);
            return held;
        });
    }
}
