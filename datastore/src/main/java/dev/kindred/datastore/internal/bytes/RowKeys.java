package dev.kindred.datastore.internal.bytes;

/** The keys of rows, as what is kept in memory finds them. */
public final class RowKeys {
    private RowKeys() {}

    /**
     * Keys are mostly counters, for which {@link java.util.Arrays#hashCode} collides all the time. Eight that follow each other
     * get hashes that do too, so that a table has them in one line of the processor's cache.
     */
    public static int hashOf(byte[] key) {
        int last = key.length - 1;
        return last < 0 ? 0 : (hashOf(key, last) + (key[last] >> 3) * 0x9E3779B1) + (key[last] & 7);
    }

    /** The hash of a key's first bytes. */
    public static int hashOf(byte[] key, int length) {
        long hash = length;
        for (int i = 0; i < length; i++) {
            hash = (hash + key[i]) * 0x9E3779B97F4A7C15L;
        }
        return (int) (hash >>> 32);
    }
}
