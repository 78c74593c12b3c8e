package dev.kindred.plan;

import java.util.ArrayList;
import java.util.List;

/** Turns what a query asks into a plan. It goes by the query's shape alone, so a plan suits any parameters. */
public final class Planner {
    private Planner() {}

    public static Plan plan(Select select) {
        return plan(select, false);
    }

    /**
     * A plan that can resume at a cursor, and gives the position after each result as one more output.
     *
     * @throws IllegalArgumentException if the results do not come in the order of one scan
     */
    public static Plan paged(Select select) {
        List<Expr> outputs = new ArrayList<>(select.outputs());
        outputs.add(new Access.Slot(Run.CURSOR_SLOT));
        Pipeline plan = plan(
                new Select(select.from(), select.grouping(), outputs, select.distinct(), select.arrangement()), true);
        String obstacle = select.grouping() != null
                ? "groups or aggregates"
                : !plan.sorted() || plan.steps().stream().noneMatch(step -> step instanceof Scan scan && scan.paged())
                        ? "is not ordered by plain attributes of its first entity, with nulls lowest"
                        : select.distinct() && plan.leader() < 0
                                ? "has DISTINCT but does not select its first entity"
                                : null;
        if (obstacle != null) {
            throw noCursor(obstacle);
        }
        return plan;
    }

    public static IllegalArgumentException noCursor(String obstacle) {
        return new IllegalArgumentException("A cursor is a position in an index, and this query " + obstacle
                + ". Change that, or page it with setFirstResult and setMaxResults.");
    }

    private static Pipeline plan(Select select, boolean paged) {
        Usage read = select.read();
        Block from = select.from().simplified(read);
        Usage outer = select.outer();
        Grouping grouping = select.grouping();
        List<Arrangement.Order> orders = select.arrangement().orders();
        JoinOrder joins = new JoinOrder(from, outer.slots, read, grouping == null ? orders : List.of(), paged, true);
        List<Step> steps = joins.steps();
        int first = joins.firstSlot();
        boolean leads =
                grouping == null && select.outputs().stream().anyMatch(output -> Pipeline.identifies(output, first));
        List<Expr> carried = List.of();
        if (grouping != null) {
            List<Expr> used = new ArrayList<>(select.outputs());
            used.addAll(select.arrangement().keys());
            used.add(grouping.having());
            carried = grouping.carried(used, from.declared());
        }
        return new Pipeline(select, steps, orders.isEmpty() || joins.isSorted(), leads ? first : -1, carried, outer);
    }
}
