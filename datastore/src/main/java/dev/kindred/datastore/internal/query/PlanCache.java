package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the plans that suit any values in a query's filters, which are those that read one whole index. */
public final class PlanCache {
    private static final int MOST = 2_048;

    private volatile @Nullable OfCatalog known;

    private record OfCatalog(Catalog catalog, Map<QueryShape, Choice> choices) {}

    /** All that the planner looks at in a query whose equalities have one value each. */
    private record QueryShape(
            Mode mode,
            @Nullable String kind,
            String namespace,
            List<String> equalities,
            List<String> inequalities,
            List<Sort> sorts,
            boolean inAnyOrder) {}

    /** @param fixed the places of the access's equalities among the query's */
    private record Choice(Order order, IndexSource source, List<Integer> fixed, boolean exact) {
        IndexPlan planFor(Query query, Branch branch) {
            List<EqualityFilter> equalities = new ArrayList<>(fixed.size());
            fixed.forEach(place -> equalities.add(branch.equalities().get(place)));
            return new IndexPlan(
                    order,
                    List.of(List.of(new IndexAccess(source, query, branch, equalities))),
                    true,
                    exact,
                    List.of());
        }
    }

    @SuppressWarnings("ReferenceEquality") // programs may see one version of the catalog in different terms
    IndexPlan planFor(Query query, Mode mode, List<Branch> branches, Catalog catalog, Supplier<IndexPlan> planner) {
        QueryShape shape = branches.size() == 1 ? shapeOf(query, mode, branches.get(0)) : null;
        if (shape == null) {
            return planner.get();
        }
        OfCatalog current = known;
        if (current == null || current.catalog != catalog || current.choices.size() > MOST) {
            current = new OfCatalog(catalog, new ConcurrentHashMap<>());
            known = current;
        }
        Choice choice = current.choices.get(shape);
        if (choice != null) {
            return choice.planFor(query, branches.get(0));
        }
        IndexPlan plan = planner.get();
        IndexAccess only = plan.covered() ? plan.onlyAccess() : null;
        // An index that lacks the entities without a value serves some values and not others.
        if (only != null && only.source().absent().isEmpty()) {
            List<Integer> fixed = only.fixed().stream()
                    .map(only.branch().equalities()::indexOf)
                    .toList();
            current.choices.put(shape, new Choice(plan.order(), only.source(), fixed, plan.exact()));
        }
        return plan;
    }

    private static @Nullable QueryShape shapeOf(Query query, Mode mode, Branch branch) {
        if (query.ancestor() != null || !query.projection().isEmpty() || branch.search() != null) {
            return null;
        }
        List<String> equalities = new ArrayList<>(branch.equalities().size());
        for (EqualityFilter equality : branch.equalities()) {
            if (!equality.isSingle()) {
                return null;
            }
            equalities.add(equality.property);
        }
        return new QueryShape(
                mode,
                query.kind(),
                query.namespace(),
                equalities,
                List.copyOf(branch.inequalities().keySet()),
                query.sorts(),
                query.isInAnyOrder());
    }
}
