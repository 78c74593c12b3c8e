package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.time.Duration;
import java.util.UUID;

/**
 * That processes share a memcached for this store. It is in the catalog, on which every commit is conditional, so no
 * writer can miss it.
 *
 * @param epoch random, and new with each change of state; the names in memcached start with it
 * @param draining whether some writer could not reach memcached, so that readers must stop using it
 * @param lease how long a reader goes on using memcached after it last saw that it may
 */
public record CacheState(long epoch, boolean draining, Duration lease) {
    public static CacheState fresh(boolean draining, Duration lease) {
        return new CacheState(UUID.randomUUID().getLeastSignificantBits(), draining, lease);
    }

    void write(ByteWriter out) {
        out.bigEndian(epoch, Long.BYTES).put(draining ? 1 : 0).varint(lease.toMillis());
    }

    static CacheState read(ByteReader in) {
        return new CacheState(in.bigEndian(Long.BYTES), in.next() != 0, Duration.ofMillis(in.varint()));
    }
}
