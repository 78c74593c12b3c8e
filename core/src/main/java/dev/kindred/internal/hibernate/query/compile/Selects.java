package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Grouping;
import dev.kindred.internal.plan.OrderAndLimit;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.Planner;
import dev.kindred.internal.plan.Select;
import dev.kindred.internal.plan.SetOperation;
import jakarta.persistence.criteria.Nulls;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.query.SortDirection;
import org.hibernate.query.common.FetchClauseType;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.domain.SqmMapEntryReference;
import org.hibernate.query.sqm.tree.domain.SqmMapJoin;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.domain.SqmTreatedPath;
import org.hibernate.query.sqm.tree.expression.SqmAliasedNodeRef;
import org.hibernate.query.sqm.tree.expression.SqmExpression;
import org.hibernate.query.sqm.tree.predicate.SqmPredicate;
import org.hibernate.query.sqm.tree.select.SqmDynamicInstantiation;
import org.hibernate.query.sqm.tree.select.SqmDynamicInstantiationArgument;
import org.hibernate.query.sqm.tree.select.SqmJpaCompoundSelection;
import org.hibernate.query.sqm.tree.select.SqmOrderByClause;
import org.hibernate.query.sqm.tree.select.SqmQueryGroup;
import org.hibernate.query.sqm.tree.select.SqmQueryPart;
import org.hibernate.query.sqm.tree.select.SqmQuerySpec;
import org.hibernate.query.sqm.tree.select.SqmSelectableNode;
import org.hibernate.query.sqm.tree.select.SqmSelection;
import org.hibernate.query.sqm.tree.select.SqmSortSpecification;
import org.jspecify.annotations.Nullable;

/** Compiles a query, a subquery, or a set operation on several. */
final class Selects {
    /**
     * A compiled query.
     *
     * @param select null for a set operation
     */
    record QueryPart(
            Plan plan, List<TypedExpr> outputs, @Nullable Select select) {}

    /** Says what a query gives, once its FROM clause is declared. */
    interface Outputs {
        TypedExpr item(SqmTypedNode<?> node, Scope scope);

        /** Whether rows that only fetch joins repeat count once. */
        default boolean dropsDuplicates() {
            return false;
        }

        /** What else has to be read from each row, once all the query's clauses are compiled. */
        default List<Expr> extras(Scope scope) {
            return List.of();
        }
    }

    private Selects() {}

    static QueryPart nested(SqmQueryPart<?> query, Scope outer) {
        return compile(query, outer, (node, scope) -> Expressions.of(node, null, scope));
    }

    static QueryPart compile(SqmQueryPart<?> query, Scope outer, Outputs outputs) {
        return query instanceof SqmQueryGroup<?> group
                ? group(group, outer, outputs)
                : spec((SqmQuerySpec<?>) query, outer.inner(), outputs);
    }

    /** What a query selects; without a SELECT clause, its root. */
    static List<SqmSelectableNode<?>> selection(SqmQuerySpec<?> query) {
        List<SqmSelection<?>> selections = query.getSelectClause() == null
                ? List.of()
                : query.getSelectClause().getSelections();
        return selections.isEmpty()
                ? List.copyOf(query.getRootList())
                : selections.stream()
                        .<SqmSelectableNode<?>>map(SqmSelection::getSelectableNode)
                        .toList();
    }

    /** The parts of a constructor call, array or tuple; none for a single value. */
    static List<? extends SqmSelectableNode<?>> components(SqmSelectableNode<?> node) {
        if (node instanceof SqmDynamicInstantiation<?> instantiation) {
            return instantiation.getArguments().stream()
                    .map(SqmDynamicInstantiationArgument::getSelectableNode)
                    .toList();
        }
        if (node instanceof SqmMapEntryReference<?, ?> entry) {
            SqmPath<?> map = entry.getMapPath();
            return List.of(
                    map instanceof SqmMapJoin<?, ?, ?> join
                            ? join.key()
                            : map.get(CollectionPart.Nature.INDEX.getName()),
                    map);
        }
        return node instanceof SqmJpaCompoundSelection<?> compound ? compound.getSelectionItems() : List.of();
    }

    private static Stream<SqmSelectableNode<?>> leaves(SqmSelectableNode<?> node) {
        List<? extends SqmSelectableNode<?>> components = components(node);
        return components.isEmpty() ? Stream.of(node) : components.stream().flatMap(Selects::leaves);
    }

    static List<SqmSelectableNode<?>> leaves(SqmQuerySpec<?> query) {
        return selection(query).stream().flatMap(Selects::leaves).toList();
    }

