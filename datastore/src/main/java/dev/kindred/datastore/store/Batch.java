package dev.kindred.datastore.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The conditions and writes of one commit. Range deletes apply first; for one key the last put or delete wins. */
public final class Batch {
    private final NavigableMap<byte[], byte @Nullable []> expected = new TreeMap<>(ByteArrays.ORDER);
    private final NavigableMap<byte[], byte @Nullable []> writes = new TreeMap<>(ByteArrays.ORDER);
    private final List<Range> deletedRanges = new ArrayList<>();
    private final List<Range> emptyAfterwards = new ArrayList<>();

    /** Requires that, before the writes, the key's value starts with {@code prefix}; or has none, if that is null. */
    public Batch expect(byte[] key, byte @Nullable [] prefix) {
        byte[] earlier = expected.get(key);
        if (earlier == null || prefix == null || prefix.length > earlier.length) {
            expected.put(key, prefix);
        }
        return this;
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
        writes.put(key, value);
        return this;
    }

    public Batch delete(byte[] key) {
        writes.put(key, null);
        return this;
    }

    public Batch deleteRange(Range range) {
        deletedRanges.add(range);
        return this;
    }

    /** The conditions on single keys, in key order, as given to {@link #expect}. */
    public NavigableMap<byte[], byte @Nullable []> expected() {
        return expected;
    }

    /** The new value of each written key, in key order; null deletes the key. */
    public NavigableMap<byte[], byte @Nullable []> writes() {
        return writes;
    }

    public List<Range> deletedRanges() {
        return deletedRanges;
    }

    public List<Range> emptyAfterwards() {
        return emptyAfterwards;
    }

    /** Whether a stored value meets an expectation. */
    public static boolean meets(byte @Nullable [] value, byte @Nullable [] prefix) {
        return prefix == null ? value == null : value != null && ByteArrays.startsWith(value, prefix);
    }

    /** Whether the range would hold no key if this batch were applied to what the snapshot shows. */
    public boolean leavesEmpty(Range range, Snapshot before) {
        if (range.isEmpty()) {
            return true;
        }
        Map<byte[], byte @Nullable []> written = writes.subMap(range.from(), range.to());
        if (written.values().stream().anyMatch(Objects::nonNull)) {
            return false;
        }
        int page = written.size() + 1;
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
