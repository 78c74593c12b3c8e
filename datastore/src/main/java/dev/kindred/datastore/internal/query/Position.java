package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.spi.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A place in an {@link Order}: one part for each of its terms, then the key, then any projected values that are not
 * sorted on. Descending parts are inverted, so positions always compare ascending. A shorter one comes first.
 */
record Position(byte[][] parts) implements Comparable<Position> {
    @Override
    public int compareTo(Position other) {
        return Arrays.compare(parts, other.parts, ByteArrays.ORDER);
    }

    boolean isAt(@Nullable Position other) {
        return other != null && compareTo(other) == 0;
    }

    boolean sharesFirst(int count, Position other) {
        return other.parts.length >= count && Arrays.equals(parts, 0, count, other.parts, 0, count, ByteArrays.ORDER);
    }
}
