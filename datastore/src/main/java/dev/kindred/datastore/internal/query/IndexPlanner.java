package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.text.TextQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the indexes for a query. The filter comes as {@link Branch}es, one for each alternative. For each, the
 * planner lists every {@link IndexAccess} that misses none of its entities, and intersects those that come in the
 * query's order. If their ranges ensure the whole filter, that is the plan.
 *
 * <p>Otherwise it also offers the narrowest accesses in any order, to be sorted in memory. It has no statistics, so
 * {@link AdaptiveScan} chooses between those by trying.
 */
final class IndexPlanner {
    private static final int MAX_ALTERNATIVES = 4;

    private final Query query;
    private final List<Branch> branches;
    private final Catalog catalog;
    private final boolean indexedOnly;

    IndexPlanner(Query query, List<Branch> branches, Catalog catalog, Mode mode) {
        this.query = query;
        this.branches = branches;
        this.catalog = catalog;
        this.indexedOnly = mode.seesIndexedValuesOnly();
    }

    IndexPlan plan() {
        KindInfo only = query.kind() == null || !Order.isPlainScan(query) ? null : catalog.kind(query.kind());
        if (only != null && catalog.namespaceId(query.namespace()) != 0) {
            IndexAccess all = new IndexAccess(
                    IndexSource.entities(only, catalog.namespaceId(query.namespace())),
                    query,
                    branches.get(0),
                    List.of());
            return new IndexPlan(Order.BY_KEY, List.of(List.of(all)), true, !catalog.mayExpire(only.name()), List.of());
        }
        IndexPlan plan = plan(Order.of(query, branches));
        if (plan.covered() || !query.isInAnyOrder() || query.isDistinct()) {
            return plan;
        }
        return inOrderOfAnIndex(plan).orElseGet(() -> plan.ordered() == null ? plan(Order.BY_KEY) : plan);
    }

    /** An index with further columns decides the filters too, if the results may come in the order of those. */
    private Optional<IndexPlan> inOrderOfAnIndex(IndexPlan uncovered) {
        // In strict mode an order drops the entities that lack its properties.
        if (indexedOnly
                || branches.size() != 1
                || !query.projection().isEmpty()
                || branches.get(0).search() != null) {
            return Optional.empty();
        }
        for (List<IndexAccess> union : uncovered.selective()) {
            IndexAccess access = union.get(0);
            if (union.size() == 1 && access.ensures().size() == demands(access.branch())) {
                return Optional.of(plan(access.ownOrder())).filter(IndexPlan::covered);
            }
        }
        return Optional.empty();
    }

    /** For a query in any order, a plan that gives the same results from an index which holds all that it reads; or null. */
    @Nullable
    IndexPlan through(KindInfo kind, Coverage coverage) {
        Branch branch = branches.get(0);
        int namespace = catalog.namespaceId(query.namespace());
        return IndexSource.of(kind, namespace, query.ancestor(), query.properties(), indexedOnly).stream()
                .filter(source -> coverage.by(source) != null)
                .flatMap(source -> IndexAccess.all(source, query, branch).stream())
                .filter(access -> access.ensures().size() == demands(branch))
                .map(access -> plan(access.ownOrder()))
                .filter(plan -> plan.exact() && plan.onlyAccess() != null && coverage.isBy(List.of(plan.onlyAccess())))
                .findFirst()
                .orElse(null);
    }

    IndexPlan plan(Order order) {
        Set<String> properties = new LinkedHashSet<>();
        for (Branch branch : branches) {
            branch.equalities().forEach(equality -> properties.add(equality.property));
            properties.addAll(branch.inequalities().keySet());
        }
        order.sorts().forEach(sort -> properties.add(sort.property()));

        List<List<IndexAccess>> ordered = new ArrayList<>();
        List<List<IndexAccess>> narrowest = new ArrayList<>();
        boolean covered = true;
        int namespace = catalog.namespaceId(query.namespace());
        List<KindInfo> kinds = namespace == 0 ? List.of() : kinds();
        for (KindInfo kind : kinds) {
            List<IndexSource> sources = IndexSource.of(kind, namespace, query.ancestor(), properties, indexedOnly);
            for (Branch branch : branches) {
                List<IndexAccess> ways = new ArrayList<>();
                sources.forEach(source -> ways.addAll(IndexAccess.all(source, query, branch)));
                List<IndexAccess> intersected = order.isByRank() ? rankable(ways, branch) : intersection(ways, order);
                ordered.add(intersected);
                covered &= !intersected.isEmpty() && ensured(intersected).size() == demands(branch);
                narrowest.add(ways);
            }
        }
        if (covered) {
            boolean exact = query.projection().isEmpty() && searchesAreDecided(order);
            for (KindInfo kind : kinds) {
                exact = exact && entriesAreResults(kind, properties, order, ordered);
            }
            return new IndexPlan(order, ordered, true, exact, List.of());
        }
        boolean isOrdered = ordered.stream().noneMatch(List::isEmpty);
        if (isOrdered && order.isByRank()) {
            return new IndexPlan(order, ordered, false, false, List.of());
        }
        return new IndexPlan(
                order, isOrdered ? ordered : null, false, false, selective(narrowest, isOrdered ? ordered : null));
    }

