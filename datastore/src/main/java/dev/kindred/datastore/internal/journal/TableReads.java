package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.RowKeys;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What all reads of the table through the cache share: the counts, and what earlier misses have taught. */
final class TableReads {
    /** A namespace, a sort of row and a kind or index take this many bytes of a key, as long as their numbers are small. */
    private static final int FAMILY_BYTES = 3;

    /** Hints take time to make, so only this many snapshots after a miss get any. */
    private static final int HINTED_SNAPSHOTS = 32;

    final Store store;
    final Follower follower;
    final LongAdder hits = new LongAdder();
    final LongAdder misses = new LongAdder();

    /** By the hash of a family of keys, whether its last miss found no row. A race only costs a round trip. */
    private final boolean[] lastWasAbsent = new boolean[256];

    /** Threads race for it, which at worst costs a round trip. */
    private int snapshotsToHint = HINTED_SNAPSHOTS;

    TableReads(Store store, Follower follower) {
        this.store = store;
        this.follower = follower;
    }

    CachedTable under(Overlay overlay, RowCache cache) {
        return new CachedTable(this, overlay, cache);
    }

    /**
     * What to ask the table for some keys. New ids ascend, so where keys turn out absent, one is read up to the next row:
     * the gap then answers for the ids that follow, and inserts need no read.
     */
    List<Range> rangesFor(List<byte[]> keys) {
        List<Range> ranges = new ArrayList<>(keys.size());
        BitSet probed = new BitSet();
        for (byte[] key : keys) {
            int family = familyOf(key);
            boolean probes = key.length > FAMILY_BYTES && key[0] != -1 && lastWasAbsent[family] && !probed.get(family);
            probed.set(family);
            ranges.add(
                    probes
                            ? Range.prefixed(Arrays.copyOf(key, FAMILY_BYTES))
                                    .atLeast(key)
                                    .first(1)
                            : Range.only(key));
        }
        return ranges;
    }

    void noteMisses(int count) {
        misses.add(count);
        snapshotsToHint = HINTED_SNAPSHOTS;
    }

    /** For a new snapshot. Null while the cache answers everything. */
    @Nullable
    MissHints hints() {
        if (snapshotsToHint <= 0) {
            return null;
        }
        snapshotsToHint--;
        return new MissHints();
    }

    void noteFound(byte[] key, boolean found) {
        lastWasAbsent[familyOf(key)] = !found;
    }

    private int familyOf(byte[] key) {
        return RowKeys.hashOf(Arrays.copyOf(key, FAMILY_BYTES)) & (lastWasAbsent.length - 1);
    }
}
