package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.Ordering;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The plan of one SELECT.
 *
 * @param sorted whether the steps give the rows in their order
 * @param leader the slot of an entity that is among the outputs and whose rows come together, or -1
 * @param carried the outputs that must not vary within a group
 */
record Pipeline(Select select, List<Step> steps, boolean sorted, int leader, List<Expr> carried, Usage outer)
        implements Plan {
    @Override
    public Window window(Object[] row, Run run) {
        return select.arrangement().window(row, run);
    }

    @Override
    public Rows open(Object[] row, Run run, Window window) {
        List<Expr> outputs = select.outputs();
        Grouping grouping = select.grouping();
        if (grouping == null
                && sorted
                && steps.size() == 1
                && steps.get(0) instanceof Scan scan
                && (!select.distinct() || leader >= 0)) {
            scan.note(run);
            return scan.open(row, Pushed.ALWAYS, window, run).map(found -> Expr.evalAll(outputs, found, run));
        }
        Rows rows = grouping == null
                ? Step.applyAll(steps, Rows.single(row), sorted ? window.wanted() : Window.UNLIMITED, run)
                : grouped(grouping, row, run);
        if (select.distinct()) {
            rows = distinct(rows, run);
        }
        if (sorted) {
            return rows.slice(window).map(found -> Expr.evalAll(outputs, found, run));
        }
        List<Expr> withKeys = new ArrayList<>(outputs);
        withKeys.addAll(select.arrangement().keys());
        return select.arrangement()
                .sort(rows.map(found -> Expr.evalAll(withKeys, found, run)), outputs.size(), window.end(), run)
                .slice(window)
                .map(result -> Arrays.copyOf(result, outputs.size()));
    }

    @Override
    public int clusteredBy() {
        return IntStream.range(0, sorted ? select.outputs().size() : 0)
                .filter(i -> identifies(select.outputs().get(i), leader))
                .findFirst()
                .orElse(-1);
    }

    private Rows grouped(Grouping grouping, Object[] row, Run run) {
        if (steps.size() == 1 && steps.get(0) instanceof Scan scan && carried.isEmpty() && onlyCounts(grouping, scan)) {
            OptionalLong count = scan.count(row, run);
            if (count.isPresent()) {
                Object[] counted = row.clone();
                grouping.aggregates().forEach(aggregate -> counted[aggregate.slot()] = count.getAsLong());
                return Rows.single(counted).filter(group -> grouping.having().holds(group, run));
            }
        }
        return grouping.apply(Step.applyAll(steps, Rows.single(row), Window.UNLIMITED, run), row, carried, run);
    }

    private static boolean onlyCounts(Grouping grouping, Scan scan) {
        return grouping.keys().isEmpty()
                && grouping.aggregates().stream()
                        .allMatch(aggregate -> aggregate.kind() == Aggregate.Kind.COUNT
                                && (identifies(aggregate.argument(), scan.slot())
                                        || (aggregate.argument().equals(Constant.TRUE) && !aggregate.distinct())));
    }

    /** Whether the expression differs for every entity in the slot. */
    static boolean identifies(Expr expression, int slot) {
        Expr entity = expression instanceof Expr.Id id ? id.reference() : expression;
        return (entity instanceof Access.Reference || entity instanceof Access.Slot)
                && ((Access) entity).slot() == slot;
    }

    private Rows distinct(Rows rows, Run run) {
        run.note(this, "distinct");
        Expr outputs = new Expr.Tuple(select.outputs());
        Set<@Nullable Object> seen = new HashSet<>();
        Object[] lastLeader = new Object[1];
        return rows.filter(row -> {
            if (leader >= 0 && !Objects.equals(lastLeader[0], Ordering.identity(row[leader]))) {
                lastLeader[0] = Ordering.identity(row[leader]);
                seen.clear();
            }
            boolean isNew = seen.add(Ordering.identity(outputs.eval(row, run)));
            run.checkHeld(
                    seen.size(), "find the distinct results", "Set a maximum of results, or narrow it with WHERE.");
            return isNew;
        });
    }
}
