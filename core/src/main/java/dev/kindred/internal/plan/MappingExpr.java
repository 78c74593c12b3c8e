package dev.kindred.internal.plan;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.work.UnitOfWork;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What the mapping adds to a statement. One plan serves whichever filters a session has enabled. */
public sealed interface MappingExpr extends Expr {
    /** A restriction or an enabled filter. An index may serve it, but most entities pass, so it decides no join order. */
    record MappedCondition(Expr condition) implements MappingExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return condition.eval(row, state);
        }

        @Override
        public List<Expr> operands() {
            return List.of(condition);
        }
    }

    /** A value that follows from the operands and from what the transaction reads, as that of a query in SQL does. */
    record InTransaction(BiFunction<@Nullable Object[], UnitOfWork, @Nullable Object> query, List<Expr> operands)
            implements MappingExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return query.apply(Expr.evalAll(operands, row, state), state.work());
        }
    }

    /** Whether the session has left a filter off. */
    record Disabled(String filter) implements MappingExpr {
        @Override
        public Object eval(Object[] row, ExecutionState state) {
            return !state.filters().containsKey(filter);
        }
    }

    /** The value of an enabled filter's parameter. A list of them is a {@link ValueList}. */
    record Argument(String filter, String name, BasicCodec codec) implements MappingExpr {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return state.once(this, Object[].class, () -> new Object[] {stored(state)})[0];
        }

        private @Nullable Object stored(ExecutionState state) {
            Object given = requireNonNull(state.filters().get(filter)).apply(name);
            if (given instanceof Collection<?> many && codec.storedType() != List.class) {
                List<@Nullable Object> values =
                        many.stream().map(codec.toStored()::apply).toList();
                return values.size() == 1 ? values.get(0) : new ValueList(values);
            }
            return codec.toStored().apply(given);
        }
    }
}
