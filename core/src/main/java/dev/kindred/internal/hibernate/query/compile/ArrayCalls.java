package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.ValueList;
import dev.kindred.internal.plan.function.ScalarFunction;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.expression.SqmFunction;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.type.BasicPluralType;
import org.jspecify.annotations.Nullable;

/** Compiles what asks about the elements of an array or list in one column. The datastore holds it as a list, which it can filter by. */
final class ArrayCalls {
    static final Set<String> NAMES =
            Set.of("array_contains", "array_includes", "array_intersects", "array_overlaps", "array_length");

    private static final ScalarFunction LENGTH = new ScalarFunction(
            "array_length", true, a -> (long) Attribute.elementsOf(a.get(0)).size());
    private static final ScalarFunction ELEMENTS =
            new ScalarFunction("elements", false, a -> new ValueList(new ArrayList<>(Attribute.elementsOf(a.get(0)))));
    private static final ScalarFunction INCLUDES = new ScalarFunction("array_includes", true, a -> {
        Set<@Nullable Object> held = Attribute.elementsOf(a.get(0)).stream()
                .map(SqlComparator::identity)
                .collect(Collectors.toSet());
        return Attribute.elementsOf(a.get(1)).stream()
                .allMatch(wanted -> wanted != null && held.contains(SqlComparator.identity(wanted)));
    });

    private ArrayCalls() {}

    static TypedExpr of(String name, List<? extends SqmTypedNode<?>> arguments, Scope scope) {
        // Either side of an intersection may be the attribute.
        int first = name.matches("array_(intersects|overlaps)") && !(arguments.get(0) instanceof SqmPath) ? 1 : 0;
        TypedExpr array = Expressions.of(arguments.get(first), null, scope);
        if (!(array.model() instanceof ValueModel.Basic basic
                && basic.codec().element() != null
                && arguments.get(first).getExpressible().getSqmType() instanceof BasicPluralType<?, ?> type)) {
            throw Unsupported.construct("the function " + name + "() on something other than an attribute");
        }
        if (name.equals("array_length")) {
            return new TypedExpr(new Expr.Call(LENGTH, List.of(array.expr())), null, Integer.class);
        }
        TypedExpr element = new TypedExpr(
                Constant.NULL,
                new ValueModel.Basic(basic.codec().element(), null),
                type.getElementType().getJavaType());
        SqmTypedNode<?> other = arguments.get(1 - first);
        Expr present = BooleanExpr.not(new BooleanExpr.IsNull(array.expr()));
        if (name.equals("array_contains") && !isArray(other)) {
            Expr wanted =
                    array.folding().of(Expressions.of(other, element, scope).expr());
            return truth(new Expr.Guarded(present, new BooleanExpr.Contains(array.folded(), wanted)));
        }
        Expr wanted = array.folding()
                .of(
                        other instanceof SqmFunction<?> literal
                                        && literal.getFunctionName().matches("array(_list)?")
                                ? new Expr.Tuple(literal.getArguments().stream()
                                        .map(item -> Expressions.of(item, element, scope)
                                                .expr())
                                        .toList())
                                : Expressions.of(other, array, scope).expr());
        return truth(
                name.matches("array_(contains|includes)")
                        ? new BooleanExpr.IsTrue(new Expr.Call(INCLUDES, List.of(array.folded(), wanted)))
                        : new BooleanExpr.Contains(array.folded(), new Expr.Call(ELEMENTS, List.of(wanted))));
    }

    private static boolean isArray(SqmTypedNode<?> node) {
        return !(node instanceof SqmParameter)
                && node.getExpressible() != null
                && node.getExpressible().getSqmType() instanceof BasicPluralType;
    }

    private static TypedExpr truth(Expr condition) {
        return new TypedExpr(condition, null, Boolean.class);
    }
}
