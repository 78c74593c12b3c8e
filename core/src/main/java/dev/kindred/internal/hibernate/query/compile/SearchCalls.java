package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.datastore.SearchFields;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.TextSearch;
import java.util.List;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.expression.SqmParameter;

/** Compiles {@code search(entity, text)} and {@code search_rank(entity, text)}. */
final class SearchCalls {
    private SearchCalls() {}

    static TypedExpr of(String name, List<? extends SqmTypedNode<?>> arguments, Scope scope) {
        if (!(Expressions.expr(arguments.get(0), scope) instanceof Access.ReferenceAccess entity)) {
            throw Unsupported.anywhere(
                    "this use of " + name + "()",
                    "Give it a variable of the FROM clause and a text, as in " + name + "(p, :words).");
        }
        SearchFields fields = scope.compilation.unit.mapping().schemas().stream()
                .filter(schema -> schema.kind().equals(entity.kind().name()))
                .findFirst()
                .map(schema -> schema.features().search())
                .orElseThrow(() -> Unsupported.anywhere(
                        name + "() on " + entity.kind(), "Mark some of its attributes @Searchable."));
        boolean ranks = !name.equals("search");
        return new TypedExpr(
                new TextSearch(entity.slot(), fields, text(arguments.get(1), scope), ranks),
                null,
                ranks ? Long.class : Boolean.class);
    }

    /** One parameter gives one expression, so that the planner sees when a rank is that of a search. */
    private static Expr text(SqmTypedNode<?> argument, Scope scope) {
        int earlier = argument instanceof SqmParameter<?> parameter
                ? scope.compilation.parameters.indexOf(new ParameterUse(parameter, null, false))
                : -1;
        return earlier >= 0 ? new Expr.Parameter(earlier) : Expressions.expr(argument, scope);
    }
}