    /** The accesses whose postings give the rank of each of a branch's entities; none while the postings are not ready. */
    private static List<IndexAccess> rankable(List<IndexAccess> ways, Branch branch) {
        TextQuery search = branch.search();
        if (search == null) {
            return List.of();
        }
        if (search.terms().isEmpty()) {
            return ways.stream().filter(way -> way.source().ranks()).limit(1).toList();
        }
        List<IndexAccess> intersected = intersection(ways, Order.BY_KEY);
        return ensured(intersected).containsAll(branch.equalitiesOn(IndexInfo.WORDS)) ? intersected : List.of();
    }

    /** Phrases and prefixes are checked on the entities, and so is which of several branches ranks one best. */
    private boolean searchesAreDecided(Order order) {
        for (Branch branch : branches) {
            if (branch.search() != null && !branch.search().hasOnlyTerms()) {
                return false;
            }
        }
        return !order.isByRank() || branches.size() == 1;
    }

    private List<KindInfo> kinds() {
        String name = query.kind();
        if (name != null) {
            KindInfo kind = catalog.kind(name);
            return kind == null ? List.of() : List.of(kind);
        }
        Key ancestor = query.ancestor();
        return catalog.kinds().values().stream()
                .filter(kind -> ancestor == null
                        || kind.name().equals(ancestor.kind())
                        || kind.ancestors().contains(ancestor.kind()))
                .toList();
    }

    private int demands(Branch branch) {
        return branch.equalities().size() + branch.inequalities().size() + (query.ancestor() == null ? 0 : 1);
    }

    private static Set<Object> ensured(List<IndexAccess> accesses) {
        Set<Object> ensured = new HashSet<>();
        accesses.forEach(access -> ensured.addAll(access.ensures()));
        return ensured;
    }

    /** Takes ordered accesses one by one, each time the one that ensures most of what is left. */
    private static List<IndexAccess> intersection(List<IndexAccess> ways, Order order) {
        List<IndexAccess> ordered = new ArrayList<>(ways);
        ordered.removeIf(way -> !way.gives(order));
        if (ordered.size() <= 1) {
            return ordered;
        }
        List<IndexAccess> chosen = new ArrayList<>();
        Set<Object> ensured = new HashSet<>();
        while (true) {
            IndexAccess best = null;
            int bestGain = chosen.isEmpty() ? -1 : 0;
            for (IndexAccess way : ordered) {
                Set<Object> gained = way.ensures();
                gained.removeAll(ensured);
                if (gained.size() > bestGain) {
                    best = way;
                    bestGain = gained.size();
                }
            }
            if (best == null) {
                return chosen;
            }
            chosen.add(best);
            ensured.addAll(best.ensures());
        }
    }

    /** A list gives its entity several entries, and strict mode must not see what declared indexes add. */
    private boolean entriesAreResults(
            KindInfo kind, Set<String> properties, Order order, List<List<IndexAccess>> ordered) {
        if (catalog.mayExpire(kind.name())) {
            return false;
        }
        boolean hasSurplus = indexedOnly
                && ordered.stream()
                        .flatMap(List::stream)
                        .anyMatch(access -> access.source().isDeclared());
        for (String name : properties) {
            if (name.equals(Query.KEY) || name.equals(Query.ID) || name.equals(Query.RANK)) {
                continue;
            }
            PropertyInfo property = kind.property(Collation.propertyOf(name));
            if (hasSurplus
                    && (property == null
                            || property.has(PropertyInfo.MISSING | PropertyInfo.UNINDEXED)
                            || property.defaultValue() != null
                            || name.contains("."))) {
                return false;
            }

            // Embedded entities may have several values that the catalog has not counted: defaults, and hidden ones.
            if ((property == null || property.has(PropertyInfo.MULTIPLE) || mayRepeat(kind, name))
                    && (order.sorts().stream().anyMatch(sort -> sort.property().equals(name))
                            || order.lists().stream().anyMatch(list -> list.property.equals(name)))) {
                return false;
            }
        }
        return true;
    }

