package dev.kindred.internal.hibernate.query.compile;

import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import jakarta.persistence.metamodel.Attribute.PersistentAttributeType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.query.sqm.tree.SqmJoinType;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.domain.AbstractSqmSpecificPluralPartPath;
import org.hibernate.query.sqm.tree.domain.SqmFunctionPath;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.domain.SqmPluralPartJoin;
import org.hibernate.query.sqm.tree.domain.SqmTreatedPath;
import org.hibernate.query.sqm.tree.expression.SqmLiteral;
import org.hibernate.query.sqm.tree.expression.SqmTuple;
import org.hibernate.query.sqm.tree.from.SqmAttributeJoin;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.query.sqm.tree.from.SqmJoin;
import org.hibernate.query.sqm.tree.select.SqmQuerySpec;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectableNode;
import org.jspecify.annotations.Nullable;

/**
 * The outputs of a statement's outermost query, where entities are read whole and fetch joins count.
 *
 * <p>A fetch join is an ordinary join in the plan, and a {@link Fetch} that loads the attribute once the results are
 * known. If the query names the fetched elements or joins on from them, extra outputs after the selected ones say which
 * elements it kept: see {@link FilteredFetch}.
 */
final class SelectedItems implements Selects.Outputs {
    private final SqmSelectStatement<?> statement;
    private final List<SqmSelectableNode<?>> leaves;
    private final List<List<Fetch>> fetches = new ArrayList<>();
    private final List<FilteredFetch> filtered = new ArrayList<>();
    private final List<Expr> extras = new ArrayList<>();

    SelectedItems(SqmSelectStatement<?> statement) {
        this.statement = statement;
        this.leaves = Selects.leaves(statement.getQueryPart().getFirstQuerySpec());
    }

    @Override
    public TypedExpr item(SqmTypedNode<?> node, Scope scope) {
        if (node instanceof SqmTuple<?> tuple) {
            return array(tuple, scope);
        }
        if (Expressions.isUntyped(node) && !(node instanceof SqmLiteral) && Types.javaType(node) == Object.class) {
            return Expressions.of(node, new TypedExpr(Constant.NULL, Types.UNCHANGED, Object.class), scope);
        }
        if (!(node instanceof SqmPath<?> path)
                || node instanceof AbstractSqmSpecificPluralPartPath
                || node instanceof SqmFunctionPath) {
            return Expressions.of(node, null, scope);
        }
        PathTarget place = Paths.resolve(path, scope);

        if (Paths.target(place) == null) {
            return Expressions.of(node, null, scope);
        }
        PathTarget.InRow entity = Paths.entity(place, scope);
        return new TypedExpr(
                entity.guarded(new Access.Slot(entity.slot())),
                new ValueModel.Reference(entity.type(), false),
                entity.type().javaType());
    }

    private TypedExpr array(SqmTuple<?> tuple, Scope scope) {
        List<TypedExpr> parts = tuple.getGroupedExpressions().stream()
                .map(part -> item(part, scope))
                .toList();
        return new TypedExpr(
                new Expr.Tuple(parts.stream().map(TypedExpr::expr).toList()),
                scope.compilation.types.arrayOf(parts),
                Object[].class,
                TypedExpr.foldingOfTuple(parts));
    }

    @Override
    public boolean dropsDuplicates() {
        return statement.containsCollectionFetches()
                && statement.getQueryPart() instanceof SqmQuerySpec
                && leaves.size() == 1
                && leaves.equals(Selects.selection(statement.getQueryPart().getFirstQuerySpec()));
    }

    @Override
    public List<Expr> extras(Scope scope) {
        if (fetches.isEmpty()) {
            Set<SqmFrom<?, ?>> mentioned = Collections.newSetFromMap(new IdentityHashMap<>());
            mentioned.addAll(scope.mentioned);
            for (SqmSelectableNode<?> leaf : leaves) {
                SqmFrom<?, ?> from = variable(leaf);
                fetches.add(
                        from == null
                                ? List.of()
                                : Stream.concat(fetches(from, mentioned, scope).stream(), owner(from, scope))
                                        .toList());
            }
        }
        return extras;
    }

    /** The variable of the FROM clause that an item selects, if it is one. */
    private static @Nullable SqmFrom<?, ?> variable(SqmSelectableNode<?> item) {
        if (item instanceof SqmTreatedPath<?, ?> treated) {
            return variable(treated.getWrappedPath());
        }
        if (item instanceof SqmFrom<?, ?> from) {
            return from;
        }
        return item instanceof SqmPath<?> path
                        && path.getLhs() instanceof SqmFrom<?, ?> collection
                        && path.getReferencedPathSource().getPathName().equals(CollectionPart.Nature.ELEMENT.getName())
                ? collection
                : null;
    }

