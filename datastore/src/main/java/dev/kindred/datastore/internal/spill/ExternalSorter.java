package dev.kindred.datastore.internal.spill;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of rows within a share of a {@link MemoryBudget}. Whenever the share is full, its rows go to a temporary
 * file as a sorted run, and the runs are merged as they are read. Ties keep the order in which they were added.
 *
 * <p>All rows are added before the first is taken.
 */
public final class ExternalSorter implements AutoCloseable {
    private static final int READ_BYTES = 8 << 10;

    private final MemoryBudget budget;
    private final MemoryBudget.Share share;
    private final Comparator<Object[]> order;
    private long keep = Long.MAX_VALUE;
    private boolean distinct;

    private List<Object[]> held = new ArrayList<>();
    private @Nullable SpillFile file;

    /** Where each run ends in the file. */
    private final List<Long> ends = new ArrayList<>(0);

    private long largestRow;

    /** The last of as many rows as are kept, once there have been so many. */
    private Object @Nullable [] cutoff;

    private @Nullable RowSource output;

    /** Gives rows in order, and then null. */
    private interface RowSource {
        Object @Nullable [] next();
    }

    public ExternalSorter(MemoryBudget budget, Comparator<Object[]> order) {
        this.budget = budget;
        this.share = budget.largeShare();
        this.order = order;
    }

    /** Gives only the first rows, and holds about twice as many. */
    public ExternalSorter keeping(long rows) {
        keep = rows;
        return this;
    }

    /** Gives only the first of rows that tie. */
    public ExternalSorter distinct() {
        distinct = true;
        return this;
    }

    public void add(Object[] row) {
        if (cutoff != null && order.compare(row, cutoff) >= 0) {
            return;
        }
        hold(row);
        if (held.size() / 2 > keep) {
            RowSource first = sortHeld();
            for (Object[] kept; (kept = first.next()) != null; cutoff = kept) {
                hold(kept);
            }
            cutoff = held.size() == keep ? cutoff : null;
        }
        if (share.isFull()) {
            write(sortHeld());
        }
    }

    /** A row such that no later one in the order will be given; null if none is known yet. */
    public Object @Nullable [] cutoff() {
        return cutoff;
    }

    private void hold(Object[] row) {
        long size = RowFormat.sizeOf(row);
        largestRow = Math.max(largestRow, size);
        share.add(size + 8);
        held.add(row);
    }

    /** Takes the rows that are in memory out of the share. */
    private RowSource sortHeld() {
        share.clear();
        return sorted();
    }

    private RowSource sorted() {
        held.sort(order);
        Iterator<Object[]> rows = held.iterator();
        held = new ArrayList<>(0);
        return trimmed(() -> rows.hasNext() ? rows.next() : null);
    }

    private RowSource trimmed(RowSource all) {
        return new RowSource() {
            private long given;
            private Object @Nullable [] last;

            @Override
            public Object @Nullable [] next() {
                Object[] row = given++ < keep ? all.next() : null;
                while (distinct && row != null && last != null && order.compare(last, row) == 0) {
                    row = all.next();
                }
                last = row;
                return row;
            }
        };
    }

    private void write(RowSource run) {
        file = file != null ? file : budget.newFile();
        for (Object[] row; (row = run.next()) != null; ) {
            file.append(RowFormat.write(new ByteWriter(), row));
        }
        ends.add(file.size());
    }

    public boolean hasSpilled() {
        return file != null;
    }

    /** The next row in order, or null at the end, which also gives back the memory and the file. */
    public Object @Nullable [] next() {
        if (output == null) {
            output = file == null ? sorted() : mergeAll();
        }
        Object[] row = output.next();
        if (row == null) {
            close();
        }
        return row;
    }

    /** A merge holds a buffer and a row of each run, so many runs take several passes. */
    private RowSource mergeAll() {
        write(sortHeld());
        long bytesPerRun = READ_BYTES + 2 * largestRow;
        int width = (int) Math.max(2, Math.max(budget.largeShareBytes(), 16 * READ_BYTES) / bytesPerRun);
        share.add(Math.min(width, ends.size()) * bytesPerRun);
        while (ends.size() > width) {
            List<RowSource> runs = takeRuns();
            SpillFile earlier = requireNonNull(file);
            try (earlier) {
                file = null;
                for (int from = 0; from < runs.size(); from += width) {
                    List<RowSource> some = runs.subList(from, Math.min(runs.size(), from + width));
                    write(merge(some));
                    Collections.fill(some, () -> null);
                }
            }
        }
        return merge(takeRuns());
    }

    private List<RowSource> takeRuns() {
        List<RowSource> runs = new ArrayList<>();
        long start = 0;
        for (long end : ends) {
            SpillFile.RecordReader reader = requireNonNull(file).read(start, end, READ_BYTES);
            runs.add(() -> {
                ByteReader record = reader.next();
                return record == null ? null : (Object[]) RowFormat.read(record);
            });
            start = end;
        }
        ends.clear();
        return runs;
    }

    private record Head(Object[] row, int run) {}

    private RowSource merge(List<RowSource> runs) {
        Queue<Head> heads = new PriorityQueue<>((a, b) -> {
            int result = order.compare(a.row, b.row);
            return result != 0 ? result : a.run - b.run;
        });
        IntConsumer advance = run -> {
            Object[] row = runs.get(run).next();
            if (row != null) {
                heads.add(new Head(row, run));
            }
        };
        IntStream.range(0, runs.size()).forEach(advance);
        return trimmed(() -> {
            Head first = heads.poll();
            if (first == null) {
                return null;
            }
            advance.accept(first.run);
            return first.row;
        });
    }

    @Override
    public void close() {
        output = () -> null;
        held = List.of();
        share.clear();
        if (file != null) {
            file.close();
        }
    }
}
