package dev.kindred.datastore.spi;

import dev.kindred.datastore.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The conditions and writes of one commit. Range deletes apply first; for one key the last put or delete wins. */
public final class Batch {
    private static final int BYTES_PER_ROW = 80;

    private final NavigableMap<byte[], byte @Nullable []> expected = new TreeMap<>(ByteArrays.ORDER);
    private final NavigableMap<byte[], byte @Nullable []> writes = new TreeMap<>(ByteArrays.ORDER);
    private final List<Range> deletedRanges = new ArrayList<>();
    private final List<Range> emptyAfterwards = new ArrayList<>();
    private byte @Nullable [] epochKey;
    private long size;
    private boolean housekeeping;
    private boolean alone;
    private @Nullable SqlTransaction joined;
    private @Nullable Placement placement;

    /** Refuses a transaction that takes so many bytes of memory, if that is past the limit. */
    public static void checkSize(long bytes) {
        if (bytes > Limits.TRANSACTION_BYTES) {
            throw new IllegalArgumentException(
                    "The transaction writes more than the limit of %d MB, which is a sixth of the heap and at most 1 GB. Split it into several transactions."
                            .formatted(Limits.TRANSACTION_BYTES >> 20));
        }
    }

    private void count(byte[] key, byte @Nullable [] value) {
        size += BYTES_PER_ROW + key.length + (value == null ? 0 : value.length);
        checkSize(size);
    }

    /** About how many bytes of memory the conditions and writes take. */
    public long size() {
        return size;
    }

    /** Requires that, before the writes, the key's value starts with {@code prefix}; or has none, if that is null. */
    public Batch expect(byte[] key, byte @Nullable [] prefix) {
        count(key, prefix);
        byte[] earlier = expected.put(key, prefix);
        if (earlier != null && prefix != null && prefix.length <= earlier.length) {
            expected.put(key, earlier);
        }
        return this;
    }

    /**
     * Like {@link #expect}, for the one key that nearly every commit expects and few write. Whoever writes it must
     * expect it in this way too. The keys that extend it by one byte are the store's own.
     */
    public Batch expectEpoch(byte[] key, byte @Nullable [] prefix) {
        epochKey = key;
        return expect(key, prefix);
    }

    public byte @Nullable [] epochKey() {
        return epochKey;
    }

    /**
     * Requires that the range holds no key after the writes. This excludes a concurrent writer into the range only if
     * that writer expects or writes a key that this batch writes.
     */
    public Batch expectEmptyAfterwards(Range range) {
        emptyAfterwards.add(range);
        return this;
    }

    public Batch put(byte[] key, byte[] value) {
        if (key.length > Store.MAX_KEY_BYTES || value.length > Store.MAX_VALUE_BYTES) {
            throw new IllegalArgumentException(
                    "A row with a key of %d bytes and a value of %d exceeds the limits of %d and %d. Use shorter keys, or fewer long strings in one index."
                            .formatted(key.length, value.length, Store.MAX_KEY_BYTES, Store.MAX_VALUE_BYTES));
        }
        count(key, value);
        writes.put(key, value);
        return this;
    }

    public Batch delete(byte[] key) {
        count(key, null);
        writes.put(key, null);
        return this;
    }

    public Batch deleteRange(Range range) {
        count(range.from(), range.to());
        deletedRanges.add(range);
        return this;
    }

    /** Says that other processes need not see these writes at once: they are counters that conditions keep right. */
    public Batch asHousekeeping() {
        housekeeping = true;
        return this;
    }

    public boolean isHousekeeping() {
        return housekeeping;
    }

    /** The conditions on single keys, in key order, as given to {@link #expect}. */
    public NavigableMap<byte[], byte @Nullable []> expected() {
        return expected;
    }

    /** The new value of each written key, in key order; null deletes the key. */
    public NavigableMap<byte[], byte @Nullable []> writes() {
        return writes;
    }

