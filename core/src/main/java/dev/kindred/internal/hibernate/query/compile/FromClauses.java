package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.metamodel.model.domain.EntityDomainType;
import org.hibernate.query.SemanticException;
import org.hibernate.query.sqm.tree.SqmJoinType;
import org.hibernate.query.sqm.tree.cte.SqmCteStatement;
import org.hibernate.query.sqm.tree.domain.SqmCteRoot;
import org.hibernate.query.sqm.tree.domain.SqmDerivedRoot;
import org.hibernate.query.sqm.tree.domain.SqmFunctionRoot;
import org.hibernate.query.sqm.tree.domain.SqmPluralPartJoin;
import org.hibernate.query.sqm.tree.domain.SqmTreatedPath;
import org.hibernate.query.sqm.tree.from.SqmAttributeJoin;
import org.hibernate.query.sqm.tree.from.SqmCteJoin;
import org.hibernate.query.sqm.tree.from.SqmDerivedJoin;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.query.sqm.tree.from.SqmJoin;
import org.hibernate.query.sqm.tree.from.SqmRoot;
import org.hibernate.query.sqm.tree.select.SqmQueryPart;
import org.hibernate.query.sqm.tuple.TupleType;

/**
 * Declares a query's roots and explicit joins in its {@link Scope}. An inner join is a source and its conditions; a
 * left join wraps those in a block of their own; a right join is a left join with its sides swapped.
 */
final class FromClauses {
    private final Scope scope;
    private final boolean dropsDuplicates;

    /** @param dropsDuplicates whether rows that only a fetch join repeats count once */
    FromClauses(Scope scope, boolean dropsDuplicates) {
        this.scope = scope;
        this.dropsDuplicates = dropsDuplicates;
    }

    void declare(SqmRoot<?> root) {
        scope.beginRoot();
        PathTarget.InRow entity = null;
        if (root instanceof SqmDerivedRoot<?> derived) {
            scope.declare(root, derived(derived.getQueryPart().getQueryPart(), root));
        } else if (root instanceof SqmCteRoot<?> cte) {
            scope.declare(root, common(cte.getCte(), root));
        } else if (root instanceof SqmFunctionRoot) {
            throw setReturningFunction();
        } else if (!root.isCorrelated()) {
            entity = Joins.entities(scope.compilation.model(root.getModel()), scope);
            scope.declare(root, entity);
        }
        List<SqmJoin<?, ?>> joins = new ArrayList<>();
        collectJoins(root, joins);
        // A condition may name a variable of another branch, so the text's order counts where Hibernate has kept it
        // whole.
        List<SqmJoin<?, ?>> inText = root.getOrderedJoins();
        (inText != null && inText.containsAll(joins) ? inText : joins)
                .stream().filter(join -> !join.isCorrelated()).forEach(this::declare);
        if (entity != null) {
            // A root's restrictions stand in the WHERE clause, so they come after any right join.
            Joins.restricted(entity, scope);
        }
    }

    private static SemanticException setReturningFunction() {
        return Unsupported.construct("a function in FROM");
    }

    private static void collectJoins(SqmFrom<?, ?> from, List<SqmJoin<?, ?>> joins) {
        for (SqmJoin<?, ?> join : from.getSqmJoins()) {
            joins.add(join);
            collectJoins(join, joins);
        }
        from.getSqmTreats().forEach(treated -> collectJoins(treated, joins));
    }

    private void declare(SqmJoin<?, ?> join) {

        switch (hasSoftDeletion(join) ? SqmJoinType.LEFT : join.getSqmJoinType()) {
            case INNER, CROSS -> innerJoin(join);
            case LEFT -> scope.leftJoin(isDispensable(join), () -> innerJoin(join));
            case RIGHT -> scope.rightJoin(Paths.entity(innerJoin(join), scope));
            case FULL -> throw Unsupported.construct("FULL JOIN");
        }
    }

