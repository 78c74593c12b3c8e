package dev.kindred.datastore.spi;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets a batch that appends one row to a series go behind the rows that others have appended meanwhile. A store that
 * ignores it is right too: the batch then fails if there are any.
 *
 * <p>The keys of a series end in a {@code u64} that counts up without a gap, and one more byte. A row's mark is that number
 * and a random {@code u64}, its id. The batch expects the mark of the row before its own in a tail row, and puts its own there.
 *
 * <p>A store that heeds the placement keeps more in the tail: after the newest number, up to {@link #keptBytes} of ids, each
 * with its footprint, newest first. The batch takes the next number if the expected id is among those, and none of the
 * avoided strings lies before it.
 *
 * @param footprint at least four bytes; null for a row that none may pass, which leaves only its mark
 * @param listener hears how many rows the batch has passed, if any; null to spare the store telling that
 */
public record Placement(
        List<byte[]> avoided,
        byte @Nullable [] footprint,
        @Nullable IntConsumer listener) {
    public static final int MARK_BYTES = 2 * Long.BYTES;

    private static final int MOST_KEPT_BYTES = 1_536;

    /** The most numbers that a row may get. */
    public static final int PLACES = MOST_KEPT_BYTES / (Long.BYTES + Integer.BYTES);

    /** The server rewrites them at each append, so they are few among rows like this one, if its footprint is small. */
    public int keptBytes() {
        return footprint == null ? Long.BYTES : footprint.length <= 16 ? MOST_KEPT_BYTES / 4 : MOST_KEPT_BYTES;
    }

    /** How many rows like this one the tail has room for. */
    public int keptRows() {
        return keptBytes() / (Long.BYTES + (footprint == null ? 0 : footprint.length));
    }

    /** Where the number begins in a key of a series. */
    public static int numberOffset(byte[] key) {
        return key.length - Long.BYTES - 1;
    }

    public static long numberOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong(numberOffset(key));
    }
}
