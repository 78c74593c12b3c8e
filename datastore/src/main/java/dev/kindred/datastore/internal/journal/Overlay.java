package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.RowKeys;
import dev.kindred.datastore.internal.journal.Changes.RowChange;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The records after {@code floor} up to {@code head}, as changes to lay over the table. Immutable, so that a snapshot is
 * no more than a reference to one.
 *
 * <p>Laying changes over rows that have some of them already does no harm. So the overlay gives the state at {@code head}
 * over any rows that have every record up to {@code floor} and none after {@code head}, even if each row is from another
 * moment.
 *
 * <p>Like a log-structured tree, it merges neighbours of like size, so that a read looks into few runs. It merges none
 * from different periods, so that each run grows old as a whole.
 *
 * @param headId the id of record {@code head}
 * @param runs oldest first
 */
record Overlay(long floor, long head, long headId, List<Run> runs) {
    /**
     * The changes of the records since the run before.
     *
     * @param seen when this process first saw the last of them
     */
    record Run(Changes changes, long last, long lastId, long seen, int records) {}

    static Overlay emptyAt(long number, long id) {
        return new Overlay(number, number, id, List.of());
    }

    /** With the next record. */
    Overlay plus(Changes changes, long id, long now, long period) {
        List<Run> more = new ArrayList<>(runs.size() + 1);
        more.addAll(runs);
        while (more.size() > 1
                && !inOnePeriod(top(more, 0).seen, now, period)
                && inOnePeriod(top(more, 1).seen, top(more, 0).seen, period)) {
            mergeTop(more);
        }
        more.add(new Run(changes, head + 1, id, now, 1));
        while (more.size() > 1
                && inOnePeriod(top(more, 1).seen, now, period)
                && top(more, 1).changes.size() <= 2 * top(more, 0).changes.size() + 8) {
            mergeTop(more);
        }
        return new Overlay(floor, head + 1, id, more);
    }

    /** With changes that are not in the journal yet, for checking the conditions of a commit that would follow them. */
    Overlay assuming(Changes changes) {
        List<Run> more = new ArrayList<>(runs);
        more.add(new Run(changes, head, headId, 0, 0));
        return new Overlay(floor, head, headId, more);
    }

    private static Run top(List<Run> runs, int depth) {
        return runs.get(runs.size() - 1 - depth);
    }

    private static boolean inOnePeriod(long a, long b, long period) {
        return Math.floorDiv(a, period) == Math.floorDiv(b, period);
    }

    private static void mergeTop(List<Run> runs) {
        Run later = runs.remove(runs.size() - 1);
        Run earlier = runs.remove(runs.size() - 1);
        runs.add(new Run(
                earlier.changes.then(later.changes),
                later.last,
                later.lastId,
                later.seen,
                earlier.records + later.records));
    }

    /** Without the runs that end at or before a record. */
    Overlay after(long number) {
        List<Run> kept = runs.stream().filter(run -> run.last > number).toList();
        return kept.size() == runs.size()
                ? this
                : new Overlay(runs.get(runs.size() - kept.size() - 1).last, head, headId, kept);
    }

    long bytes() {
        long sum = 0;
        for (Run run : runs) {
            sum += run.changes.bytes();
        }
        return sum;
    }

    /** The newest change to a key; null if the table's row stands. */
    @Nullable
    RowChange find(byte[] key) {
        int hash = runs.isEmpty() ? 0 : RowKeys.hashOf(key);
        for (int i = runs.size() - 1; i >= 0; i--) {
            RowChange change = runs.get(i).changes.find(key, hash);
            if (change != null) {
                return change;
            }
        }
        return null;
    }

    /** The runs that change anything in a range, oldest first. */
    List<Changes> touching(Range range) {
        List<Changes> found = new ArrayList<>(0);
        boolean oneKey = range.isOneKey();
        int hash = oneKey ? RowKeys.hashOf(range.from()) : 0;
        for (Run run : runs) {
            if (oneKey ? run.changes.find(range.from(), hash) != null : run.changes.touches(range)) {
                found.add(run.changes);
            }
        }
        return found;
    }

    /** The value of each key, with those that no run has changed taken from the table. */
    List<byte @Nullable []> getAll(List<byte[]> keys, Function<List<byte[]>, List<byte @Nullable []>> table) {
        if (runs.isEmpty()) {
            return table.apply(keys);
        }
        List<@Nullable RowChange> changes = new ArrayList<>(keys.size());
        List<byte[]> unchanged = new ArrayList<>(keys.size());
        for (byte[] key : keys) {
            RowChange change = find(key);
            changes.add(change);
            if (change == null) {
                unchanged.add(key);
            }
        }
        List<byte @Nullable []> stored = unchanged.isEmpty() ? List.of() : table.apply(unchanged);
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        int next = 0;
        for (RowChange change : changes) {
            values.add(change != null ? change.value() : stored.get(next++));
        }
        return values;
    }

    /** The rows of each range. The table is asked once, and again only for ranges that deletions have left short. */
    List<List<Row>> scanAll(List<Range> ranges, Function<List<Range>, List<List<Row>>> table) {
        if (runs.isEmpty()) {
            return table.apply(ranges);
        }
        List<MergingScan> scans = new ArrayList<>(ranges.size());
        ranges.forEach(range -> scans.add(new MergingScan(range, touching(range))));
        List<MergingScan> open = new ArrayList<>(scans);
        for (open.removeIf(MergingScan::isDone); !open.isEmpty(); open.removeIf(MergingScan::isDone)) {
            List<Range> asked = new ArrayList<>(open.size());
            open.forEach(scan -> asked.add(scan.wanted()));
            List<List<Row>> stored = table.apply(asked);
            for (int i = 0; i < open.size(); i++) {
                open.get(i).accept(asked.get(i), stored.get(i));
            }
        }
        List<List<Row>> results = new ArrayList<>(scans.size());
        scans.forEach(scan -> results.add(scan.rows()));
        return results;
    }
}
