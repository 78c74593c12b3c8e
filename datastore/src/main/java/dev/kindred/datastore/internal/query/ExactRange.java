package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range whose rows are exactly a query's results, so that the store can count and skip them unread.
 *
 * @param skipped the results that lie before it
 */
record ExactRange(RangePlan plan, long skipped) {

    /** Null if the plan's rows need merging or checking. */
    static @Nullable ExactRange of(IndexPlan plan) {
        IndexAccess only = plan.onlyAccess();
        if (only == null || !plan.exact() || plan.order().isByRank() || only.hasCutBound()) {
            return null;
        }
        List<RangePlan> ranges = only.ranges(plan.order());
        return ranges.size() == 1 ? new ExactRange(ranges.get(0), 0) : null;
    }

    /** This range without up to so many of its first results. It keeps the last, which a cursor may need. */
    ExactRange skipping(long results, Snapshot snapshot) {
        boolean backward = plan.backward();
        Range range = backward ? plan.range().last(1) : plan.range();
        long index = results;
        Row row = snapshot.rowAt(range, index);
        if (row == null) {
            index = snapshot.count(range) - 1;
            row = index < 0 ? null : requireNonNull(snapshot.rowAt(range, index));
        }
        if (row == null || plan.order().cutGroup(plan.position(row, backward)) != null) {
            return this;
        }
        if (!plan.tiesRunAgainstScan()) {
            return within(backward ? range.below(ByteArrays.next(row.key())) : range.atLeast(row.key()), index);
        }
        Range rest = plan.from(range, Arrays.copyOf(row.key(), plan.pathOffset(row)));
        Range earlierTies = backward ? rest.atLeast(ByteArrays.next(row.key())) : rest.below(row.key());
        return within(rest, index - snapshot.count(earlierTies));
    }

    private ExactRange within(Range rest, long before) {
        return new ExactRange(
                new RangePlan(plan.access(), plan.order(), rest, plan.prefix(), plan.constants(), plan.pathStart()),
                before);
    }
}
