package dev.kindred.internal.hibernate.query;

import dev.kindred.datastore.internal.spill.ExternalSorter;
import dev.kindred.datastore.internal.spill.MemoryBudget;
import dev.kindred.datastore.internal.spill.RowFormat;
import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.RowRange;
import dev.kindred.internal.plan.Rows;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query that fetches a collection, where a result has a row for each element. An offset or a limit counts
 * results and keeps all their rows, and a scroll gives each result once.
 *
 * <p>Rows are read a cluster at a time: the shortest run of them that the plan's order guarantees to hold all the rows
 * of its results. Without such an order, everything is one cluster, unless a scroll has had the rows of each result brought together.
 */
final class FetchJoinRows implements Rows {
    private final Supplier<Rows> all;
    private Rows rows;

    /** Whether the rows of each result are adjacent, and so a cluster. */
    private boolean regrouped;

    private final List<Integer> key;
    private final int clusteredBy;
    private final RowRange range;
    private final ExecutionState state;
    private Rows cluster = NONE;
    private Object @Nullable [] ahead;
    private long results;

    FetchJoinRows(Plan plan, Object[] outer, List<Integer> key, RowRange range, ExecutionState state) {
        this.all = () -> plan.run(outer, state, new RowRange(0, RowRange.UNLIMITED, range.wanted()));
        this.rows = all.get();
        this.key = key;
        this.clusteredBy = key.contains(plan.clusteredBy()) ? plan.clusteredBy() : -1;
        this.range = range;
        this.state = state;
    }

    @Override
    public Object @Nullable [] next() {
        Object[] row = cluster.next();
        if (row == null) {
            cluster = Rows.of(read(null));
            row = cluster.next();
        }
        return row;
    }

    /** The rows of the next results in the window; none at the end. */
    List<Object[]> nextCluster() {
        MemoryBudget.Share share = state.budget().largeShare();
        try {
            return read(clusteredBy < 0 && !regrouped ? share : null);
        } finally {
            share.clear();
        }
    }

    /** Starts over, with the rows sorted by result, and then by where each result's first row stood. */
    private List<Object[]> regroup() {
        rows.close();
        long[] position = {0};
        Object[][] first = {null};
        rows = all.get()
                .map(row -> new Object[] {RowFormat.keyOf(keyOf(row)), position[0]++, row})
                .sortedBy(new ExternalSorter(state.budget(), RowFormat::compareKeys))
                .map(entry -> {
                    first[0] = first[0] != null && RowFormat.compareKeys(first[0], entry) == 0 ? first[0] : entry;
                    return new Object[] {first[0][1], entry[2]};
                })
                .sortedBy(new ExternalSorter(state.budget(), Comparator.comparing(entry -> (Long) entry[0])))
                .map(entry -> (Object[]) entry[1]);
        regrouped = true;
        ahead = null;
        results = 0;
        return read(null);
    }

    private boolean areInOneCluster(Object[] a, Object[] b) {
        return regrouped
                ? Objects.equals(keyOf(a), keyOf(b))
                : clusteredBy < 0 || SqlComparator.compare(a[clusteredBy], b[clusteredBy]) == 0;
    }

    /** @param share bounds the cluster, unless the caller is going to hold all results anyway */
    private List<Object[]> read(MemoryBudget.@Nullable Share share) {
        List<Object[]> kept = new ArrayList<>();
        ahead = ahead == null ? rows.next() : ahead;
        while (kept.isEmpty() && ahead != null && results < range.end()) {
            Map<@Nullable Object, Long> positions = new HashMap<>();
            Object[] first = ahead;
            for (; ahead != null && areInOneCluster(first, ahead); ahead = rows.next()) {
                Long position = results < range.end()
                        ? positions.computeIfAbsent(keyOf(ahead), unused -> results++)
                        : positions.get(keyOf(ahead));
                if (position != null && position >= range.offset()) {
                    kept.add(ahead);
                }
                if (share != null && position != null) {
                    share.add(RowFormat.sizeOf(ahead));
                    if (share.isFull()) {
                        kept.clear();
                        share.clear();
                        return regroup();
                    }
                }
            }
        }
        return kept;
    }

    /** The first of each result's rows. */
    List<Object[]> firstOfEach(List<Object[]> clustered) {
        Set<@Nullable Object> seen = new HashSet<>();
        return clustered.stream().filter(row -> seen.add(keyOf(row))).toList();
    }

    private @Nullable Object keyOf(Object[] row) {
        return SqlComparator.identity(key.stream().map(output -> row[output]).toList());
    }

    @Override
    public void close() {
        rows.close();
    }
}
