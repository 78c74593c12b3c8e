package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Aggregate;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Comparison;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import dev.kindred.internal.plan.Grouping;
import dev.kindred.internal.plan.OrderAndLimit;
import dev.kindred.internal.plan.Planner;
import dev.kindred.internal.plan.Select;
import dev.kindred.internal.plan.Source;
import dev.kindred.internal.plan.Subquery;
import java.util.List;
import java.util.Locale;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.domain.SqmElementAggregateFunction;
import org.hibernate.query.sqm.tree.domain.SqmIndexAggregateFunction;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.expression.SqmCollectionSize;
import org.hibernate.query.sqm.tree.from.SqmAttributeJoin;
import org.hibernate.query.sqm.tree.predicate.SqmMemberOfPredicate;

/** Compiles what asks about a collection without joining it: SIZE, IS EMPTY, MEMBER OF and the like. */
final class CollectionExpressions {
    private CollectionExpressions() {}

    static PathTarget.Association collection(SqmPath<?> path, Scope scope) {
        if (path instanceof SqmAttributeJoin<?, ?> join) {
            return (PathTarget.Association) Paths.step(
                    Paths.resolve(requireNonNull(join.getLhs()), scope),
                    join.getAttribute().getName(),
                    scope);
        }
        if (Paths.resolve(path, scope) instanceof PathTarget.Association unjoined) {
            return unjoined;
        }
        throw Unsupported.construct("a collection function on " + path.getNavigablePath());
    }

    /** Joins the elements, but leaves entities unread where the holder keeps the references. */
    private static TypedExpr elements(PathTarget.Association collection, Scope inner) {
        Attribute attribute = collection.attribute();
        RowConditions conditions = conditions(attribute, inner);
        if (attribute.property() == null) {
            return Paths.term(Joins.member(collection, conditions, inner), Object.class, inner);
        }
        Source.ElementSource source = Joins.elements(
                collection.stored(), requireNonNull(attribute.plural()).hasEntries(), inner);
        Joins.restrict(collection, conditions, -1, source, inner);
        return new TypedExpr(new Access.Slot(source.slot()), attribute.value(), Object.class);
    }

    /** Hibernate reads only the collection's own table here, and so counts soft-deleted entities, and hidden ones behind a join table. */
    private static RowConditions conditions(Attribute collection, Scope scope) {
        return scope.compilation.sql().of(collection).table();
    }

    static Expr isEmpty(SqmPath<?> path, Scope scope) {
        PathTarget.Association collection = collection(path, scope);
        Scope inner = scope.inner();
        elements(collection, inner);
        return BooleanExpr.not(exists(inner));
    }

    private static Expr exists(Scope inner) {
        return new Subquery(Subquery.Use.EXISTS, Planner.plan(Select.of(inner.block(), Constant.TRUE)));
    }

    static Expr memberOf(SqmMemberOfPredicate predicate, Scope scope) {
        PathTarget.Association collection = collection(predicate.getPluralPath(), scope);
        Attribute attribute = collection.attribute();
        Class<?> elementType =
                predicate.getPluralPath().getPluralAttribute().getElementType().getJavaType();
        TypedExpr wanted = Expressions.of(
                predicate.getLeftHandExpression(), new TypedExpr(Constant.NULL, attribute.value(), elementType), scope);
        Scope inner = scope.inner();
        if (attribute.property() == null) {
            // Asking which holder the element has lets the query go straight to that holder.
            PathTarget.InRow target = (PathTarget.InRow)
                    Joins.unrestricted(new PathTarget.Value(wanted.expr(), attribute.value(), null), inner);
            Expr holder = Joins.backReference(collection, target, inner);
            inner.require(
                    conditions(attribute, inner),
                    new FragmentRow(target.slot(), holder, target.reference(), Constant.NULL));
            Expr holders = new Subquery(Subquery.Use.CANDIDATES, Planner.plan(Select.of(inner.block(), holder)));
            return new BooleanExpr.IsTrue(
                    new BooleanExpr.Any(Joins.holder(collection).reference(), Comparison.EQUAL, holders));
        }
        if (!requireNonNull(attribute.plural()).hasEntries()
                && conditions(attribute, inner).isEmpty()
                && !(attribute.value() instanceof ValueModel.Embedded)) {
            Folding folding = Folding.of(attribute.value());
            return new BooleanExpr.Contains(folding.of(collection.stored()), folding.of(wanted.expr()));
        }
        inner.require(Predicates.compare(elements(collection, inner), Comparison.EQUAL, wanted));
        return exists(inner);
    }

    /** SIZE, or an aggregate of the elements or indexes. */
    static TypedExpr aggregate(SqmTypedNode<?> node, Scope scope) {
        Scope inner = scope.inner();
        Aggregate.AggregateFunction kind = Aggregate.AggregateFunction.COUNT;
        TypedExpr argument;
        if (node instanceof SqmCollectionSize size) {
            elements(collection(size.getPluralPath(), scope), inner);
            argument = TypedExpr.plain(Constant.TRUE);
        } else {
            PathTarget.Association collection = collection(requireNonNull(((SqmPath<?>) node).getLhs()), scope);
            String function = node instanceof SqmIndexAggregateFunction<?> index
                    ? index.getFunctionName()
                    : ((SqmElementAggregateFunction<?>) node).getFunctionName();
            kind = Aggregate.AggregateFunction.valueOf(function.toUpperCase(Locale.ROOT));
            argument = node instanceof SqmIndexAggregateFunction
                    ? Paths.term(
                            Paths.step(collection, CollectionPart.Nature.INDEX.getName(), inner), Object.class, inner)
                    : elements(collection, inner);
        }
        Aggregate aggregate = new Aggregate(scope.compilation.newSlot(), kind, argument.expr(), argument.folding());
        Grouping grouping = new Grouping(List.of(), List.of(aggregate), Constant.TRUE);
        Select select = new Select(
                inner.block(), grouping, List.of(new Access.Slot(aggregate.slot())), null, OrderAndLimit.NONE);
        boolean picks = kind == Aggregate.AggregateFunction.MIN || kind == Aggregate.AggregateFunction.MAX;
        return new TypedExpr(
                new Subquery(Subquery.Use.SCALAR, Planner.plan(select)),
                picks ? argument.model() : null,
                node.getNodeJavaType().getJavaTypeClass());
    }
}
