package dev.kindred.datastore.spi;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Leave for a batch that appends one row to a series to go behind the rows that others have appended meanwhile. A store
 * that ignores it is right too: the batch then fails if its own key is taken.
 *
 * <p>A row can be passed if its value ends in {@link #PASSABLE}, and its last {@link #TAIL_BYTES} hold none of the avoided
 * strings. The batch takes the first free key if it can pass the rows of all keys before that, and fails otherwise.
 *
 * @param queue a row outside the series, on whose lock such batches may wait for each other
 * @param keys ascending, from the batch's own. They are taken without a gap. They have one length and one last byte, in
 *     which any row between them differs
 * @param listener hears the position of the key that the batch got, if that is not its own
 */
public record Placement(byte[] queue, List<byte[]> keys, List<byte[]> avoided, IntConsumer listener) {
    public static final byte PASSABLE = 1;
    public static final int TAIL_BYTES = 257;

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
