package dev.kindred.datastore.internal.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ways to answer a query.
 *
 * @param ordered for each branch or kind, the accesses whose intersection lists its entities in the query's order;
 *     null if some branch has none
 * @param covered whether the ranges of {@code ordered} hold matches only
 * @param exact whether, besides, each entry that is not cut is a result, so that entities need no checking
 * @param selective alternatives, the most promising first, each a union of accesses that must be sorted in memory
 */
record IndexPlan(
        Order order,
        @Nullable List<List<IndexAccess>> ordered,
        boolean covered,
        boolean exact,
        List<List<IndexAccess>> selective) {
    /** The access that lists the entities in order by itself; null if it takes several, or a sort. */
    @Nullable
    IndexAccess onlyAccess() {
        return ordered != null && ordered.size() == 1 && ordered.get(0).size() == 1
                ? ordered.get(0).get(0)
                : null;
    }
}
