package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.journal.Changes.RowChange;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Cuts changes into the batches that apply them, each for the next stretch of keys.
 *
 * <p>A deleted range is cut at the same keys, so that every row goes straight to its final value. The table may have some
 * of the changes already, and must never lose a row that was written after the deletion, even for a moment.
 */
final class ApplyBatches {
    private static final int BYTES_PER_DELETED_ROW = 80;
    private static final int MOST_RANGES = 16;

    private final Store store;
    private final Changes changes;
    private final long pieceBytes;
    private final Deque<Range> ranges;
    private int next;

    ApplyBatches(Store store, Changes changes, long pieceBytes) {
        this.store = store;
        this.changes = changes;
        this.pieceBytes = pieceBytes;
        this.ranges = new ArrayDeque<>(changes.deleted().ranges());
    }

    boolean hasNext() {
        return next < changes.size() || !ranges.isEmpty();
    }

    /** Adds the next piece to a batch. */
    void addNextTo(Batch batch) {
        byte[] end = shortened(endOfRows());
        while (!ranges.isEmpty() && isBelow(ranges.element().from(), end)) {
            Range range = ranges.remove();
            batch.deleteRange(end == null ? range : range.below(end));
            if (end != null && isBelow(end, range.to())) {
                ranges.addFirst(range.atLeast(end));
            }
        }
        for (; next < changes.size() && isBelow(changes.get(next).key(), end); next++) {
            RowChange change = changes.get(next);
            if (change.value() == null) {
                batch.delete(change.key());
            } else {
                batch.put(change.key(), change.value());
            }
        }
    }

    /** The first changed key that does not fit; null if all do. */
    private byte @Nullable [] endOfRows() {
        int last = next;
        for (long bytes = 0; last < changes.size() && bytes < pieceBytes; last++) {
            bytes += changes.get(last).bytes();
        }
        return last < changes.size() ? changes.get(last).key() : null;
    }

    /** One statement for a range of millions of rows would time out at every attempt, and stop the journal for good. */
    private byte @Nullable [] shortened(byte @Nullable [] end) {
        if (ranges.isEmpty()) {
            return end;
        }
        try (Snapshot table = store.briefSnapshot()) {
            int count = 0;
            for (Range range : ranges) {
                if (!isBelow(range.from(), end)) {
                    break;
                }
                if (++count > MOST_RANGES) {
                    return range.from();
                }
                Row beyond = table.rowAt(end == null ? range : range.below(end), pieceBytes / BYTES_PER_DELETED_ROW);
                if (beyond != null) {
                    return beyond.key();
                }
            }
            return end;
        }
    }

    private static boolean isBelow(byte[] key, byte @Nullable [] end) {
        return end == null || ByteArrays.compare(key, end) < 0;
    }
}
