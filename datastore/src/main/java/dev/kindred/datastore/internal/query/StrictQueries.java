package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The queries that App Engine refuses. It splits OR, IN and != into sub-queries, each of which must pass. */
public final class StrictQueries {
    private static final int MERGED_SUBQUERIES = 30;

    private StrictQueries() {}

    public static void check(Query query) {
        QueryRules.check(query);
        if (Branch.searches(query)) {
            throw refusal("a query has no full-text search. Run it without kindred.strict");
        }
        List<Branch> branches = Branch.of(query);
        QueryRules.checkDistinct(query, Order.of(query, branches));
        long merged = 0;
        for (Branch branch : branches) {
            checkBranch(query, branch);
            merged += sideBySide(query, branch);
        }
        if (merged > MERGED_SUBQUERIES) {
            throw refusal("a query merges at most " + MERGED_SUBQUERIES
                    + " sub-queries for its OR, IN and != filters. Split it, or sort by the IN property first");
        }
        if (merged > 1 && query.isKeysOnly() && !query.sorts().stream().allMatch(StrictQueries::isByKey)) {
            throw refusal("a keys-only query that merges OR or IN sub-queries can sort by key only. Load the entities");
        }
        if (isSplit(branches) && (query.start() != null || query.end() != null)) {
            throw refusal("a query with OR, IN or != takes no cursor. Use an offset");
        }
    }

    /** Whether a query has inequalities on several properties, or on another than it first sorts by. */
    public static boolean needsFirestore(Query query) {
        return query.kind() != null
                && Branch.of(query).stream().anyMatch(branch -> {
                    Set<String> unequal = branch.inequalities().keySet();
                    List<Sort> sorts = effectiveSorts(query, branch);
                    return unequal.size() > 1
                            || (unequal.size() == 1
                                    && !sorts.isEmpty()
                                    && !unequal.contains(sorts.get(0).property()));
                });
    }

    /** The index that App Engine would ask for, if those in the catalog do not serve the query. */
    public static Optional<Index> missingIndex(Query query, Catalog catalog) {
        String kind = query.kind();
        if (kind == null || Metadata.isQueryable(kind)) {
            return Optional.empty();
        }
        KindInfo info = catalog.kind(kind);
        List<Index> declared = info == null
                ? List.of()
                : info.indexes().stream()
                        .filter(IndexInfo::isMaintained)
                        .map(IndexInfo::definition)
                        .filter(index -> !IndexMaintainer.of(index).isConstraint())
                        .toList();
        return Branch.of(query).stream()
                .map(branch -> RequiredIndex.of(query, branch, effectiveSorts(query, branch)))
                .filter(need -> !need.isBuiltIn() && !need.isMetBy(declared))
                .findFirst()
                .map(need -> need.asIndex(kind));
    }

    static boolean isSplit(List<Branch> branches) {
        return branches.size() > 1
                || branches.stream().anyMatch(branch -> !splits(branch).isEmpty());
    }

    /** Into how many sub-queries the filters on each property split a branch, where that is more than one. */
    private static Map<String, Long> splits(Branch branch) {
        Map<String, Long> splits = new HashMap<>();
        for (EqualityFilter equality : branch.equalities()) {
            if (!equality.isSingle() && !equality.isOneAddress) {
                splits.merge(equality.property, (long) equality.ranks.size(), StrictQueries::times);
            }
        }
        branch.inequalities().forEach((property, inequality) -> {
            if (inequality.excludesValues()) {
                splits.merge(property, (long) inequality.intervals().size(), StrictQueries::times);
            }
        });
        return splits;
    }

    /** Sub-queries follow each other, and need no merging, if there is no sort or they differ in the leading ones. */
    private static long sideBySide(Query query, Branch branch) {
        Map<String, Long> splits = splits(branch);
        for (Sort sort : query.sorts()) {
            if (splits.remove(sort.property()) == null) {
                break;
            }
        }
        return query.sorts().isEmpty() ? 1 : splits.values().stream().reduce(1L, StrictQueries::times);
    }

    private static long times(long a, long b) {
        return Math.min(Integer.MAX_VALUE, a * b);
    }

    private static void checkBranch(Query query, Branch branch) {
        Set<String> unequal = branch.inequalities().keySet();
        List<Sort> sorts = effectiveSorts(query, branch);
        if (unequal.size() > 1) {
            throw refusal("inequalities may touch one property, not " + unequal + ". Filter on the others in memory");
        }
        for (String property : unequal) {
            // A != is split before any sort is dropped.
            List<Sort> counting =
                    requireNonNull(branch.inequalities().get(property)).excludesValues() ? query.sorts() : sorts;
            if (!counting.isEmpty() && !counting.get(0).property().equals(property)) {
                throw refusal("a query with an inequality on '" + property + "' must sort by that first, not by '"
                        + counting.get(0).property() + "'");
            }
            if (query.isDistinct() && !query.projection().contains(property)) {
                throw refusal("a distinct query must project '" + property + "', which has an inequality");
            }
        }
        for (String property : query.projection()) {
            if (!branch.equalitiesOn(property).isEmpty()) {
                throw refusal("'" + property + "' cannot be projected, as it has an equality or IN filter");
            }
        }
        String kind = query.kind();
        if (kind == null || Metadata.isQueryable(kind)) {
            if (!QueryRules.filtersKeysOnly(branch) || !sorts.stream().allMatch(Sort.asc(Query.KEY)::equals)) {
                throw refusal("a query on " + (kind == null ? "any kind" : kind)
                        + " can filter by key only, and sort by ascending key");
            }
            if (kind != null && query.ancestor() != null && !kind.equals(Metadata.PROPERTY)) {
                throw refusal("a query on " + kind + " takes no ancestor");
            }
        }
    }

    /** The sorts that can make a difference within one sub-query. */
    private static List<Sort> effectiveSorts(Query query, Branch branch) {
        Map<String, Sort> sorts = new LinkedHashMap<>();
        for (Sort sort : branch.equalitiesOn(Query.KEY).isEmpty() ? query.sorts() : List.<Sort>of()) {
            if (branch.equalitiesOn(sort.property()).isEmpty()
                    || branch.inequalities().containsKey(sort.property())) {
                sorts.putIfAbsent(sort.property(), sort);
            }
            if (isByKey(sort)) {
                break;
            }
        }
        return List.copyOf(sorts.values());
    }

    private static boolean isByKey(Sort sort) {
        return sort.property().equals(Query.KEY);
    }

    private static IllegalArgumentException refusal(String rule) {
        return new IllegalArgumentException("In strict mode, as on App Engine, " + rule + ".");
    }
}
