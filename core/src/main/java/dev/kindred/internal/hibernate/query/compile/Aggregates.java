package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Aggregate;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.OrderAndLimit;
import java.util.List;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.expression.SqmAggregateFunction;
import org.hibernate.query.sqm.tree.expression.SqmDistinct;
import org.hibernate.query.sqm.tree.expression.SqmFunction;
import org.hibernate.query.sqm.tree.expression.SqmOrderedSetAggregateFunction;
import org.hibernate.query.sqm.tree.expression.SqmStar;
import org.jspecify.annotations.Nullable;

/** Compiles aggregate functions, each of which gets a slot in its query's groups. */
final class Aggregates {
    private Aggregates() {}

    private static Aggregate.@Nullable AggregateFunction kind(String name) {
        return switch (name) {
            case "count" -> Aggregate.AggregateFunction.COUNT;
            case "sum" -> Aggregate.AggregateFunction.SUM;
            case "avg" -> Aggregate.AggregateFunction.AVG;
            case "min", "every", "bool_and" -> Aggregate.AggregateFunction.MIN;
            case "max", "any", "bool_or" -> Aggregate.AggregateFunction.MAX;
            case "var_pop", "stddev_pop" -> Aggregate.AggregateFunction.VAR_POP;
            case "var_samp", "stddev_samp", "variance", "stddev" -> Aggregate.AggregateFunction.VAR_SAMP;
            case "median" -> Aggregate.AggregateFunction.MEDIAN;
            case "listagg" -> Aggregate.AggregateFunction.LIST;
            default -> null;
        };
    }

    /** Null if the function is no aggregate. */
    static @Nullable TypedExpr of(String name, SqmFunction<?> function, Scope scope) {
        Aggregate.AggregateFunction kind = kind(name);
        if (kind == null) {
            return null;
        }
        List<? extends SqmTypedNode<?>> arguments = function.getArguments();
        SqmTypedNode<?> first = arguments.isEmpty() ? null : arguments.get(0);
        SqmTypedNode<?> node = first instanceof SqmDistinct<?> distinct ? distinct.getExpression() : first;
        TypedExpr argument = node == null || node instanceof SqmStar
                ? TypedExpr.plain(Constant.TRUE)
                : Expressions.of(node, null, scope);
        Expr value = argument.expr();
        if (function instanceof SqmAggregateFunction<?> aggregate && aggregate.getFilter() != null) {
            value = new Expr.Guarded(Predicates.of(aggregate.getFilter(), scope), value);
        }
        List<OrderAndLimit.Order> orders = function instanceof SqmOrderedSetAggregateFunction<?> ordered
                ? Selects.orders(ordered.getWithinGroup(), key -> Expressions.of(key, null, scope), scope)
                : List.of();
        Expr separator = arguments.size() > 1 ? Expressions.expr(arguments.get(1), scope) : Constant.NULL;
        int slot = scope.compilation.newSlot();
        scope.aggregates.add(
                new Aggregate(slot, kind, value, argument.folding(), first instanceof SqmDistinct, separator, orders));
        Expr result = new Access.Slot(slot);
        if (name.equals("min") || name.equals("max")) {
            return argument.with(result);
        }
        return new TypedExpr(
                name.startsWith("stddev") ? Expr.call("sqrt", result) : result, null, Types.javaType(function));
    }
}
