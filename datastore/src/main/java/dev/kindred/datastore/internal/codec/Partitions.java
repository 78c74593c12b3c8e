package dev.kindred.datastore.internal.codec;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Which rows belong together on a store that spreads them over machines: an entity group, an index, or the catalog. Any
 * other row is a partition by itself. A partition's number is stored with its rows, so it must never change.
 */
public final class Partitions {
    /** @param prefix how many of a key's bytes decide its partition */
    private record Partition(int number, int prefix) {}

    private Partitions() {}

    public static int of(byte[] key) {
        Partition shared = shared(key);
        return shared != null ? shared.number : hash(key);
    }

    /** Null if the range may reach several. */
    public static @Nullable Integer of(Range range) {
        if (range.isOneKey()) {
            return of(range.from());
        }
        Partition shared = shared(range.from());
        return shared != null
                        && ByteArrays.compare(
                                        range.to(), ByteArrays.afterPrefix(Arrays.copyOf(range.from(), shared.prefix)))
                                <= 0
                ? shared.number
                : null;
    }

    private static @Nullable Partition shared(byte[] key) {
        try {
            ByteReader in = new ByteReader(key);
            long namespace = in.varint();
            int space = in.next();
            if (namespace == Layout.SYSTEM) {
                return space <= Layout.CATALOG ? new Partition(0, in.position()) : null;
            }
            if (space == Layout.ENTITY || space == Layout.CHUNK || space == Layout.INDEX) {
                in.varint();
            } else if (space != Layout.GROUP) {
                return null;
            }
            if (space == Layout.INDEX) {
                return new Partition(hash(Arrays.copyOf(key, in.position())), in.position());
            }
            int root = in.position();
            KeyPaths.readElement(in, null);
            return new Partition(hash(Arrays.copyOfRange(key, root, in.position())), in.position());
        } catch (IllegalArgumentException endsBeforeItsPartitionShows) {
            return null;
        }
    }

    private static int hash(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
