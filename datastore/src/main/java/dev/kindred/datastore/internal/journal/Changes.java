package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.bytes.RowKeys;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The net effect of some commits: deleted ranges, and over them one change for each written key. Immutable. */
final class Changes {
    static final Changes NONE = of(new RowChange[0], RangeSet.EMPTY);

    /** A change's object, its two arrays' headers, and its share of the hashes, the table and the filter. */
    private static final int BYTES_PER_CHANGE = 76;

    private static final int FILTER_BITS_PER_KEY = 16;

    /** So many searches through all hashes take as long as it does to put them into a table. */
    private static final int SEARCHES_PER_TABLE = 8;

    /** A taken slot's neighbours are mostly taken too, by the {@linkplain RowKeys#hashOf keys that follow}. */
    private static final int STEP = 9;

    private static final int START_SLOTS = 8;

    /** A null value deletes the key. */
    record RowChange(byte[] key, byte @Nullable [] value, int hash, int bytes) {
        RowChange(byte[] key, byte @Nullable [] value) {
            this(key, value, RowKeys.hashOf(key));
        }

        RowChange(byte[] key, byte @Nullable [] value, int hash) {
            this(key, value, hash, BYTES_PER_CHANGE + key.length + (value == null ? 0 : value.length));
        }
    }

    private final RowChange[] sorted;
    /** Those of the changes, whose objects lie all over the heap. */
    private final int[] hashes;

    private final RangeSet deleted;
    /** A Bloom filter with three bits of one word for each key, which spares most lookups their search. */
    private final long[] filter;

    private final long bytes;

    /** A hash table of positions, each plus one. It is built once lookups have paid as much for their searches. */
    private volatile int @Nullable [] slots;

    /** A lost update does no harm. */
    private int searches;

    /** For each of some kinds and indexes, where a range was last found to start. A lost update does no harm. */
    private final int[] lastStarts = new int[START_SLOTS];

    private Changes(RowChange[] sorted, int[] hashes, RangeSet deleted, long rowBytes) {
        this.sorted = sorted;
        this.hashes = hashes;
        this.deleted = deleted;
        this.bytes = rowBytes + deleted.bytes();
        this.filter = new long[Integer.highestOneBit(sorted.length * FILTER_BITS_PER_KEY / Long.SIZE + 1) * 2];
        for (int hash : hashes) {
            filter[hash & (filter.length - 1)] |= bitsOf(hash);
        }
    }

    private static Changes of(RowChange[] sorted, RangeSet deleted) {
        int[] hashes = new int[sorted.length];
        long rowBytes = 0;
        for (int i = 0; i < sorted.length; i++) {
            hashes[i] = sorted[i].hash;
            rowBytes += sorted[i].bytes;
        }
        return new Changes(sorted, hashes, deleted, rowBytes);
    }

    private static long bitsOf(int hash) {
        return 1L << (hash >>> 26) | 1L << (hash >>> 20) | 1L << (hash >>> 14);
    }

    static Changes of(Batch batch) {
        RowChange[] sorted = new RowChange[batch.writes().size()];
        int i = 0;
        for (Map.Entry<byte[], byte @Nullable []> write : batch.writes().entrySet()) {
            sorted[i++] = new RowChange(write.getKey(), write.getValue());
        }
        return of(sorted, RangeSet.of(batch.deletedRanges()));
    }

    int size() {
        return sorted.length;
    }

    RowChange get(int index) {
        return sorted[index];
    }

    RangeSet deleted() {
        return deleted;
    }

