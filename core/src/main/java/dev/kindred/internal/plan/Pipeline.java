package dev.kindred.internal.plan;

import dev.kindred.datastore.Key;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The plan of one SELECT: its steps, then grouping, DISTINCT, the sort unless the steps give the order, and last the
 * offset and limit. A lone scan is handed the offset, the limit or a plain count, so that the datastore need not read
 * what is skipped or counted.
 *
 * <p>Every step keeps the order of its input, so the rows of one first entity are adjacent. DISTINCT therefore forgets
 * what it has seen whenever that entity changes, if it is among the outputs.
 *
 * @param sorted whether the steps give the rows in their order
 * @param leader the slot of an entity that is among the outputs and whose rows come together, or -1
 * @param carried the outputs that must not vary within a group
 */
record Pipeline(Select select, List<Step> steps, boolean sorted, int leader, List<Expr> carried, SlotUsage outer)
        implements Plan {
    @Override
    public RowRange range(Object[] row, ExecutionState state) {
        return select.orderAndLimit().range(row, state);
    }

    @Override
    public Rows open(Object[] row, ExecutionState state, RowRange range) {
        List<Expr> outputs = select.outputs();
        Grouping grouping = select.grouping();
        if (grouping == null
                && sorted
                && steps.size() == 1
                && steps.get(0) instanceof Scan scan
                && (select.distinct() == null || leader >= 0)) {
            scan.note(state);
            return scan.open(row, PushedFilter.ALWAYS, range, state).map(found -> Expr.evalAll(outputs, found, state));
        }
        Rows rows = grouping == null
                ? Step.applyAll(steps, Rows.single(row), sorted ? range.wanted() : RowRange.UNLIMITED, state)
                : grouped(grouping, row, state);
        if (sorted && (select.distinct() == null || (grouping == null && readsOneEntity()))) {
            return rows.slice(range).map(found -> Expr.evalAll(outputs, found, state));
        }
        List<Expr> withKeys = new ArrayList<>(outputs);
        withKeys.addAll(sorted ? List.of() : select.orderAndLimit().keys());
        rows = rows.map(found -> Expr.evalAll(withKeys, found, state));
        if (select.distinct() != null) {
            rows = distinct(rows, select.distinct(), state);
        }
        if (sorted) {
            return rows.slice(range);
        }
        return select.orderAndLimit()
                .sort(rows, outputs.size(), range.end(), state)
                .slice(range)
                .map(result -> Arrays.copyOf(result, outputs.size()));
    }

    @Override
    public @Nullable Key soleReference(Object[] empty, ExecutionState state) {
        return !steps.isEmpty()
                        && steps.get(0) instanceof Step.Load load
                        && load.keys().isSingle()
                        && (load.keys().values() instanceof Expr.Parameter
                                || load.keys().values() instanceof Constant)
                        && steps.stream()
                                .skip(1)
                                .allMatch(new Step.Where(load.keys().condition())::equals)
                ? load.keys().referenceOf(load.keys().values().eval(empty, state))
                : null;
    }

    private boolean readsOneEntity() {
        boolean one = !steps.isEmpty()
                && steps.get(0) instanceof Step.Load load
                && load.keys().isSingle();
        for (int i = 1; one && i < steps.size(); i++) {
            one = steps.get(i) instanceof Step.Where;
        }
        return one;
    }

    @Override
    public int clusteredBy() {
        return sorted ? leadingOutput() : -1;
    }

    private int leadingOutput() {
        return IntStream.range(0, select.outputs().size())
                .filter(i -> identifies(select.outputs().get(i), leader))
                .findFirst()
                .orElse(-1);
    }

    private Rows grouped(Grouping grouping, Object[] row, ExecutionState state) {
        if (steps.size() == 1 && steps.get(0) instanceof Scan scan && carried.isEmpty() && onlyCounts(grouping, scan)) {
            OptionalLong count = scan.count(row, state);
            if (count.isPresent()) {
                Object[] counted = row.clone();
                grouping.aggregates().forEach(aggregate -> counted[aggregate.slot()] = count.getAsLong());
                return Rows.single(counted).filter(group -> grouping.having().holds(group, state));
            }
        }
        return grouping.apply(Step.applyAll(steps, Rows.single(row), RowRange.UNLIMITED, state), row, carried, state);
    }

    private static boolean onlyCounts(Grouping grouping, Scan scan) {
        return grouping.keys().isEmpty()
                && grouping.aggregates().stream()
                        .allMatch(aggregate -> aggregate.kind() == Aggregate.AggregateFunction.COUNT
                                && (identifies(aggregate.argument(), scan.slot())
                                        || (aggregate.argument().equals(Constant.TRUE) && !aggregate.distinct())));
    }

    /** Whether the expression differs for every entity in the slot. */
    static boolean identifies(Expr expression, int slot) {
        Expr entity = expression instanceof Expr.Id id ? id.reference() : expression;
        return (entity instanceof Access.ReferenceAccess || entity instanceof Access.Slot)
                && ((Access) entity).slot() == slot;
    }

    private Rows distinct(Rows rows, Folding folding, ExecutionState state) {
        state.note(this, () -> "distinct");
        int width = select.outputs().size();
        boolean single = width == 1 && folding.changesNothing();
        return KeyedFilter.distinct(
                rows,
                result -> folding.identity(
                        single ? result[0] : Arrays.asList(result).subList(0, width)),
                leadingOutput(),
                sorted && (leader >= 0 || !select.orderAndLimit().orders().isEmpty()),
                state);
    }
}
