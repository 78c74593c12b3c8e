package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.spi.Snapshot;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Improves a plan by the sizes of its ranges, where the store can tell those at once. Costs are counted in entities that a
 * scan of the kind goes through. Matches are taken to be spread evenly over the query's order; in case they are not, a plan
 * that reads in order keeps its best alternative for the {@link AdaptiveScan}.
 */
final class PlanChoice {
    /** Fetching so few entities is never worth a scan, nor the counting of the kind. */
    private static final int FEW = 200;

    /** With more ranges, counting them would take a good part of the time that reading them does. */
    private static final int MOST_RANGES = 64;

    /** A scan decodes about so many whole entities in the time that it takes to fetch one by its index entry. */
    private static final int COST_OF_FETCH = 4;

    private static final long UNKNOWN = -1;

    private final Snapshot snapshot;
    private final IndexAccess wholeKind;

    private final @Nullable Coverage coverage;

    private PlanChoice(Snapshot snapshot, IndexAccess wholeKind, @Nullable Coverage coverage) {
        this.snapshot = snapshot;
        this.wholeKind = wholeKind;

        this.coverage = coverage;
    }

    /** Only a query that needs some properties may get another order than its shape's, since it is not paged by cursor. */
    static IndexPlan of(QueryExecution execution, KindInfo kind, Snapshot snapshot) {
        Query query = execution.query;
        IndexPlan offered = execution.offered;
        boolean keepsOrder =
                query.needed() == null || !query.isInAnyOrder() || query.start() != null || query.end() != null;
        boolean isOrderFree = !keepsOrder || offered.order().equals(Order.BY_KEY);
        boolean mayScan = offered.covered()
                && isOrderFree
                && execution.scansColumns
                && execution.probablyNeeded() == Long.MAX_VALUE
                && query.offset() == 0
                && !query.isKeysOnly()
                && query.projection().isEmpty()
                && !query.filters().isEmpty();
        if (!mayScan && offered.selective().isEmpty()) {
            return offered;
        }
        Coverage coverage = Coverage.of(query, execution.catalog, offered, execution.mode);
        IndexAccess only = offered.onlyAccess();
        if (mayScan
                && !keepsOrder
                && coverage != null
                && execution.branches.size() == 1
                && only != null
                && !coverage.isBy(List.of(only))
                && coverage.isPossibleIn(kind)) {
            IndexPlan covering = execution.planner.through(kind, coverage);
            if (covering != null) {
                return covering;
            }
        }
        if (!snapshot.countsCheaply() || query.ancestor() != null || Branch.searches(query)) {
            return offered;
        }
        Branch anything = new Branch(List.of(), Map.of(), null);
        IndexAccess wholeKind = new IndexAccess(
                IndexSource.entities(kind, execution.catalog.namespaceId(query.namespace())),
                query,
                anything,
                List.of());
        PlanChoice choice = new PlanChoice(snapshot, wholeKind, coverage);
        return mayScan ? choice.orScan(offered) : choice.among(offered, execution.probablyNeeded());
    }

    /** For a plan whose ranges hold only matches, which are all wanted in key order or in any: a scan, if they are many. */
    private IndexPlan orScan(IndexPlan covered) {
        IndexAccess only = covered.onlyAccess();
        List<IndexAccess> accesses = only == null ? List.of() : List.of(only);
        if (only == null || costOfRow(accesses) == 1) {
            return covered;
        }
        long size = size(accesses);
        return size > FEW && size * COST_OF_FETCH > size(List.of(wholeKind))
                ? new IndexPlan(Order.BY_KEY, List.of(List.of(wholeKind)), false, false, List.of())
                : covered;
    }

    /** @param needed how many results will probably be taken */
    private IndexPlan among(IndexPlan plan, long needed) {
        List<IndexAccess> best = List.of();
        long fewest = Long.MAX_VALUE;
        double cost = Double.MAX_VALUE;
        for (List<IndexAccess> union : plan.selective()) {
            long size = size(union);
            if (size == UNKNOWN) {
                return plan;
            }
            fewest = Math.min(fewest, size);
            if ((double) size * costOfRow(union) < cost) {
                cost = (double) size * costOfRow(union);
                best = union;
            }
        }
        if (fewest > FEW) {
            long all = size(List.of(wholeKind));
            best = all < cost ? List.of(wholeKind) : best;
            cost = Math.min((double) all, cost);
        }
        double share = Math.min(1, (double) needed / Math.max(1, fewest));
        if (plan.ordered() == null || cost < share * costInOrder(plan.ordered()) || fewest <= Math.min(FEW, needed)) {
            return new IndexPlan(plan.order(), null, false, false, List.of(best));
        }
        boolean isSure = share == 1 || best.contains(wholeKind);
        return new IndexPlan(plan.order(), plan.ordered(), false, false, isSure ? List.of() : List.of(best));
    }

    /** An intersection is no larger than its smallest part. One that cannot be counted is left to be tried. */
    private double costInOrder(List<List<IndexAccess>> byBranch) {
        double cost = 0;
        for (List<IndexAccess> intersected : byBranch) {
            long size = intersected.stream()
                    .mapToLong(access -> size(List.of(access)))
                    .min()
                    .orElse(0);
            cost += (double) Math.max(0, size) * costOfRow(intersected);
        }
        return cost;
    }

    private int costOfRow(List<IndexAccess> accesses) {
        boolean fetches = accesses.stream().anyMatch(access -> access.source().index() != null)
                && (coverage == null || !coverage.isBy(accesses));
        return fetches ? COST_OF_FETCH : 1;
    }

    private long size(List<IndexAccess> union) {
        if (union.stream().mapToLong(IndexAccess::combinations).sum() > MOST_RANGES) {
            return UNKNOWN;
        }
        long size = 0;
        for (IndexAccess access : union) {
            for (RangePlan range : access.ranges(null)) {
                size += snapshot.count(range.range());
            }
        }
        return size;
    }
}
