package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.plan.function.Casts;
import dev.kindred.internal.plan.function.LikePattern;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An expression that is true, false or, as null, unknown. */
public sealed interface BooleanExpr extends Expr {
    static Expr equal(Expr a, Expr b) {
        return new Compare(a, Comparison.EQUAL, b);
    }

    static Expr in(Expr value, List<Expr> candidates) {
        return in(value, candidates, Folding.none());
    }

    static Expr in(Expr value, List<Expr> candidates, Folding folding) {
        return value instanceof DynamicProperty.PropertyValue undeclared
                ? new DynamicProperty.Test(undeclared, Comparison.EQUAL, new Listed(candidates))
                : new Any(folding.of(value), Comparison.EQUAL, folding.of(new Listed(candidates)));
    }

    static Expr and(List<Expr> parts) {
        return junction(true, parts);
    }

    static Expr or(List<Expr> parts) {
        return junction(false, parts);
    }

    private static Expr junction(boolean all, List<Expr> parts) {
        List<Expr> flat = new ArrayList<>();
        for (Expr part : parts) {
            flat.addAll(part instanceof Junction inner && inner.all == all ? inner.operands : List.of(part));
        }
        return flat.size() == 1 ? flat.get(0) : new Junction(all, List.copyOf(flat));
    }

    /** The conditions that all have to hold for this one to. */
    static List<Expr> conjuncts(Expr condition) {
        return condition instanceof Junction junction && junction.all ? junction.operands : List.of(condition);
    }

    /** Moves the negation inwards, where an index may serve it. */
    static Expr not(Expr condition) {
        if (condition instanceof Compare compare) {
            return new Compare(compare.left, compare.comparison.negated(), compare.right);
        }
        if (condition instanceof Junction junction) {
            return junction(
                    !junction.all,
                    junction.operands.stream().map(BooleanExpr::not).toList());
        }
        return condition instanceof Not not ? not.condition : new Not(condition);
    }

    /** Compares two values. */
    record Compare(Expr left, Comparison comparison, Expr right) implements BooleanExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return comparison.test(left.eval(row, state), right.eval(row, state));
        }

        @Override
        public List<Expr> operands() {
            return List.of(left, right);
        }
    }

    /** AND, or else OR. */
    record Junction(boolean all, List<Expr> operands) implements BooleanExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            boolean unknown = false;
            for (Expr operand : operands) {
                if (!(operand.eval(row, state) instanceof Boolean truth)) {
                    unknown = true;
                } else if (truth != all) {
                    return truth;
                }
            }
            return unknown ? null : all;
        }
    }

    /** The opposite; unknown stays unknown. */
    record Not(Expr condition) implements BooleanExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return condition.eval(row, state) instanceof Boolean truth ? !truth : null;
        }

        @Override
        public List<Expr> operands() {
            return List.of(condition);
        }
    }

    /** False where the condition is unknown. */
    record IsTrue(Expr condition) implements BooleanExpr {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            return condition.holds(row, state);
        }

        @Override
        public List<Expr> operands() {
            return List.of(condition);
        }
    }

    /** Never unknown. */
    record IsNull(Expr value) implements BooleanExpr {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            return value.eval(row, state) == null;
        }

        @Override
        public List<Expr> operands() {
            return List.of(value);
        }
    }

    /** IN and ANY. ALL is the negation of ANY with the opposite comparison. */
    record Any(Expr value, Comparison comparison, Expr candidates) implements BooleanExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return ((ValueList) requireNonNull(candidates.eval(row, state))).any(value.eval(row, state), comparison);
        }

        @Override
        public List<Expr> operands() {
            return List.of(value, candidates);
        }
    }

    /** Whether a stored list has an element, or one of a {@link ValueList}. It is never unknown. */
    record Contains(Expr list, Expr element) implements BooleanExpr {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            List<@Nullable Object> wanted = ValueList.valuesOf(element.eval(row, state));
            for (Object held : Attribute.elementsOf(list.eval(row, state))) {
                for (Object candidate : wanted) {
                    if (candidate != null && SqlComparator.compare(held, candidate) == 0) {
                        return true;
                    }
                }
            }
            return false;
        }

        @Override
        public List<Expr> operands() {
            return List.of(list, element);
        }
    }

    /**
     * LIKE.
     *
     * @param escape gives the empty string for none
     * @param constant whether the pattern is the same for every row
     */
    record Like(Expr text, Expr pattern, Expr escape, Collation collation, boolean constant) implements BooleanExpr {
        public Like(Expr text, Expr pattern, Expr escape, Collation collation) {
            this(
                    text,
                    pattern,
                    escape,
                    collation,
                    SlotUsage.of(List.of(pattern, escape)).isEmpty());
        }

        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            Object value = text.eval(row, state);
            LikePattern compiled = compiled(row, state);
            return (value == null || compiled == null)
                    ? null
                    : compiled.matches((String) Casts.to(String.class, value));
        }

        @Nullable
        LikePattern compiled(Object[] row, ExecutionState state) {
            Object source = pattern.eval(row, state);
            Object escaping = escape.eval(row, state);
            if (source == null || escaping == null) {
                return null;
            }
            Supplier<LikePattern> compile = () -> new LikePattern(source.toString(), escaping.toString(), collation);
            return constant ? state.once(this, LikePattern.class, compile) : compile.get();
        }

        @Override
        public List<Expr> operands() {
            return List.of(text, pattern, escape);
        }
    }
}
