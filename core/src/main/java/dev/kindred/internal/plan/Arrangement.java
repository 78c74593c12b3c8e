package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ORDER BY, OFFSET and LIMIT of a query. A null offset or limit means none. */
public record Arrangement(List<Order> orders, Expr offset, Expr limit) {
    public static final Arrangement NONE = new Arrangement(List.of(), Constant.NULL, Constant.NULL);

    /** One key to sort by. */
    public record Order(Expr key, boolean descending, boolean nullsFirst) {
        int compare(@Nullable Object a, @Nullable Object b) {
            if (a == null || b == null) {
                return nullsFirst ? Ordering.compare(a, b) : Ordering.compare(b, a);
            }
            return descending ? Ordering.compare(b, a) : Ordering.compare(a, b);
        }
    }

    List<Expr> keys() {
        return orders.stream().map(Order::key).toList();
    }

    Window window(Object[] row, Run run) {
        return new Window(count(offset.eval(row, run), 0), count(limit.eval(row, run), Window.UNLIMITED));
    }

    private static long count(@Nullable Object value, long absent) {
        return value == null ? absent : (Long) Casts.to(Long.class, value);
    }

    /**
     * Sorts in memory, holding no more than twice the rows that are wanted. Ties keep their order.
     *
     * @param firstKey where the keys start in each row
     */
    Rows sort(Rows input, int firstKey, long wanted, Run run) {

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
                if (held.size() / 2 > wanted || (held.size() > run.maxHeld() && wanted <= run.maxHeld())) {
                    held.sort(comparator);
                    held.subList((int) wanted, held.size()).clear();
                }
                run.checkHeld(
                        held.size(),
                        "sort",
                        "Set a maximum of results, or order by plain attributes of one entity, for which an index can be declared.");
            }
            run.note(this, "sort in memory");
            held.sort(comparator);
            return held;
        });
    }
}
