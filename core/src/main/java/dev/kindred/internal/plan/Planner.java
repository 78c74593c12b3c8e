package dev.kindred.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns what a query asks into a plan. It goes by the query's shape alone, so a plan suits any parameters. */
public final class Planner {
    private Planner() {}

    public static Plan plan(Select select) {
        Select extreme = fromOneEnd(select);
        return plan(extreme != null ? extreme : select, false);
    }

    /** A lone MIN or MAX of an indexed attribute, as the same aggregate of the first entry in that order; else null. */
    private static @Nullable Select fromOneEnd(Select select) {
        Grouping grouping = select.grouping();
        List<Source> sources = select.from().sources();
        if (grouping == null
                || !grouping.keys().isEmpty()
                || grouping.aggregates().size() != 1
                || sources.size() != 1
                || !(sources.get(0) instanceof Source.Entities entities)) {
            return null;
        }
        Aggregate aggregate = grouping.aggregates().get(0);
        Expr value = aggregate.argument();
        boolean highest = aggregate.kind() == Aggregate.AggregateFunction.MAX;
        Column column = new Column.Finder(entities.slot(), Map.of())
                .find(aggregate.folding().of(value));
        if (column == null
                || !column.is(Column.ColumnTrait.INDEXED)
                || column.is(Column.ColumnTrait.RECOLLATED)
                || !(highest || aggregate.kind() == Aggregate.AggregateFunction.MIN)
                || !select.from().conditions().isEmpty()
                || !carried(select, grouping, select.from()).isEmpty()) {
            return null;
        }
        QueryBlock present = new QueryBlock(sources, List.of(BooleanExpr.not(new BooleanExpr.IsNull(value))));
        OrderAndLimit first = new OrderAndLimit(
                List.of(new OrderAndLimit.Order(aggregate.folding().of(value), highest, !highest)),
                Constant.NULL,
                new Constant(1L));
        Source end = new Source.Derived(entities.slot(), plan(new Select(present, null, List.of(value), null, first)));
        Aggregate same =
                new Aggregate(aggregate.slot(), aggregate.kind(), new Access.Item(entities.slot(), 0), Folding.none());
        return new Select(
                new QueryBlock(List.of(end), List.of()),
                new Grouping(List.of(), List.of(same), grouping.having()),
                select.outputs(),
                select.distinct(),
                select.orderAndLimit());
    }

    private static List<Expr> carried(Select select, Grouping grouping, QueryBlock from) {
        List<Expr> used = new ArrayList<>(select.outputs());
        used.addAll(select.orderAndLimit().keys());
        used.add(grouping.having());
        return grouping.carried(used, from.declared());
    }

    /**
     * A plan that can resume at a cursor, and gives the position after each result as one more output.
     *
     * @throws IllegalArgumentException if the results do not come in the order of one scan
     */
    public static Plan paged(Select select) {
        List<Expr> outputs = new ArrayList<>(select.outputs());
        outputs.add(new Access.Slot(ExecutionState.CURSOR_SLOT));
        Pipeline plan = plan(
                new Select(select.from(), select.grouping(), outputs, select.distinct(), select.orderAndLimit()), true);
        String obstacle = select.grouping() != null
                ? "groups or aggregates"
                : !plan.sorted() || plan.steps().stream().noneMatch(step -> step instanceof Scan scan && scan.paged())
                        ? "is not ordered by plain attributes of its first entity, with nulls lowest"
                        : select.distinct() != null && plan.leader() < 0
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
        SlotUsage read = select.read();
        QueryBlock from = select.from().simplified(read);
        SlotUsage outer = select.outer();
        Grouping grouping = select.grouping();
        List<OrderAndLimit.Order> orders = select.orderAndLimit().orders();
        JoinOrder joins = new JoinOrder(from, outer.slots, read, grouping == null ? orders : List.of(), paged, true);
        List<Step> steps = joins.steps();
        int first = joins.firstSlot();
        boolean leads =
                grouping == null && select.outputs().stream().anyMatch(output -> Pipeline.identifies(output, first));
        List<Expr> carried = grouping == null ? List.of() : carried(select, grouping, from);
        return new Pipeline(select, steps, orders.isEmpty() || joins.isSorted(), leads ? first : -1, carried, outer);
    }
}