    private static boolean mayRepeat(KindInfo kind, String name) {
        for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
            PropertyInfo above = kind.property(name.substring(0, dot));
            if (above != null && above.has(PropertyInfo.MULTIPLE | PropertyInfo.HIDES)) {
                return true;
            }
        }
        return false;
    }

    private static List<List<IndexAccess>> selective(
            List<List<IndexAccess>> waysByBranch, @Nullable List<List<IndexAccess>> ordered) {
        List<List<IndexAccess>> ranked =
                waysByBranch.stream().map(IndexPlanner::ranked).toList();
        if (ranked.size() > 1) {
            List<IndexAccess> union = ranked.stream().map(ways -> ways.get(0)).toList();
            Optional<IndexAccess> whole =
                    union.stream().filter(way -> way.ensures().isEmpty()).findFirst();
            if (whole.isEmpty()) {
                return List.of(union);
            }
            // One scan of the kind serves every branch.
            return ordered == null ? List.of(List.of(whole.get())) : List.of();
        }
        Set<Object> ensuredInOrder = ordered == null ? null : ensured(ordered.get(0));
        return ranked.get(0).stream()
                .filter(way -> ensuredInOrder == null || !ensuredInOrder.containsAll(way.ensures()))
                .limit(MAX_ALTERNATIVES)
                .map(List::of)
                .toList();
    }

    /** The accesses that no other outdoes, those with the most equalities first. */
    private static List<IndexAccess> ranked(List<IndexAccess> ways) {
        List<IndexAccess> sorted = new ArrayList<>(ways);
        sorted.sort(Comparator.<IndexAccess>comparingInt(way -> -way.ensures().size())
                .thenComparingInt(way -> -way.fixed().size())
                .thenComparingInt(way -> way.rest().size()));
        List<IndexAccess> kept = new ArrayList<>();
        for (IndexAccess way : sorted) {
            if (kept.stream().noneMatch(better -> better.ensures().containsAll(way.ensures()))) {
                kept.add(way);
            }
        }
        return kept;
    }

    /** The index that would cover the first branch that needs one, if any can. */
    @Nullable
    Index suggestion(IndexPlan plan) {
        String kind = query.kind();
        if (kind == null || takesNoIndex(plan)) {
            return null;
        }
        KindInfo info = catalog.kind(kind);
        for (Branch branch : branches) {
            List<Sort> columns = new ArrayList<>();
            branch.equalities().forEach(equality -> columns.add(Sort.asc(equality.property)));
            plan.order().sorts().stream()
                    .filter(sort -> branch.inequalities().containsKey(sort.property())
                            || branch.equalitiesOn(sort.property()).isEmpty())
                    .forEach(columns::add);
            if (plan.order().sorts().isEmpty()) {
                branch.inequalities().keySet().stream().limit(1).forEach(name -> columns.add(Sort.asc(name)));
            }
            columns.removeIf(column -> column.property().equals(Query.KEY));
            boolean byAncestor = query.ancestor() != null
                    && columns.size() > branch.equalities().size();
            if (columns.size() == 1 && !byAncestor) {
                columns.set(0, Sort.asc(columns.get(0).property()));
            }
            Index index = columns.isEmpty() ? null : new Index(kind, columns, byAncestor, false);
            if (index != null && !exists(info, index)) {
                return index;
            }
        }
        return null;
    }

    /** Null if the plan needs no other index, or no index of values could serve it. */
    @Nullable
    LackedIndexes lacked(IndexPlan plan) {
        return takesNoIndex(plan) ? null : new LackedIndexes(query, branches, plan.order());
    }

    private boolean takesNoIndex(IndexPlan plan) {
        return plan.covered()
                || query.kind() == null
                || Branch.searches(query)
                || plan.order().isByRank();
    }

    static boolean exists(@Nullable KindInfo kind, Index index) {
        if (kind == null || kind.index(index) != null) {
            return true;
        }
        PropertyInfo first = kind.property(index.columns().get(0).property());
        return index.columns().size() == 1
                && !index.ancestor()
                && first != null
                && kind.hasWholeIndex(first.name())
                && !first.has(PropertyInfo.MISSING);
    }
}
