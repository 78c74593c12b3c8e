package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.codec.Bodies;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Spares small entities that are read again and again their decoding. It goes by the bytes that the store has just
 * given, so it is never stale. Threads race for its slots, which costs at most a decoding.
 */
final class DecodeCache {
    private static final int LARGEST_HEAD = 1_024;
    private static final int SLOTS =
            Integer.highestOneBit((int) Math.min(1 << 15, Runtime.getRuntime().maxMemory() >> 17));

    private final @Nullable Decoded[] slots = new Decoded[SLOTS];

    /** The hash of the key that last missed each slot. Only its second miss in a row takes the slot, so a scan takes none. */
    private final int[] missed = new int[SLOTS];

    private record Decoded(byte[] head, long catalogVersion, Entity entity) {}

    @Nullable
    Entity get(Key key, byte[] head, Catalog catalog) {
        Decoded known = slots[key.hashCode() & (SLOTS - 1)];
        return known != null
                        && Arrays.equals(known.head, head)
                        && known.catalogVersion == catalog.version()
                        && known.entity.key().equals(key)
                ? known.entity
                : null;
    }

    void offer(Entity entity, byte[] head, Catalog catalog) {
        int hash = entity.key().hashCode();
        if (missed[hash & (SLOTS - 1)] == hash && head.length <= LARGEST_HEAD && Bodies.isPlain(head)) {
            slots[hash & (SLOTS - 1)] = new Decoded(head, catalog.version(), entity);
        }
        missed[hash & (SLOTS - 1)] = hash;
    }
}