    private static QueryPart spec(SqmQuerySpec<?> query, Scope scope, Outputs outputs) {
        if (query.getFromClause() != null) {
            query.getRootList().forEach(new FromClauses(scope, outputs.dropsDuplicates())::declare);
        }
        scope.mentioned.clear();
        scope.treatedRoots.clear();
        scope.treatedEmbeddables.clear();

        List<SqmSelectableNode<?>> leaves = leaves(query);
        List<TypedExpr> items =
                leaves.stream().map(node -> outputs.item(node, scope)).toList();
        if (leaves.stream().anyMatch(SqmTreatedPath.class::isInstance)) {
            scope.restrictTreatedRoots(true);
        }
        scope.treatedEmbeddables.forEach(scope::require);
        if (query.getRestriction() != null) {
            scope.require(Predicates.of(query.getRestriction(), scope));
        }
        Function<SqmExpression<?>, TypedExpr> key = node -> {
            if (!(node instanceof SqmAliasedNodeRef alias)) {
                return Expressions.of(node, null, scope);
            }
            SqmSelectableNode<?> named = leaves.get(alias.getPosition() - 1);
            return named instanceof SqmPath ? Expressions.of(named, null, scope) : items.get(alias.getPosition() - 1);
        };
        List<Expr> keys = query.getGroupByClauseExpressions().stream()
                .map(key)
                // An embeddable's attributes may be selected by themselves.
                .flatMap(term -> term.folding().changesNothing()
                        ? Stream.of(term)
                        : Stream.concat(Stream.of(term), term.parts().stream()))
                .map(TypedExpr::folded)
                .distinct()
                .toList();
        SqmPredicate having = query.getHavingClausePredicate();
        Expr kept = having == null ? Constant.TRUE : Predicates.of(having, scope);
        OrderAndLimit orderAndLimit = orderAndLimit(query, key, scope);
        scope.restrictTreatedRoots(false);
        boolean groups = !keys.isEmpty() || !scope.aggregates.isEmpty() || having != null;
        List<Expr> all = new ArrayList<>(items.stream().map(TypedExpr::expr).toList());
        all.addAll(outputs.extras(scope));
        Select select = new Select(
                scope.block(),
                groups ? new Grouping(keys, List.copyOf(scope.aggregates), kept) : null,
                List.copyOf(all),
                (query.getSelectClause() != null && query.isDistinct()) || outputs.dropsDuplicates()
                        ? TypedExpr.foldingOfTuple(items)
                        : null,
                orderAndLimit);
        return new QueryPart(Planner.plan(select), items, select);
    }

    private static QueryPart group(SqmQueryGroup<?> group, Scope outer, Outputs outputs) {
        List<QueryPart> parts = group.getQueryParts().stream()
                .map(part -> compile(part, outer, outputs))
                .toList();
        List<TypedExpr> items = IntStream.range(0, parts.get(0).outputs().size())
                .mapToObj(i -> parts.get(0)
                        .outputs()
                        .get(i)
                        .comparedBy(TypedExpr.commonFolding(parts.stream()
                                .map(part -> part.outputs().get(i))
                                .toList())))
                .toList();
        List<SqmSelectableNode<?>> leaves = leaves(group.getFirstQuerySpec());
        Function<SqmExpression<?>, TypedExpr> key = node -> {
            int index = node instanceof SqmAliasedNodeRef alias ? alias.getPosition() - 1 : leaves.indexOf(node);
            if (index < 0) {
                throw Unsupported.construct("ordering a set operation by what it does not select");
            }
            return items.get(index).with(new Access.Slot(index));
        };
        String operator = group.getSetOperator() == null
                ? "UNION_ALL"
                : group.getSetOperator().name();
        Plan plan = new SetOperation(
                SetOperation.SetOperator.valueOf(operator.replace("_ALL", "")),
                operator.endsWith("_ALL"),
                parts.stream().map(QueryPart::plan).toList(),
                TypedExpr.foldingOfTuple(items),
                orderAndLimit(group, key, outer));
        return new QueryPart(plan, items, null);
    }

    private static OrderAndLimit orderAndLimit(
            SqmQueryPart<?> query, Function<SqmExpression<?>, TypedExpr> key, Scope scope) {
        if (query.getFetchExpression() != null && query.getFetchClauseType() != FetchClauseType.ROWS_ONLY) {
            throw Unsupported.construct("FETCH with PERCENT or WITH TIES");
        }
        Function<@Nullable SqmExpression<?>, Expr> count =
                node -> node == null ? Constant.NULL : Expressions.expr(node, scope);
        return new OrderAndLimit(
                orders(query.getOrderByClause(), key, scope),
                count.apply(query.getOffsetExpression()),
                count.apply(query.getFetchExpression()));
    }

    /** Unless the query or the unit says otherwise, nulls are the lowest values. */
    static List<OrderAndLimit.Order> orders(
            @Nullable SqmOrderByClause clause, Function<SqmExpression<?>, TypedExpr> key, Scope scope) {
        List<OrderAndLimit.Order> orders = new ArrayList<>();
        for (SqmSortSpecification sort :
                clause == null ? List.<SqmSortSpecification>of() : clause.getSortSpecifications()) {
            boolean descending = sort.getSortDirection() == SortDirection.DESCENDING;
            Nulls nulls = sort.getNullPrecedence() == null || sort.getNullPrecedence() == Nulls.NONE
                    ? scope.compilation.factory.getSessionFactoryOptions().getDefaultNullPrecedence()
                    : sort.getNullPrecedence();
            boolean nullsFirst = (nulls == null || nulls == Nulls.NONE) ? !descending : nulls == Nulls.FIRST;
            for (Expr part : sortedParts(key.apply(sort.getSortExpression()), scope)) {
                orders.add(new OrderAndLimit.Order(
                        sort.isIgnoreCase() ? Expr.call("lower", part) : part, descending, nullsFirst));
            }
        }
        return List.copyOf(orders);
    }

    /** An entity sorts by its id, which most references do too. */
    private static List<Expr> sortedParts(TypedExpr key, Scope scope) {
        ClassModel type = key.model() instanceof ValueModel.Reference reference
                ? reference.target()
                : key.expr() instanceof Access.ReferenceAccess id ? id.kind().root() : null;
        if (type == null
                || (type.kind().ids().form() != IdForm.TEXT
                        && type.kind().collatedId().isEmpty())) {
            return key.parts().stream().map(TypedExpr::folded).toList();
        }
        PathTarget entity = key.expr() instanceof Access.ReferenceAccess own
                ? new PathTarget.InRow(own.slot(), type)
                : new PathTarget.Value(key.expr(), new ValueModel.Reference(type, false), null);
        PathTarget id = Paths.id(entity, scope);
        return (id instanceof PathTarget.Named named ? named.parts().values() : List.of(id))
                .stream()
                        .flatMap(part -> sortedParts(Paths.term(part, Object.class, scope), scope).stream())
                        .toList();
    }
}
