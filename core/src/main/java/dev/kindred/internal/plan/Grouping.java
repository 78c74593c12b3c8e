package dev.kindred.internal.plan;

import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.internal.plan.function.SqlComparator;
import dev.kindred.internal.plan.function.ValueTuple;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY and HAVING, as a hash aggregation. A group goes on as its first row, with the aggregates in their slots. A
 * selected value that is neither a key nor an aggregate is allowed, as on H2, while it is the same in all the rows of a
 * group.
 */
public record Grouping(List<Expr> keys, List<Aggregate> aggregates, Expr having) {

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

    static boolean givesCandidates(Expr expression) {
        if (expression instanceof Expr.Folded folded) {
            return givesCandidates(folded.value());
        }
        return expression instanceof Expr.Listed || expression instanceof Subquery;
    }

    /** @param outer the row that stands for a query without keys if it has no input */
    Rows apply(Rows input, Object[] outer, List<Expr> carried, ExecutionState state) {

        return new Groups(input, outer, carried, state).filter(row -> having.holds(row, state));
    }

    /** What the rows of one group have in common. */
    private @Nullable Object identity(Object[] row, ExecutionState state) {
        return keys.isEmpty() ? null : identity(keys, row, state);
    }

    static @Nullable Object identity(List<Expr> expressions, Object[] row, ExecutionState state) {
        if (expressions.size() == 1) {
            return SqlComparator.identity(expressions.get(0).eval(row, state));
        }
        Object[] values = Expr.evalAll(expressions, row, state);
        for (int i = 0; i < values.length; i++) {
            values[i] = SqlComparator.identity(values[i]);
        }
        return new ValueTuple(values);
    }

    /** The rows of groups that the first table has no room for wait in a sorter, and then fill one table after another. */
    private final class Groups extends Rows.DerivedRows {
        private final Object[] outer;
        private final List<Expr> carried;
        private final ExecutionState state;
        private @Nullable GroupTable table;
        private @Nullable ExternalSorter waiting;
        private Object @Nullable [] ahead;

        Groups(Rows input, Object[] outer, List<Expr> carried, ExecutionState state) {
            super(input);
            this.outer = outer;
            this.carried = carried;
            this.state = state;
        }

        @Override
        public Object @Nullable [] next() {
            Object[] group = (table != null ? table : readInput()).next();
            if (group == null && waiting != null) {
                ahead = ahead != null ? ahead : waiting.next();
                GroupTable further = newTable();
                while (ahead != null && further.add(identity((Object[]) ahead[1], state), (Object[]) ahead[1])) {
                    ahead = waiting.next();
                }
                group = further.next();
            }
            return group;
        }

        private GroupTable newTable() {
            if (table != null) {
                table.close();
            }
            table = new GroupTable(aggregates, carried, state);
            return table;
        }

        /** The slots that decide a row's group; null if they do not. */
        private int @Nullable [] slotsOfKeys() {
            if (keys.isEmpty()) {
                return new int[0];
            }
            SlotUsage read = SlotUsage.of(keys);
            return read.varies ? null : read.slots.stream().toArray();
        }

        /** A join gives all rows of one entity together, and their key need not be worked out again. */
        @SuppressWarnings("ReferenceEquality")
        private boolean haveTheSame(int[] slots, Object[] a, Object[] b) {
            for (int slot : slots) {
                if (a[slot] != b[slot]) {
                    return false;
                }
            }
            return true;
        }

        private GroupTable readInput() {
            GroupTable first = newTable();
            int[] slots = slotsOfKeys();
            Object[] added = null;
            for (Object[] row; (row = source.next()) != null; ) {
                if (added != null && slots != null && haveTheSame(slots, added, row)) {
                    first.addToLast(row);
                    continue;
                }
                Object identity = identity(row, state);
                added = first.add(identity, row) ? row : null;
                if (added == null) {
                    waiting = waiting != null ? waiting : new ExternalSorter(state.budget(), RowFormat::compareKeys);
                    waiting.add(new Object[] {RowFormat.keyOf(identity), row});
                }
            }
            if (keys.isEmpty()) {
                first.addIfEmpty(outer);
            }
            state.note(
                    Grouping.this,
                    () -> keys.isEmpty()
                            ? "aggregate"
                            : waiting == null ? "group in memory" : "group in a temporary file");
            return first;
        }

        @Override
        public void close() {
            try (source) {
                if (table != null) {
                    table.close();
                }
                if (waiting != null) {
                    waiting.close();
                }
            }
        }
    }
}
