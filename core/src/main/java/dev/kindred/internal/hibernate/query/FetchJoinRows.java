package dev.kindred.internal.hibernate.query;

import dev.kindred.internal.plan.ExecutionState;
import dev.kindred.internal.plan.Plan;
import dev.kindred.internal.plan.RowRange;
import dev.kindred.internal.plan.Rows;
import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query that fetches a collection, where a result has a row for each element. An offset or a limit counts
 * results and keeps all their rows, and a scroll gives each result once.
 *
 * <p>Rows are read a cluster at a time: the shortest run of them that the plan's order guarantees to hold all the rows
 * of its results. Without such an order, everything is one cluster.
 */
final class FetchJoinRows implements Rows {
    private final Rows rows;
    private final List<Integer> key;
    private final int clusteredBy;
    private final RowRange range;
    private final ExecutionState state;
    private Rows cluster = NONE;
    private Object @Nullable [] ahead;
    private long results;

    FetchJoinRows(Plan plan, Object[] outer, List<Integer> key, RowRange range, ExecutionState state) {
        this.rows = plan.open(outer, state, new RowRange(0, RowRange.UNLIMITED, range.wanted()));
        this.key = key;
        this.clusteredBy = key.contains(plan.clusteredBy()) ? plan.clusteredBy() : -1;
        this.range = range;
        this.state = state;
    }

    @Override
    public Object @Nullable [] next() {
        Object[] row = cluster.next();
        if (row == null) {
            cluster = Rows.of(nextCluster());
            row = cluster.next();
        }
        return row;
    }

    /** The rows of the next results in the window; none at the end. */
    List<Object[]> nextCluster() {
        List<Object[]> kept = new ArrayList<>();
        ahead = ahead == null ? rows.next() : ahead;
        while (kept.isEmpty() && ahead != null && results < range.end()) {
            Map<@Nullable Object, Long> positions = new HashMap<>();
            Object[] first = ahead;
            for (;
                    ahead != null
                            && (clusteredBy < 0 || SqlComparator.compare(first[clusteredBy], ahead[clusteredBy]) == 0);
                    ahead = rows.next()) {
                Long position = results < range.end()
                        ? positions.computeIfAbsent(keyOf(ahead), unused -> results++)
                        : positions.get(keyOf(ahead));
                if (position != null && position >= range.offset()) {
                    kept.add(ahead);
                }
                state.checkHeld(
                        Math.max(kept.size(), positions.size()), "fetch a collection", "Set a maximum of results.");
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
