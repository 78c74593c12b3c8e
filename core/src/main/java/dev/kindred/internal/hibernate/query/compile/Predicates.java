package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Comparison;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.DynamicProperty;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import dev.kindred.internal.plan.Subquery;
import dev.kindred.internal.plan.function.ScalarFunction;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.hibernate.query.sqm.tree.expression.SqmAny;
import org.hibernate.query.sqm.tree.expression.SqmEvery;
import org.hibernate.query.sqm.tree.expression.SqmExpression;
import org.hibernate.query.sqm.tree.expression.SqmModifiedSubQueryExpression;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.query.sqm.tree.expression.SqmTuple;
import org.hibernate.query.sqm.tree.predicate.SqmBetweenPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmBooleanExpressionPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmComparisonPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmEmptinessPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmExistsPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmGroupedPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmInListPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmInSubQueryPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmJunctionPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmLikePredicate;
import org.hibernate.query.sqm.tree.predicate.SqmMemberOfPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmNegatablePredicate;
import org.hibernate.query.sqm.tree.predicate.SqmNegatedPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmNullnessPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmPredicate;
import org.hibernate.query.sqm.tree.predicate.SqmTruthnessPredicate;
import org.hibernate.query.sqm.tree.select.SqmSubQuery;

/** Compiles conditions. */
final class Predicates {
    private static final ScalarFunction SAME_ARRAY =
            new ScalarFunction("same array", true, pair -> SqlComparator.compare(pair.get(0), pair.get(1)) == 0);

    private Predicates() {}

    static Expr of(SqmPredicate predicate, Scope scope) {

        Expr condition = plain(predicate, scope);
        return predicate instanceof SqmNegatablePredicate && predicate.isNegated()
                ? BooleanExpr.not(condition)
                : condition;
    }

    private static Expr plain(SqmPredicate predicate, Scope scope) {
        if (predicate instanceof SqmJunctionPredicate junction) {
            List<Expr> parts = junction.getPredicates().stream()
                    .map(part -> of(part, scope))
                    .toList();
            return junction.getOperator() == jakarta.persistence.criteria.Predicate.BooleanOperator.AND
                    ? BooleanExpr.and(parts)
                    : BooleanExpr.or(parts);
        }
        if (predicate instanceof SqmGroupedPredicate grouped) {
            return of(grouped.getSubPredicate(), scope);
        }
        if (predicate instanceof SqmNegatedPredicate negated) {
            return BooleanExpr.not(of(negated.getWrappedPredicate(), scope));
        }
        if (predicate instanceof SqmComparisonPredicate comparison) {
            return comparison(comparison, scope);
        }
        if (predicate instanceof SqmBetweenPredicate between) {
            List<TypedExpr> terms = Expressions.alike(
                    List.of(between.getExpression(), between.getLowerBound(), between.getUpperBound()), null, scope);
            return BooleanExpr.and(List.of(
                    compare(terms.get(0), Comparison.GREATER_OR_EQUAL, terms.get(1)),
                    compare(terms.get(0), Comparison.LESS_OR_EQUAL, terms.get(2))));
        }
        if (predicate instanceof SqmNullnessPredicate nullness) {
            TypedExpr term = Expressions.of(nullness.getExpression(), null, scope);
            // An embeddable that is kept as JSON or XML is one column, which is not null even if all its parts are.
            if (term.model() instanceof ValueModel.Embedded embedded && embedded.document()) {
                return new BooleanExpr.IsNull(term.expr());
            }
            return BooleanExpr.and(term.parts().stream()
                    .<Expr>map(part -> new BooleanExpr.IsNull(part.expr()))
                    .toList());
        }
        if (predicate instanceof SqmInListPredicate<?> in) {
            return in(in, scope);
        }
        if (predicate instanceof SqmInSubQueryPredicate<?> in) {
            return any(in.getTestExpression(), Comparison.EQUAL, in.getSubQueryExpression(), scope);
        }
        if (predicate instanceof SqmExistsPredicate exists
                && exists.getExpression() instanceof SqmSubQuery<?> subquery) {
            return Expressions.subquery(subquery, Subquery.Use.EXISTS, scope).expr();
        }
        if (predicate instanceof SqmLikePredicate like) {
            return like(like, scope);
        }
        if (predicate instanceof SqmMemberOfPredicate memberOf) {
            return CollectionExpressions.memberOf(memberOf, scope);
        }
        if (predicate instanceof SqmEmptinessPredicate emptiness) {
            return CollectionExpressions.isEmpty(emptiness.getPluralPath(), scope);
        }
        if (predicate instanceof SqmBooleanExpressionPredicate expression) {
            return isTrue(Expressions.of(expression.getBooleanExpression(), null, scope));
        }
        if (predicate instanceof SqmTruthnessPredicate truth) {
            Expr value = isTrue(Expressions.of(truth.getExpression(), null, scope));
            return new BooleanExpr.IsTrue(truth.getBooleanValue() ? value : BooleanExpr.not(value));
        }
        throw Unsupported.node(predicate);
    }

