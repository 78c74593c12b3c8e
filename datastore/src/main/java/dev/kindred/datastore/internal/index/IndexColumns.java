package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.internal.codec.Digests;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;

/**
 * A value in an index entry. A long one is cut to a prefix and a hash: equality stays exact, and the order among
 * values that share the prefix has to be settled on the entities.
 */
public final class IndexColumns {
    private static final int PREFIX_BYTES = 128;
    private static final int HASH_BYTES = 16;

    private IndexColumns() {}

    /** The column for an ascending encoding. */
    public static byte[] of(byte[] ordered, boolean descending) {
        byte[] column = ordered;
        if (isCut(ordered)) {
            column = Arrays.copyOf(ordered, PREFIX_BYTES + HASH_BYTES);
            System.arraycopy(Digests.sha256(ordered), 0, column, PREFIX_BYTES, HASH_BYTES);
        }
        return descending ? ByteArrays.inverted(column) : column;
    }

    /** Whether a column was cut, or an encoding would be. */
    public static boolean isCut(byte[] bytes) {
        return bytes.length > PREFIX_BYTES;
    }

    /** The part of a column or an encoding that keeps its order. */
    public static byte[] prefix(byte[] bytes) {
        return isCut(bytes) ? Arrays.copyOf(bytes, PREFIX_BYTES) : bytes;
    }
}
