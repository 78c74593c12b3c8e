package dev.kindred.datastore.spi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Comparator;

/** Arithmetic on keys. */
public final class ByteArrays {
    public static final byte[] EMPTY = {};
    public static final Comparator<byte[]> ORDER = ByteArrays::compare;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private ByteArrays() {}

    /** Has the sign of {@link Arrays#compareUnsigned}, which takes twice as long for arrays as short as keys are. */
    public static int compare(byte[] a, byte[] b) {
        int shared = Math.min(a.length, b.length);
        if (shared < Long.BYTES) {
            for (int i = 0; i < shared; i++) {
                if (a[i] != b[i]) {
                    return Byte.compareUnsigned(a[i], b[i]);
                }
            }
            return a.length - b.length;
        }
        // The last word may overlap the one before it.
        for (int at = 0, last = shared - Long.BYTES; ; at = Math.min(at + Long.BYTES, last)) {
            long left = (long) WORDS.get(a, at);
            long right = (long) WORDS.get(b, at);
            if (left != right) {
                return Long.compareUnsigned(left, right);
            }
            if (at == last) {
                return a.length - b.length;
            }
        }
    }

    public static boolean startsWith(byte[] bytes, byte[] prefix) {
        return bytes.length >= prefix.length && Arrays.equals(bytes, 0, prefix.length, prefix, 0, prefix.length);
    }

    public static byte[] concat(byte[] head, byte[] tail) {
        byte[] joined = Arrays.copyOf(head, head.length + tail.length);
        System.arraycopy(tail, 0, joined, head.length, tail.length);
        return joined;
    }

    /** The least key above {@code key}. */
    public static byte[] next(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** The least key above all that start with {@code prefix}, which must hold a byte other than 0xFF. */
    public static byte[] afterPrefix(byte[] prefix) {
        int last = prefix.length - 1;
        while (prefix[last] == (byte) 0xFF) {
            last--;
        }
        byte[] after = Arrays.copyOf(prefix, last + 1);
        after[last]++;
        return after;
    }

    /** Flips every bit, which reverses the order of encodings when none is a prefix of another. */
    public static byte[] inverted(byte[] bytes) {
        byte[] flipped = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            flipped[i] = (byte) ~bytes[i];
        }
        return flipped;
    }
}
