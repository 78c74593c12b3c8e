package dev.kindred.datastore.internal.spill;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Any number of values by key, within a share of a {@link MemoryBudget}. It is a hash table until the share is full. Then
 * all goes through an {@link ExternalSorter} into a file in the order of the keys, of which memory keeps a sparse index,
 * so that a lookup is one short read.
 *
 * <p>All values are put before the first lookup. Those of one key keep their order.
 */
public final class SpillMap implements AutoCloseable {
    private static final int BYTES_PER_ENTRY = 48;
    private static final int MOST_MARKS = 1 << 15;

    private final MemoryBudget budget;
    private final MemoryBudget.Share share;

    /** The one value of a key, or its {@link Bucket}. */
    private Map<@Nullable Object, Object> held = new HashMap<>();

    private @Nullable ExternalSorter overflow;
    private @Nullable SpillFile file;
    private final List<SparseEntry> marks = new ArrayList<>(0);
    private int bytesPerMark = 1 << 10;

    private record Bucket(List<@Nullable Object> values) {}

    /** The key of the record that starts at a position. */
    private record SparseEntry(byte[] key, long position) {}

    public SpillMap(MemoryBudget budget) {
        this.budget = budget;
        this.share = budget.share();
    }

    public void put(@Nullable Object key, @Nullable Object value) {
        put(key, value, overflow == null ? RowFormat.sizeOf(value) : 0);
    }

    /** @param size the bytes of the value that no earlier one shares */
    public void put(@Nullable Object key, @Nullable Object value, long size) {
        if (overflow != null) {
            overflow.add(new Object[] {RowFormat.keyOf(key), value});
            return;
        }
        Object earlier = held.putIfAbsent(key, value != null ? value : bucketOf(null));
        if (earlier instanceof Bucket bucket) {
            bucket.values.add(value);
        } else if (earlier != null) {
            Bucket both = bucketOf(earlier);
            both.values.add(value);
            held.put(key, both);
        }
        share.add(size
                + (earlier == null ? BYTES_PER_ENTRY + RowFormat.sizeOf(key) : earlier instanceof Bucket ? 8 : 96));
        if (share.isFull()) {
            spill();
        }
    }

    private static Bucket bucketOf(@Nullable Object first) {
        List<@Nullable Object> values = new ArrayList<>();
        values.add(first);
        return new Bucket(values);
    }

    private void spill() {
        overflow = new ExternalSorter(budget, RowFormat::compareKeys);
        share.clear();
        for (var entries = held.entrySet().iterator(); entries.hasNext(); entries.remove()) {
            var entry = entries.next();
            for (Object value : valuesIn(entry.getValue())) {
                put(entry.getKey(), value);
            }
        }
        held = Map.of();
    }

    private static List<?> valuesIn(@Nullable Object held) {
        return held == null ? List.of() : held instanceof Bucket bucket ? bucket.values : List.of(held);
    }

    public boolean hasSpilled() {
        return overflow != null;
    }

    public long bytes() {
        return share.bytes();
    }

    public Iterator<?> get(@Nullable Object key) {
        return overflow == null ? valuesIn(held.get(key)).iterator() : find(RowFormat.keyOf(key));
    }

    /** Says that all has been put, after which a map that has spilled holds next to nothing. */
    public void finish() {
        if (overflow == null || file != null) {
            return;
        }
        SpillFile sorted = budget.newFile();
        file = sorted;
        long nextMark = 0;
        for (Object[] entry; (entry = overflow.next()) != null; ) {
            if (sorted.size() >= nextMark) {
                mark(new SparseEntry((byte[]) entry[0], sorted.size()));
                nextMark = sorted.size() + bytesPerMark;
            }
            sorted.append(RowFormat.write(new ByteWriter().sized((byte[]) entry[0]), entry[1]));
        }
        share.add(80L * marks.size());
    }

    private void mark(SparseEntry mark) {
        if (marks.size() == MOST_MARKS) {
            for (int i = 0; i < MOST_MARKS / 2; i++) {
                marks.set(i, marks.get(2 * i));
            }
            marks.subList(MOST_MARKS / 2, MOST_MARKS).clear();
            bytesPerMark *= 2;
        }
        marks.add(mark);
    }

    private Iterator<?> find(byte[] key) {
        finish();
        // A mark with this very key may lie among its values, so the search ends before all of those.
        int after = -1
                - Collections.binarySearch(
                        marks,
                        new SparseEntry(key, 0),
                        (mark, wanted) -> Arrays.compareUnsigned(mark.key, wanted.key) < 0 ? -1 : 1);
        SpillFile sorted = requireNonNull(file);
        SpillFile.RecordReader reader =
                sorted.read(marks.get(Math.max(0, after - 1)).position, sorted.size(), bytesPerMark + 256);
        return new Iterator<@Nullable Object>() {
            private @Nullable ByteReader upcoming = advance();

            private @Nullable ByteReader advance() {
                for (ByteReader record; (record = reader.next()) != null; ) {
                    int order = Arrays.compareUnsigned(record.sized(), key);
                    if (order >= 0) {
                        return order == 0 ? record : null;
                    }
                }
                return null;
            }

            @Override
            public boolean hasNext() {
                return upcoming != null;
            }

            @Override
            public @Nullable Object next() {
                if (upcoming == null) {
                    throw new NoSuchElementException();
                }
                Object value = RowFormat.read(upcoming);
                upcoming = advance();
                return value;
            }
        };
    }

    @Override
    public void close() {
        held = Map.of();
        share.clear();
        if (overflow != null) {
            overflow.close();
        }
        if (file != null) {
            file.close();
        }
    }
}
