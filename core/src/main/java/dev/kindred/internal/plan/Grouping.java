package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.SqlComparator;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY and HAVING, as a hash aggregation. A group goes on as its first row, with the aggregates in their slots. A
 * selected value that is neither a key nor an aggregate is allowed, as on H2, while it is the same in all the rows of a
 * group.
 */
public record Grouping(List<Expr> keys, List<Aggregate> aggregates, Expr having) {
    private record Group(Object[] first, @Nullable Object carried, List<Aggregate.Accumulator> accumulators) {}

    List<Expr> expressions() {
        return Stream.of(keys.stream(), aggregates.stream().flatMap(Aggregate::expressions), Stream.of(having))
                .flatMap(part -> part)
                .toList();
    }

    BitSet declared() {
        BitSet slots = new BitSet();
        aggregates.forEach(aggregate -> slots.set(aggregate.slot()));
        return slots;
    }

    /** The parts of these expressions that are neither keys nor aggregates, and so must not vary within a group. */
    List<Expr> carried(List<Expr> expressions, BitSet rowSlots) {
        List<Expr> carried = new ArrayList<>();
        for (Expr expression : expressions) {
            BitSet read = SlotUsage.of(expression).slots;
            if (read.intersects(declared())) {
                carried.addAll(carried(expression.operands(), rowSlots));
            } else if (!followsFromKeys(expression, rowSlots) && !givesCandidates(expression)) {
                carried.add(expression);
            }
        }
        return carried;
    }

    /** A group whose key is folded text has the spelling of its first row. */
    private boolean followsFromKeys(Expr expression, BitSet rowSlots) {
        if (!SlotUsage.of(expression).slots.intersects(rowSlots)
                || keys.stream()
                        .anyMatch(key -> key.equals(expression)
                                || (key instanceof Expr.Folded folded
                                        && folded.value().equals(expression)))) {
            return true;
        }
        return !(expression instanceof DynamicProperty || expression instanceof TextSearch)
                && !expression.operands().isEmpty()
                && expression.operands().stream().allMatch(operand -> followsFromKeys(operand, rowSlots));
    }

    private static boolean givesCandidates(Expr expression) {
        if (expression instanceof Expr.Folded folded) {
            return givesCandidates(folded.value());
        }
        return expression instanceof Expr.Listed || expression instanceof Subquery;
    }

    /** @param outer the row that stands for a query without keys if it has no input */
    Rows apply(Rows input, Object[] outer, List<Expr> carried, ExecutionState state) {

        return Rows.deferred(
                        input,
                        () -> groups(input, outer, new Expr.Tuple(carried), state).stream()
                                .map(group -> finish(group, state))
                                .toList())
                .filter(row -> having.holds(row, state));
    }

    private Collection<Group> groups(Rows input, Object[] outer, Expr carried, ExecutionState state) {
        Expr key = keys.size() == 1 ? keys.get(0) : new Expr.Tuple(keys);
        Map<@Nullable Object, Group> groups = new LinkedHashMap<>();
        long values = 0;
        for (Object[] row = input.next(); row != null; row = input.next()) {
            Object identity = keys.isEmpty() ? null : SqlComparator.identity(key.eval(row, state));
            Object alongside = carried.operands().isEmpty() ? null : SqlComparator.identity(carried.eval(row, state));
            Group group = groups.get(identity);
            if (group == null) {
                group = begin(row, alongside);
                groups.put(identity, group);
            } else if (!Objects.equals(alongside, group.carried)) {
                throw new PersistenceException("The query selects or sorts by a value that differs within a group."
                        + " Add it to GROUP BY, or put it in an aggregate such as max().");
            }
            for (Aggregate.Accumulator accumulator : group.accumulators) {
                values += accumulator.add(row, state) ? 1 : 0;
            }
            state.checkHeld(Math.max(groups.size(), values), "group", "Narrow it with WHERE on an indexed attribute.");
        }
        state.note(this, keys.isEmpty() ? "aggregate" : "group in memory");
        return groups.isEmpty() && keys.isEmpty() ? List.of(begin(outer, null)) : groups.values();
    }

    private Group begin(Object[] row, @Nullable Object carried) {
        return new Group(
                row,
                carried,
                aggregates.stream()
                        .map(aggregate -> aggregate.new Accumulator())
                        .toList());
    }

    private Object[] finish(Group group, ExecutionState state) {
        Object[] row = group.first.clone();
        for (int i = 0; i < aggregates.size(); i++) {
            row[aggregates.get(i).slot()] = group.accumulators.get(i).result(state);
        }
        return row;
    }
}
