package dev.kindred.internal.plan;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.plan.function.Functions;
import dev.kindred.internal.plan.function.ScalarFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a stored value for a row. An entity counts as its reference; only a {@link Slot} gives the entity itself. */
public sealed interface Expr
        permits BooleanExpr,
                MappingExpr,
                TextSearch,
                DynamicProperty,
                Access,
                Subquery,
                Constant,
                Expr.Parameter,
                Expr.Now,
                Expr.Id,
                Expr.Field,
                Expr.Call,
                Expr.Case,
                Expr.Coalesce,
                Expr.Guarded,
                Expr.Folded,
                Expr.Tuple,
                Expr.Listed {

    @Nullable
    Object eval(Object[] row, ExecutionState state);

    /** Whether it is true, rather than false or unknown. */
    default boolean holds(Object[] row, ExecutionState state) {
        return eval(row, state) instanceof Boolean truth && truth;
    }

    default List<Expr> operands() {
        return List.of();
    }

    default void addTo(SlotUsage usage) {
        operands().forEach(operand -> operand.addTo(usage));
    }

    /** Whether its value may differ from one row to the next. */
    default boolean readsRow() {
        return !SlotUsage.of(this).isEmpty();
    }

    static Object[] evalAll(List<Expr> expressions, Object[] row, ExecutionState state) {
        Object[] values = new Object[expressions.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = expressions.get(i).eval(row, state);
        }
        return values;
    }

    static Expr call(String function, Expr... arguments) {
        return new Call(Functions.named(function), List.of(arguments));
    }

    /** A value that is given for each run. */
    record Parameter(int index) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return state.parameter(index);
        }
    }

    /** The instant at which the run began. */
    record Now() implements Expr {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            return state.now();
        }
    }

    /** The simple id that lies in a reference. */
    record Id(Expr reference, KindModel kind) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return reference.eval(row, state) instanceof Key key
                    ? kind.ids().partsOf(key).get(0)
                    : null;
        }

        @Override
        public List<Expr> operands() {
            return List.of(reference);
        }
    }

    /** An attribute of an embeddable value. */
    record Field(Expr embedded, Attribute attribute) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            String name = attribute.property();
            if (name == null || !(embedded.eval(row, state) instanceof PropertyContainer container)) {
                return null;
            }
            return attribute.valueIn(container, name, null);
        }

        @Override
        public List<Expr> operands() {
            return List.of(embedded);
        }
    }

    /** An operator or a scalar function. */
    record Call(ScalarFunction function, List<Expr> operands) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            Object[] arguments = evalAll(operands, row, state);
            for (Object argument : arguments) {
                if (argument == null && function.strict()) {
                    return null;
                }
            }
            return function.apply(arguments);
        }

        @Override
        public void addTo(SlotUsage usage) {
            usage.varies |= function.name().startsWith("rand");
            Expr.super.addTo(usage);
        }
    }

    /** @param operands a condition and its result for each branch, and then the result if none holds */
    record Case(List<Expr> operands) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            int last = operands.size() - 1;
            for (int i = 0; i < last; i += 2) {
                if (operands.get(i).holds(row, state)) {
                    return operands.get(i + 1).eval(row, state);
                }
            }
            return operands.get(last).eval(row, state);
        }
    }

    /** The first operand that is not null. */
    record Coalesce(List<Expr> operands) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            for (Expr operand : operands) {
                Object value = operand.eval(row, state);
                if (value != null) {
                    return value;
                }
            }
            return null;
        }
    }

    /** A value that is null unless a condition holds, such as an attribute of a subclass. */
    record Guarded(Expr guard, Expr value) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return guard.holds(row, state) ? value.eval(row, state) : null;
        }

        @Override
        public List<Expr> operands() {
            return List.of(guard, value);
        }
    }

    /** A value, or each of a {@link ValueList}, in the form in which it is compared. */
    record Folded(Expr value, Folding folding) implements Expr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            Object plain = value.eval(row, state);
            return plain instanceof ValueList many ? many.folded(folding) : folding.apply(plain);
        }

        @Override
        public List<Expr> operands() {
            return List.of(value);
        }
    }

    /** Several values as one list. */
    record Tuple(List<Expr> operands) implements Expr {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            return Arrays.asList(evalAll(operands, row, state));
        }
    }

    /**
     * The {@link ValueList} that an IN lists. A parameter among them may stand for many.
     *
     * @param constant whether they are the same for every row
     */
    record Listed(List<Expr> operands, boolean constant) implements Expr {
        public Listed(List<Expr> operands) {
            this(operands, SlotUsage.of(operands).isEmpty());
        }

        @Override
        public Object eval(Object[] row, ExecutionState state) {
            return constant ? state.once(this, ValueList.class, () -> collect(row, state)) : collect(row, state);
        }

        private ValueList collect(Object[] row, ExecutionState state) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Object value : evalAll(operands, row, state)) {
                values.addAll(ValueList.valuesOf(value));
            }
            return new ValueList(values);
        }
    }
}