    /** About how much memory they take. */
    long bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return sorted.length == 0 && deleted.isEmpty();
    }

    /** The position of the first change whose key is not below this one. */
    int positionOf(byte[] key) {
        return positionOf(key, 0, sorted.length);
    }

    /** The same for a key that probably lies soon after a position. */
    private int gallopTo(byte[] key, int from) {
        int low = from;
        int step = 1;
        for (; low + step <= sorted.length && ByteArrays.compare(sorted[low + step - 1].key, key) < 0; step *= 2) {
            low += step;
        }
        return positionOf(key, low, Math.min(sorted.length, low + step - 1));
    }

    private int positionOf(byte[] key, int from, int to) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ByteArrays.compare(sorted[middle].key, key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** What has become of a key; null if it was left alone. */
    @Nullable
    RowChange find(byte[] key, int hash) {
        if ((~filter[hash & (filter.length - 1)] & bitsOf(hash)) == 0) {
            int position = indexOf(key, hash);
            if (position >= 0) {
                return sorted[position];
            }
        }
        return deleted.contains(key) ? new RowChange(key, null, hash) : null;
    }

    /** The key's position; -1 if it has none. */
    private int indexOf(byte[] key, int hash) {
        int[] table = slots;
        if (table == null) {
            if (++searches > SEARCHES_PER_TABLE) {
                slots = hashed();
            }
            for (int i = 0; i < hashes.length; i++) {
                if (isAt(i, key, hash)) {
                    return i;
                }
            }
            return -1;
        }
        int slot = hash & (table.length - 1);
        while (table[slot] != 0 && !isAt(table[slot] - 1, key, hash)) {
            slot = (slot + STEP) & (table.length - 1);
        }
        return table[slot] - 1;
    }

    private boolean isAt(int position, byte[] key, int hash) {
        return hashes[position] == hash && Arrays.equals(sorted[position].key, key);
    }

    private int[] hashed() {
        int[] table = new int[Integer.highestOneBit(sorted.length + 1) * 4];
        for (int i = 0; i < sorted.length; i++) {
            int slot = hashes[i] & (table.length - 1);
            while (table[slot] != 0) {
                slot = (slot + STEP) & (table.length - 1);
            }
            table[slot] = i + 1;
        }
        return table;
    }

    boolean touches(Range range) {
        int position = startOf(range.from());
        return (position < sorted.length && range.contains(sorted[position].key)) || deleted.overlaps(range);
    }

    /** New ids ascend, so most reads of older data fall into the gap that the last one did. */
    private int startOf(byte[] from) {
        int slot = from.length < 3 ? 0 : from[2] & (START_SLOTS - 1);
        int position = lastStarts[slot];
        if ((position > 0 && ByteArrays.compare(sorted[position - 1].key, from) >= 0)
                || (position < sorted.length && ByteArrays.compare(sorted[position].key, from) < 0)) {
            position = positionOf(from);
            lastStarts[slot] = position;
        }
        return position;
    }

    /** These changes followed by later ones. */
    Changes then(Changes later) {
        if (isEmpty() || later.isEmpty()) {
            return isEmpty() ? later : this;
        }
        Merged merged = new Merged(sorted.length + later.sorted.length);
        long rowBytes = bytes - deleted.bytes() + later.bytes - later.deleted.bytes();
        int next = 0;
        for (int i = 0; i < sorted.length; ) {
            // New ids ascend, so long stretches of old keys come before the next new one.
            int end = next == later.sorted.length ? sorted.length : gallopTo(later.sorted[next].key, i);
            for (; i < end; i++) {
                if (!later.deleted.isEmpty() && later.deleted.contains(sorted[i].key)) {
                    rowBytes -= sorted[i].bytes;
                } else {
                    merged.add(this, i);
                }
            }
            if (i < sorted.length) {
                if (isAt(i, later.sorted[next].key, later.hashes[next])) {
                    rowBytes -= sorted[i++].bytes;
                }
                merged.add(later, next++);
                for (int until = i == sorted.length ? next : later.gallopTo(sorted[i].key, next); next < until; ) {
                    merged.add(later, next++);
                }
            }
        }
        while (next < later.sorted.length) {
            merged.add(later, next++);
        }
        return new Changes(
                Arrays.copyOf(merged.sorted, merged.size),
                Arrays.copyOf(merged.hashes, merged.size),
                deleted.with(later.deleted),
                rowBytes);
    }

    private static final class Merged {
        final RowChange[] sorted;
        final int[] hashes;
        int size;

        Merged(int room) {
            sorted = new RowChange[room];
            hashes = new int[room];
        }

        void add(Changes from, int position) {
            sorted[size] = from.sorted[position];
            hashes[size++] = from.hashes[position];
        }
    }

    void write(ByteWriter out) {
        List<Range> ranges = deleted.ranges();
        out.varint(ranges.size());
        ranges.forEach(range -> out.sized(range.from()).sized(range.to()));
        out.varint(sorted.length);
        for (RowChange change : sorted) {
            out.sized(change.key).varint(change.value == null ? 0 : change.value.length + 1L);
            out.put(change.value == null ? ByteArrays.EMPTY : change.value);
        }
    }

    static Changes read(ByteReader in) {
        List<Range> ranges = new ArrayList<>();
        for (long left = in.varint(); left > 0; left--) {
            ranges.add(Range.between(in.sized(), in.sized()));
        }
        List<RowChange> sorted = new ArrayList<>();
        for (long left = in.varint(); left > 0; left--) {
            byte[] key = in.sized();
            long length = in.varint();
            sorted.add(new RowChange(key, length == 0 ? null : in.take(length - 1)));
        }
        return of(sorted.toArray(RowChange[]::new), RangeSet.of(ranges));
    }
}