    /** A converter may store a boolean as something else. */
    static boolean isConverted(TypedExpr truth) {
        return truth.model() instanceof ValueModel.Basic basic && basic.codec().storedType() != Boolean.class;
    }

    static Expr isTrue(TypedExpr truth) {
        return isConverted(truth) && truth.model() instanceof ValueModel.Basic basic
                ? BooleanExpr.equal(
                        truth.expr(), new Constant(basic.codec().toStored().apply(true)))
                : truth.expr();
    }

    private static Expr comparison(SqmComparisonPredicate predicate, Scope scope) {
        SqmExpression<?> left = predicate.getLeftHandExpression();
        SqmExpression<?> right = predicate.getRightHandExpression();
        return switch (predicate.getSqmOperator()) {
            case EQUAL -> compare(left, Comparison.EQUAL, right, scope);
            case NOT_EQUAL -> compare(left, Comparison.NOT_EQUAL, right, scope);
            case LESS_THAN -> compare(left, Comparison.LESS, right, scope);
            case LESS_THAN_OR_EQUAL -> compare(left, Comparison.LESS_OR_EQUAL, right, scope);
            case GREATER_THAN -> compare(left, Comparison.GREATER, right, scope);
            case GREATER_THAN_OR_EQUAL -> compare(left, Comparison.GREATER_OR_EQUAL, right, scope);
            case NOT_DISTINCT_FROM -> same(Expressions.alike(List.of(left, right), null, scope));
            case DISTINCT_FROM -> BooleanExpr.not(same(Expressions.alike(List.of(left, right), null, scope)));
        };
    }

    /** In arrays and tuples too, a null is the same as a null. */
    private static Expr same(List<TypedExpr> pair) {
        TypedExpr left = pair.get(0);
        TypedExpr right = pair.get(1);
        if (left.parts().size() > 1 && left.parts().size() == right.parts().size()) {
            return BooleanExpr.and(IntStream.range(0, left.parts().size())
                    .mapToObj(
                            i -> same(List.of(left.parts().get(i), right.parts().get(i))))
                    .toList());
        }
        Expr equal =
                left.model() instanceof ValueModel.Basic basic && basic.codec().storedType() == List.class
                        ? new Expr.Call(SAME_ARRAY, List.of(left.expr(), right.expr()))
                        : whole(left, Comparison.EQUAL, right);
        return BooleanExpr.or(List.of(
                new BooleanExpr.IsTrue(equal),
                BooleanExpr.and(pair.stream()
                        .<Expr>map(term -> new BooleanExpr.IsNull(term.expr()))
                        .toList())));
    }

    static Expr compare(SqmExpression<?> left, Comparison comparison, SqmExpression<?> right, Scope scope) {
        if (right instanceof SqmEvery<?> every) {
            return BooleanExpr.not(any(left, comparison.negated(), every.getSubquery(), scope));
        }
        if (right instanceof SqmAny<?> any) {
            return any(left, comparison, any.getSubquery(), scope);
        }
        if (right instanceof SqmModifiedSubQueryExpression<?> modified) {
            return modified.getModifier() == SqmModifiedSubQueryExpression.Modifier.ALL
                    ? BooleanExpr.not(any(left, comparison.negated(), modified.getSubQuery(), scope))
                    : any(left, comparison, modified.getSubQuery(), scope);
        }
        if (left instanceof SqmTuple<?> a && right instanceof SqmTuple<?> b) {
            List<List<TypedExpr>> pairs = IntStream.range(
                            0, a.getGroupedExpressions().size())
                    .mapToObj(i -> Expressions.alike(
                            List.of(
                                    a.getGroupedExpressions().get(i),
                                    b.getGroupedExpressions().get(i)),
                            null,
                            scope))
                    .toList();
            return compare(tuple(pairs, 0), comparison, tuple(pairs, 1));
        }
        TypedExpr uniqueKey = Expressions.isUntyped(right) ? ForeignKeys.uniqueKey(left, scope) : null;
        if (uniqueKey != null) {
            return compare(uniqueKey, comparison, Expressions.of(right, uniqueKey, scope));
        }
        List<TypedExpr> terms = Expressions.alike(List.of(left, right), null, scope);
        return compare(terms.get(0), comparison, terms.get(1));
    }

