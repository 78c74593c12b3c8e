package dev.kindred.datastore.spi;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Lets a batch that appends one row to a series go behind the rows that others have appended meanwhile. A store that
 * ignores it is right too: the batch then fails if its own key is taken.
 *
 * <p>The keys of a series end in a {@code u64} that counts up without a gap, and one more byte, in which any row between
 * them differs. A row can be passed if its value ends in {@link #PASSABLE}, and its last {@link #TAIL_BYTES} hold none of
 * the avoided strings. The batch takes the first free key among its {@link #PLACES} if it can pass all rows before that,
 * and fails otherwise.
 *
 * @param queue a row outside the series, on whose lock such batches may wait for each other
 * @param listener hears how many rows the batch has passed, if any
 */
public record Placement(byte[] queue, List<byte[]> avoided, IntConsumer listener) {
    /** The store reads each row that it passes, while other appends wait. */
    public static final int PLACES = 32;

    public static final byte PASSABLE = 1;
    public static final int TAIL_BYTES = 257;

    /** Where the number begins in a key of a series. */
    public static int numberOffset(byte[] key) {
        return key.length - Long.BYTES - 1;
    }

    public static long numberOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(numberOffset(key));
    }

    public static byte[] keyAfter(byte[] key, int places) {
        return ByteBuffer.wrap(key.clone())
                .putLong(numberOffset(key), numberOf(key) + places)
                .array();
    }

    public boolean canPass(byte[] value) {
        if (value.length == 0 || value[value.length - 1] != PASSABLE) {
            return false;
        }
        for (byte[] string : avoided) {
            for (int at = Math.max(0, value.length - TAIL_BYTES); at + string.length <= value.length; at++) {
                if (Arrays.equals(value, at, at + string.length, string, 0, string.length)) {
                    return false;
                }
            }
        }
        return true;
    }
}
