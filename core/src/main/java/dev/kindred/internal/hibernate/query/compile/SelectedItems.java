package dev.kindred.internal.hibernate.query.compile;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.hibernate.query.sqm.tree.SqmJoinType;
import org.hibernate.query.sqm.tree.SqmTypedNode;
import org.hibernate.query.sqm.tree.domain.AbstractSqmSpecificPluralPartPath;
import org.hibernate.query.sqm.tree.domain.SqmPath;
import org.hibernate.query.sqm.tree.domain.SqmTreatedPath;
import org.hibernate.query.sqm.tree.expression.SqmParameter;
import org.hibernate.query.sqm.tree.from.SqmAttributeJoin;
import org.hibernate.query.sqm.tree.from.SqmFrom;
import org.hibernate.query.sqm.tree.from.SqmJoin;
import org.hibernate.query.sqm.tree.select.SqmQuerySpec;
import org.hibernate.query.sqm.tree.select.SqmSelectStatement;
import org.hibernate.query.sqm.tree.select.SqmSelectableNode;

/** The outputs of a statement's outermost query, where entities are read whole and fetch joins count. */
final class SelectedItems implements Selects.Outputs {
    private final SqmSelectStatement<?> statement;
    private final List<SqmSelectableNode<?>> leaves;
    private final List<List<Fetch>> fetches = new ArrayList<>();
    private final List<Fill> fills = new ArrayList<>();
    private final List<Expr> extras = new ArrayList<>();

    SelectedItems(SqmSelectStatement<?> statement) {
        this.statement = statement;
        this.leaves = Selects.leaves(statement.getQueryPart().getFirstQuerySpec());
    }

    @Override
    public Term item(SqmTypedNode<?> node, Scope scope) {
        if (node instanceof SqmParameter && Types.javaType(node) == Object.class) {
            return Terms.of(node, new Term(Constant.NULL, Types.UNCHANGED, Object.class), scope);
        }
        if (!(node instanceof SqmPath<?> path) || node instanceof AbstractSqmSpecificPluralPartPath) {
            return Terms.of(node, null, scope);
        }
        Place place = Paths.resolve(path, scope);

        if (Paths.target(place) == null) {
            return Terms.of(node, null, scope);
        }
        Place.InRow entity = Paths.entity(place, scope);
        return new Term(
                entity.guarded(new Access.Slot(entity.slot())),
                new ValueModel.Reference(entity.type(), false),
                entity.type().javaType());
    }

    @Override
    public boolean dropsDuplicates() {
        return statement.containsCollectionFetches()
                && statement.getQueryPart() instanceof SqmQuerySpec
                && leaves.size() == 1;
    }

    @Override
    public List<Expr> extras(Scope scope) {
        if (fetches.isEmpty()) {
            Set<SqmFrom<?, ?>> mentioned = Collections.newSetFromMap(new IdentityHashMap<>());
            // A set operation compares whole results, which extra outputs would upset.
            mentioned.addAll(statement.getQueryPart() instanceof SqmQuerySpec ? scope.mentioned : Set.of());
            for (SqmSelectableNode<?> leaf : leaves) {
                SqmTypedNode<?> node = leaf instanceof SqmTreatedPath<?, ?> treated ? treated.getWrappedPath() : leaf;
                fetches.add(node instanceof SqmFrom<?, ?> from ? fetches(from, mentioned, scope) : List.of());
            }
        }
        return extras;
    }

    private static Stream<SqmJoin<?, ?>> joins(SqmFrom<?, ?> from) {
        return Stream.concat(
                from.getSqmJoins().stream(), from.getSqmTreats().stream().flatMap(SelectedItems::joins));
    }

    private List<Fetch> fetches(SqmFrom<?, ?> from, Set<SqmFrom<?, ?>> mentioned, Scope scope) {
        List<Fetch> found = new ArrayList<>();
        for (SqmJoin<?, ?> join : joins(from).toList()) {
            if (join instanceof SqmAttributeJoin<?, ?> fetched && fetched.isFetched()) {
                List<Fetch> nested = fetches(join, mentioned, scope);
                String name = fetched.getAttribute().getName();
                if (mentioned.isEmpty() || !isNarrowed(join, mentioned) || !fill(join, name, nested, scope)) {
                    found.add(new Fetch(name, nested));
                }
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

    private boolean fill(SqmJoin<?, ?> join, String name, List<Fetch> nested, Scope scope) {
        Place from = Paths.resolve(requireNonNull(join.getLhs()), scope);
        ClassModel holder = Paths.target(from);
        Attribute attribute = holder == null ? null : holder.attribute(name);
        Plural plural = attribute == null ? null : attribute.plural();
        if (attribute == null
                || attribute.target() == null
                || plural == null
                || plural.shape() == Plural.Shape.LIST
                || plural.shape() == Plural.Shape.MAP) {
            return false;
        }
        int first = leaves.size() + extras.size();
        extras.add(new Access.Slot(Paths.entity(from, scope).slot()));
        extras.add(
                new Access.Slot(Paths.entity(Paths.resolve(join, scope), scope).slot()));
        fills.add(new Fill(first, attribute, first + 1, nested));
        return true;
    }

    List<Fetch> fetches(int output) {
        return fetches.get(output);
    }

    List<Fill> fills() {
        return List.copyOf(fills);
    }
}