    /** Hibernate makes every join of such a collection a left join, so programs count on getting the empty ones. */
    private boolean hasSoftDeletion(SqmJoin<?, ?> join) {
        if (!(join instanceof SqmAttributeJoin<?, ?> joined
                && joined.getAttribute().isCollection()
                && scope.compilation.sql().hasSoftDeletion())) {
            return false;
        }
        return scope.compilation
                .sql()
                .isSoftDeleted(CollectionExpressions.collection(joined, scope).attribute());
    }

    private PathTarget innerJoin(SqmJoin<?, ?> join) {
        PathTarget place = target(join);
        scope.declare(join, place);
        restrict(join, place);
        return place;
    }

    private boolean isDispensable(SqmJoin<?, ?> join) {
        return join instanceof SqmAttributeJoin<?, ?> attributeJoin
                && (!attributeJoin.getAttribute().isCollection() || (attributeJoin.isFetched() && dropsDuplicates));
    }

    private PathTarget target(SqmJoin<?, ?> join) {
        if (join instanceof SqmTreatedPath<?, ?> treated && treated.getWrappedPath() instanceof SqmJoin<?, ?> wrapped) {
            PathTarget place = target(wrapped);
            scope.declare(wrapped, place);
            return place;
        }
        if (join instanceof SqmAttributeJoin || join instanceof SqmPluralPartJoin) {
            PathTarget from = Paths.resolve(requireNonNull(join.getLhs()), scope);
            return Joins.join(Paths.step(from, join.getReferencedPathSource().getPathName(), scope), scope);
        }
        if (join instanceof SqmDerivedJoin<?> derived) {
            return derived(derived.getQueryPart().getQueryPart(), join);
        }
        if (join instanceof SqmCteJoin<?> cte) {
            return common(cte.getCte(), join);
        }
        if (join.getReferencedPathSource() instanceof EntityDomainType<?> entity) {
            if (join.getSqmJoinType() != SqmJoinType.CROSS
                    && join.getJoinPredicate() == null
                    && join.getSqmTreats().isEmpty()) {
                throw new SemanticException("Entity join did not specify a join condition for " + entity.getName()
                        + ". Give it one with ON, or use CROSS JOIN.");
            }
            return Joins.restricted(Joins.entities(scope.compilation.model(entity), scope), scope);
        }
        throw setReturningFunction();
    }

    /** A join that is treated as subclasses reaches only those. */
    private void restrict(SqmJoin<?, ?> join, PathTarget place) {
        List<SqmFrom<?, ?>> forms = new ArrayList<>(List.of(join));
        forms.addAll(join.getSqmTreats());
        List<Expr> types = new ArrayList<>();
        for (SqmFrom<?, ?> form : forms) {
            if (form instanceof SqmTreatedPath<?, ?> treated) {
                types.add(Paths.isOfType(place, treated, scope));
            }
            if (form instanceof SqmJoin<?, ?> joined && joined.getJoinPredicate() != null) {
                scope.require(Predicates.of(joined.getJoinPredicate(), scope));
            }
        }
        if (!types.isEmpty()) {
            scope.require(BooleanExpr.or(types));
        }
    }

    private PathTarget common(SqmCteStatement<?> cte, SqmFrom<?, ?> variable) {
        String name = cte.getCteTable().getCteName();
        if (!scope.compilation.expanding.add(name)) {
            throw Unsupported.construct("the recursive WITH query " + name);
        }
        PathTarget place = derived(cte.getCteDefinition().getQueryPart(), variable);
        scope.compilation.expanding.remove(name);
        return place;
    }

    private PathTarget derived(SqmQueryPart<?> query, SqmFrom<?, ?> variable) {
        Selects.QueryPart part = Selects.nested(query, scope);
        int slot = scope.compilation.newSlot();
        scope.add(new Source.Derived(slot, part.plan()));
        TupleType<?> type = (TupleType<?>) variable.getReferencedPathSource().getPathType();
        Map<String, PathTarget> parts = new LinkedHashMap<>();
        for (int i = 0; i < part.outputs().size(); i++) {
            ValueModel model = scope.compilation.types.modelOf(part.outputs().get(i));
            parts.put(type.getComponentName(i), new PathTarget.Value(new Access.Item(slot, i), model, null));
        }
        return new PathTarget.Named(parts, null);
    }
}
