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
 * <p>A commit marks the slots of each row that it writes, before anyone can see that row. So what a slot holds is right for every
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

    /** The first of a key's two slots. */
    private int slotOf(byte[] key) {
        // Ids that follow each other are written together, and so get slots that lie together.
        int last = key.length - 1;
        return last < 0 ? 0 : (2 * (RowKeys.hashOf(key, last) + key[last])) & (slots.length() - 1);
    }

    /** Gives what is to hear of each key that a commit writes. */
    Consumer<byte[]> marking(long sequence) {
        Slot marked = new Slot(sequence, ByteArrays.EMPTY, null);
        return key -> {
            int first = slotOf(key);
            slots.setRelease(first, marked);
            slots.setRelease(first + 1, marked);
        };
    }

    /** A key's value in the snapshot after some commit, whose tree is asked if need be. */
    byte @Nullable [] get(byte[] key, long sequence, TreeSearch.Finder tree) {
        int first = slotOf(key);
        int free = -1;
        for (int at = first; at < first + 2 && free < 0; at++) {
            Slot slot = slots.getAcquire(at);
            if (slot == null || slot.value == null) {
                free = at;
            } else if (Arrays.equals(slot.key, key)) {
                return slot.mark <= sequence ? slot.value : tree.find(key);
            }
        }
        byte[] value = tree.find(key);
        int at = free >= 0 ? free : first + ThreadLocalRandom.current().nextInt(2 * MISSES_PER_EVICTION);
        if (value != null && key.length + value.length <= LARGEST_ROW_BYTES && at < first + 2) {
            Slot slot = slots.getAcquire(at);
            long mark = slot == null ? Long.MIN_VALUE : slot.mark;
            if (mark <= sequence) {
                slots.compareAndSet(at, slot, new Slot(mark, key, value));
            }
        }
        return value;
    }
}