    /**
     * The keys that must be present and are not written, but for the epoch. A database that compares only what two commits
     * change has to change these too.
     */
    public List<byte[]> onlyRead() {
        return expected.entrySet().stream()
                .filter(condition -> condition.getValue() != null)
                .map(Map.Entry::getKey)
                .filter(key -> !writes.containsKey(key) && !Arrays.equals(key, epochKey))
                .toList();
    }

    public List<Range> deletedRanges() {
        return deletedRanges;
    }

    public List<Range> emptyAfterwards() {
        return emptyAfterwards;
    }

    /** Says that the batch should neither wait for others nor share a transaction with them. */
    public Batch alone() {
        alone = true;
        return this;
    }

    /** Has the batch commit as the last part of a transaction that its store has begun; null for one of its own. */
    public Batch joining(@Nullable SqlTransaction transaction) {
        joined = transaction;
        return this;
    }

    public @Nullable SqlTransaction joined() {
        return joined;
    }

    /** Only for a batch that moves the tail of a series, and adds one row after it. */
    public Batch placing(@Nullable Placement later) {
        placement = later;
        return this;
    }

    public @Nullable Placement placement() {
        return placement;
    }

    /** Whether the batch may be {@linkplain #merge merged} with any other. */
    public boolean isMergeable() {
        return !alone
                && joined == null
                && deletedRanges.isEmpty()
                && (epochKey == null || !writes.containsKey(epochKey));
    }

    /** Whether merging two mergeable batches has the effect of committing this one and then the other. */
    public boolean admits(Batch later) {
        for (Map.Entry<byte[], byte @Nullable []> condition : later.expected.entrySet()) {
            byte[] key = condition.getKey();
            if (writes.containsKey(key)
                    || (expected.containsKey(key) && !Arrays.equals(expected.get(key), condition.getValue()))) {
                return false;
            }
        }
        return (epochKey == null || later.epochKey == null || Arrays.equals(epochKey, later.epochKey))
                && later.writes.keySet().stream()
                        .noneMatch(key -> expected.containsKey(key)
                                || emptyAfterwards.stream().anyMatch(range -> range.contains(key)));
    }

    /** Adds the conditions and writes of a batch that this one {@linkplain #admits admits}, or that concerns other rows. */
    public void merge(Batch later) {
        deletedRanges.addAll(later.deletedRanges);
        expected.putAll(later.expected);
        writes.putAll(later.writes);
        emptyAfterwards.addAll(later.emptyAfterwards);
        epochKey = epochKey != null ? epochKey : later.epochKey;
        joined = joined != null ? joined : later.joined;
        size += later.size;
    }

    /** Whether a stored value meets an expectation. */
    public static boolean meets(byte @Nullable [] value, byte @Nullable [] prefix) {
        return prefix == null ? value == null : value != null && ByteArrays.startsWith(value, prefix);
    }

    /** Whether the conditions hold for what a snapshot shows. */
    public boolean holdsIn(Snapshot snapshot) {
        Iterator<byte @Nullable []> values =
                snapshot.getAll(new ArrayList<>(expected.keySet())).iterator();
        for (byte[] prefix : expected.values()) {
            if (!meets(values.next(), prefix)) {
                return false;
            }
        }
        for (Range range : emptyAfterwards) {
            if (!leavesEmpty(range, snapshot)) {
                return false;
            }
        }
        return true;
    }

    /** Whether the range would hold no key if this batch were applied to what the snapshot shows. */
    public boolean leavesEmpty(Range range, Snapshot before) {
        if (range.isEmpty()) {
            return true;
        }
        Map<byte[], byte @Nullable []> written = writes.subMap(range.from(), range.to());
        int page = 1;
        for (byte[] value : written.values()) {
            if (value != null) {
                return false;
            }
            page++;
        }
        for (Range rest = range.first(page); ; ) {
            List<Row> rows = before.scan(rest);
            for (Row row : rows) {
                if (!written.containsKey(row.key()) && deletedRanges.stream().noneMatch(r -> r.contains(row.key()))) {
                    return false;
                }
            }
            if (rows.size() < page) {
                return true;
            }
            rest = rest.atLeast(ByteArrays.next(rows.get(page - 1).key()));
        }
    }
}
