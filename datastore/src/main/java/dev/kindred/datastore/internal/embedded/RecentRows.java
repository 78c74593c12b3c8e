package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.internal.bytes.RowKeys;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Small rows that have been read by key. In a large tree, each step of a descent waits for main memory.
 *
 * <p>A commit marks the slot of each row that it writes, before anyone can see that row. So what a slot holds is right for every
 * snapshot from its mark on, and only those snapshots use it.
 */
final class RecentRows {
    private static final int SLOTS =
            Integer.highestOneBit((int) Math.min(1 << 18, Runtime.getRuntime().maxMemory() >> 14));
    private static final int LARGEST_ROW_BYTES = 1_024;

    /** A row seldom pushes another out, so that reads which never come again leave little garbage. */
    private static final int MISSES_PER_EVICTION = 16;

    /** @param mark the last commit that wrote any row of this slot */
    private record Slot(long mark, byte[] key, byte @Nullable [] value) {}

    private final AtomicReferenceArray<@Nullable Slot> slots;

    RecentRows(boolean roomy) {
        slots = new AtomicReferenceArray<>(roomy ? SLOTS : 1 << 8);
    }

    private int slotOf(byte[] key) {
        // Ids that follow each other are written together, and so get slots that lie together.
        int last = key.length - 1;
        return last < 0 ? 0 : (RowKeys.hashOf(key, last) + key[last]) & (slots.length() - 1);
    }

    /** Gives what is to hear of each key that a commit writes. */
    Consumer<byte[]> marking(long sequence) {
        Slot marked = new Slot(sequence, ByteArrays.EMPTY, null);
        return key -> slots.setRelease(slotOf(key), marked);
    }

    /** A key's value in the snapshot after some commit, whose tree is asked if need be. */
    byte @Nullable [] get(byte[] key, long sequence, TreeSearch.Finder tree) {
        int at = slotOf(key);
        Slot slot = slots.getAcquire(at);
        if (slot != null && slot.mark > sequence) {
            return tree.find(key);
        }
        boolean taken = slot != null && slot.value != null;
        if (taken && Arrays.equals(slot.key, key)) {
            return slot.value;
        }
        byte[] value = tree.find(key);
        if (value != null
                && key.length + value.length <= LARGEST_ROW_BYTES
                && (!taken || ThreadLocalRandom.current().nextInt(MISSES_PER_EVICTION) == 0)) {
            slots.compareAndSet(at, slot, new Slot(slot == null ? Long.MIN_VALUE : slot.mark, key, value));
        }
        return value;
    }
}