    private static TypedExpr tuple(List<List<TypedExpr>> pairs, int side) {
        return TypedExpr.tuple(pairs.stream().map(pair -> pair.get(side)).toList());
    }

    private static Expr whole(TypedExpr left, Comparison comparison, TypedExpr right) {
        Folding folding = left.folding().with(right.folding());
        return new BooleanExpr.Compare(folding.of(left.expr()), comparison, folding.of(right.expr()));
    }

    /** Embeddables and tuples compare part by part, which lets indexes serve an equality. */
    static Expr compare(TypedExpr left, Comparison comparison, TypedExpr right) {
        if (left.expr() instanceof DynamicProperty.PropertyValue value) {
            return new DynamicProperty.Test(value, comparison, right.expr());
        }
        if (right.expr() instanceof DynamicProperty.PropertyValue value) {
            return new DynamicProperty.Test(value, comparison.mirrored(), left.expr());
        }
        List<TypedExpr> a = left.parts();
        List<TypedExpr> b = right.parts();
        if (a.size() != b.size()) {
            if (!(left.expr() instanceof Subquery) && !(right.expr() instanceof Subquery)) {
                throw Unsupported.construct("comparing several values with one");
            }
            return whole(left, comparison, right);
        }
        if (a.size() > 1 && comparison.isRange()) {
            return whole(TypedExpr.tuple(a), comparison, TypedExpr.tuple(b));
        }
        List<Expr> parts = IntStream.range(0, a.size())
                .mapToObj(i -> whole(a.get(i), comparison, b.get(i)))
                .toList();
        return comparison == Comparison.NOT_EQUAL ? BooleanExpr.or(parts) : BooleanExpr.and(parts);
    }

    private static Expr any(SqmExpression<?> value, Comparison comparison, SqmSubQuery<?> subquery, Scope scope) {
        TypedExpr candidates = Expressions.subquery(subquery, Subquery.Use.CANDIDATES, scope);
        TypedExpr tested = Expressions.of(value, candidates, scope);
        Folding folding = tested.folding().with(candidates.folding());
        return new BooleanExpr.Any(folding.of(tested.expr()), comparison, folding.of(candidates.expr()));
    }

    private static Expr in(SqmInListPredicate<?> in, Scope scope) {
        SqmExpression<?> tested = in.getTestExpression();
        List<? extends SqmExpression<?>> listed = in.getListExpressions();
        if (listed.size() == 1 && listed.get(0) instanceof SqmSubQuery<?> subquery) {
            return any(tested, Comparison.EQUAL, subquery, scope);
        }
        if (tested instanceof SqmTuple
                || (Expressions.isUntyped(tested) && listed.stream().noneMatch(SqmParameter.class::isInstance))) {
            return BooleanExpr.or(listed.stream()
                    .map(candidate -> compare(tested, Comparison.EQUAL, candidate, scope))
                    .toList());
        }
        TypedExpr value = Expressions.of(tested, null, scope);

        List<TypedExpr> candidates = listed.stream()
                .map(node -> node instanceof SqmParameter<?> parameter
                        ? TypedExpr.plain(Expressions.parameter(parameter, value, true, scope)
                                .expr())
                        : Expressions.of(node, value, scope).inColumns())
                .toList();
        return BooleanExpr.in(
                value.inColumns().expr(),
                candidates.stream().map(TypedExpr::expr).toList(),
                value.inColumns().folding().with(TypedExpr.commonFolding(candidates)));
    }

    private static Expr like(SqmLikePredicate like, Scope scope) {
        List<TypedExpr> terms = Expressions.alike(List.of(like.getMatchExpression(), like.getPattern()), null, scope);
        UnaryOperator<Expr> fold = text -> like.isCaseSensitive() ? text : Expr.call("lower", text);
        Expr escape = like.getEscapeCharacter() == null
                ? new Constant("")
                : Expressions.expr(like.getEscapeCharacter(), scope);
        return new BooleanExpr.Like(
                fold.apply(terms.get(0).expr()),
                fold.apply(terms.get(1).expr()),
                fold.apply(escape),
                TypedExpr.commonFolding(terms).collation());
    }
}
