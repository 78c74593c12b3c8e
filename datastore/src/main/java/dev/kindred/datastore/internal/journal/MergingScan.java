package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.journal.Changes.RowChange;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One range, read from the table a page at a time and merged with the runs that change it. Deleted ranges are not read. */
final class MergingScan {
    private static final int FIRST_SLACK = 8;

    private final Range range;
    private final List<Changes> runs;
    /** For each run, the position of its next change in the scan's direction. */
    private final int[] positions;
    /** What is left to read from the table, the next part first. */
    private final Deque<Range> unread = new ArrayDeque<>(2);

    private List<Row> rows = new ArrayList<>(0);
    /** How many more rows to ask for than are wanted, in case some are deleted. */
    private int slack;

    private @Nullable RowChange next;

    /** @param runs oldest first */
    MergingScan(Range range, List<Changes> runs) {
        this.range = range;
        this.runs = runs;
        this.positions = new int[runs.size()];
        this.slack = runs.isEmpty() ? 0 : FIRST_SLACK;
        for (int i = 0; i < positions.length; i++) {
            positions[i] = range.reverse()
                    ? runs.get(i).positionOf(range.to()) - 1
                    : runs.get(i).positionOf(range.from());
        }
        deletedBy(runs).gapsIn(range).forEach(range.reverse() ? unread::addFirst : unread::addLast);
        advance();
        if (unread.isEmpty()) {
            takeChangesBefore(null);
        }
    }

    static RangeSet deletedBy(List<Changes> runs) {
        RangeSet deleted = RangeSet.EMPTY;
        for (Changes run : runs) {
            deleted = deleted.with(run.deleted());
        }
        return deleted;
    }

    boolean isDone() {
        return unread.isEmpty() || isFull();
    }

    private boolean isFull() {
        return rows.size() >= range.limit();
    }

    List<Row> rows() {
        return rows;
    }

    /** What to read from the table next. */
    Range wanted() {
        Range part = unread.element();
        return new Range(part.from(), part.to(), range.reverse(), (int)
                Math.min(Integer.MAX_VALUE, (long) range.limit() - rows.size() + slack));
    }

    void accept(Range asked, List<Row> stored) {
        unread.remove();
        if (runs.isEmpty()) {
            rows = stored;
            return;
        }
        for (Row row : stored) {
            takeChangesBefore(row.key());
            if (isFull()) {
                return;
            }
            if (next == null || !Arrays.equals(next.key(), row.key())) {
                rows.add(row);
            } else {
                take(next);
            }
        }
        if (stored.size() == asked.limit()) {
            unread.addFirst(asked.after(stored.get(stored.size() - 1).key()));
            slack = (int) Math.min(1 << 16, slack * 4L);
        } else if (unread.isEmpty()) {
            takeChangesBefore(null);
        }
    }

    private void takeChangesBefore(byte @Nullable [] key) {
        while (next != null && !isFull() && (key == null || compare(next.key(), key) < 0)) {
            take(next);
        }
    }

    private void take(RowChange change) {
        if (change.value() != null) {
            rows.add(new Row(change.key(), change.value()));
        }
        advance();
    }

    private int compare(byte[] a, byte[] b) {
        return range.reverse() ? ByteArrays.compare(b, a) : ByteArrays.compare(a, b);
    }

    /** Finds the next changed key, and what the newest run that touches it has made of it. */
    private void advance() {
        RowChange first = null;
        for (int i = 0; i < positions.length; i++) {
            RowChange candidate = at(i);
            if (candidate != null && (first == null || compare(candidate.key(), first.key()) < 0)) {
                first = candidate;
            }
        }
        next = null;
        for (int i = 0; first != null && i < positions.length; i++) {
            RowChange candidate = at(i);
            if (candidate != null && candidate.hash() == first.hash() && Arrays.equals(candidate.key(), first.key())) {
                next = candidate;
                positions[i] += range.reverse() ? -1 : 1;
            } else if (next != null && runs.get(i).deleted().contains(first.key())) {
                next = new RowChange(first.key(), null, first.hash());
            }
        }
    }

    private @Nullable RowChange at(int run) {
        int position = positions[run];
        RowChange change =
                position >= 0 && position < runs.get(run).size() ? runs.get(run).get(position) : null;
        return change != null && range.contains(change.key()) ? change : null;
    }
}
