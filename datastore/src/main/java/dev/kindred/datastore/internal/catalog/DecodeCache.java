package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.Bodies;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Spares small entities that are read again and again their decoding. It goes by the bytes that the store has just
 * given, so it is never stale. Threads race for its slots, which costs at most a decoding.
 */
final class DecodeCache {
    /** A shorter one is decoded in less time than its kept objects take to come from main memory. */
    private static final int SMALLEST_HEAD = 128;

    private static final int LARGEST_HEAD = 1_024;

    /** An entity seldom pushes another out, since each that is kept costs the garbage collector more than many decodings. */
    private static final int MISSES_PER_EVICTION = 64;
    /** More would not stay in the processor's caches, and then be slower than decoding too. */
    private static final int SLOTS =
            Integer.highestOneBit((int) Math.min(1 << 12, Runtime.getRuntime().maxMemory() >> 16));

    private final @Nullable Decoded[] slots = new Decoded[SLOTS];

    /** The hash of each slot's key, so that a miss need not wait for the slot's object. */
    private final int[] held = new int[SLOTS];

    private record Decoded(byte[] head, long catalogVersion, Entity entity) {}

    @Nullable
    Entity get(Key key, byte[] head, Catalog catalog) {
        if (!isWorthKeeping(head)) {
            return null;
        }
        int slot = slotOf(key.hashCode());
        Decoded known = held[slot] == key.hashCode() ? slots[slot] : null;
        return known != null
                        && Arrays.equals(known.head, head)
                        && known.catalogVersion == catalog.version()
                        && known.entity.key().equals(key)
                ? known.entity
                : null;
    }

    private static boolean isWorthKeeping(byte[] head) {
        return head.length >= SMALLEST_HEAD && head.length <= LARGEST_HEAD && Bodies.isPlain(head);
    }

    /** Of the key's two slots, the one that it has, or else a free one. */
    private int slotOf(int hash) {
        int first = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(SLOTS - 1);
        return held[first] != 0 && held[first] != hash && (held[first ^ 1] == 0 || held[first ^ 1] == hash)
                ? first ^ 1
                : first;
    }

    void offer(Entity entity, byte[] head, Catalog catalog) {
        if (!isWorthKeeping(head)) {
            return;
        }
        int hash = entity.key().hashCode();
        int slot = slotOf(hash);
        if (held[slot] == 0 || held[slot] == hash || ThreadLocalRandom.current().nextInt(MISSES_PER_EVICTION) == 0) {
            slots[slot] = new Decoded(head, catalog.version(), entity);
            held[slot] = hash;
        }
    }
}