    /** An element that was joined from its owner has that owner loaded, as in Hibernate. */
    private static Stream<Fetch> owner(SqmFrom<?, ?> element, Scope scope) {
        ClassModel type = element instanceof SqmAttributeJoin<?, ?> join
                        && join.getAttribute().isCollection()
                ? Paths.target(Paths.resolve(element, scope))
                : null;
        if (type == null) {
            return Stream.empty();
        }
        Link link = CollectionExpressions.collection(element, scope).attribute().link();
        return type.attributes().stream()
                .filter(back -> link instanceof Link.Referrers referrers
                        ? back.plural() == null && referrers.path().equals(back.property())
                        : link instanceof Link.Children && back.link() instanceof Link.Parent)
                .map(back -> new Fetch(back.name(), List.of()));
    }

    private static Stream<SqmJoin<?, ?>> joins(SqmFrom<?, ?> from) {
        return Stream.concat(
                from.getSqmJoins().stream(), from.getSqmTreats().stream().flatMap(SelectedItems::joins));
    }

    private List<Fetch> fetches(SqmFrom<?, ?> from, Set<SqmFrom<?, ?>> mentioned, Scope scope) {
        List<Fetch> found = new ArrayList<>();
        for (SqmJoin<?, ?> join : joins(from).toList()) {
            if (join instanceof SqmAttributeJoin<?, ?> fetched && fetched.isFetched()) {
                found.add(new Fetch(fetched.getAttribute().getName(), fetches(join, mentioned, scope)));
                if (fetched.getAttribute().isCollection()
                        && statement.getQueryPart() instanceof SqmQuerySpec
                        && isNarrowed(join, mentioned)) {
                    filter(fetched, scope);
                }
            } else if (join instanceof SqmAttributeJoin<?, ?> step
                    && step.getAttribute().getPersistentAttributeType() == PersistentAttributeType.EMBEDDED) {
                List<Fetch> within = fetches(join, mentioned, scope);
                found.addAll(
                        within.isEmpty()
                                ? List.of()
                                : List.of(new Fetch(step.getAttribute().getName(), within)));
            } else if (join instanceof SqmPluralPartJoin) {
                found.addAll(fetches(join, mentioned, scope));
            }
        }
        return List.copyOf(found);
    }

    private static boolean isNarrowed(SqmFrom<?, ?> join, Set<SqmFrom<?, ?>> mentioned) {
        return mentioned.contains(join)
                || joins(join)
                        .anyMatch(nested ->
                                nested.getSqmJoinType() == SqmJoinType.INNER || isNarrowed(nested, mentioned));
    }

    /** Not for a set operation, which compares whole results: extra outputs would upset that. */
    private void filter(SqmAttributeJoin<?, ?> join, Scope scope) {
        PathTarget.Association collection = CollectionExpressions.collection(join, scope);
        PathTarget.Member member = Paths.member(Paths.resolve(join, scope), scope);
        PathTarget.InRow holder = collection.holder();
        if (holder != null) {
            int first = leaves.size() + extras.size();
            extras.add(holder.guarded(new Access.Slot(holder.slot())));
            extras.add(
                    collection.attribute().isKeptByTargets()
                            ? new Access.Slot(Paths.entity(member, scope).slot())
                            : member.position());
            filtered.add(new FilteredFetch(first, collection.attribute(), first + 1));
        }
    }

    List<Integer> resultKey() {
        boolean repeats = statement.containsCollectionFetches() && !(dropsDuplicates() && filtered.isEmpty());
        return IntStream.range(0, repeats ? leaves.size() : 0)
                .filter(i -> leaves.get(i) instanceof SqmPath<?> path && !isInFetchedCollection(path))
                .boxed()
                .toList();
    }

    private static boolean isInFetchedCollection(@Nullable SqmPath<?> path) {
        return path != null
                && ((path instanceof SqmAttributeJoin<?, ?> join
                                && join.isFetched()
                                && join.getAttribute().isCollection())
                        || isInFetchedCollection(path.getLhs()));
    }

    List<Fetch> fetches(int output) {
        return fetches.get(output);
    }

    List<FilteredFetch> filteredFetches() {
        return List.copyOf(filtered);
    }
}
