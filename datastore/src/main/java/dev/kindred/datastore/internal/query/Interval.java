package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.internal.index.IndexColumns;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A span of ascending encodings. A null end is open. */
record Interval(byte @Nullable [] low, boolean lowIncluded, byte @Nullable [] high, boolean highIncluded) {
    static final Interval ALL = new Interval(null, false, null, false);

    static Interval only(byte[] value) {
        return new Interval(value, true, value, true);
    }

    Interval above(byte[] value, boolean included) {
        int order = low == null ? 1 : ByteArrays.compare(value, low);
        return order > 0 || (order == 0 && !included) ? new Interval(value, included, high, highIncluded) : this;
    }

    Interval below(byte[] value, boolean included) {
        int order = high == null ? -1 : ByteArrays.compare(value, high);
        return order < 0 || (order == 0 && !included) ? new Interval(low, lowIncluded, value, included) : this;
    }

    boolean contains(byte[] value) {
        return (low == null || ByteArrays.compare(value, low) >= (lowIncluded ? 0 : 1))
                && (high == null || ByteArrays.compare(high, value) >= (highIncluded ? 0 : 1));
    }

    boolean hasCutEnd() {
        return (low != null && IndexColumns.isCut(low)) || (high != null && IndexColumns.isCut(high));
    }

    /** The entries after {@code prefix} whose next column may lie in this interval. */
    Range ofColumn(byte[] prefix, boolean descending) {
        Range range = Range.prefixed(prefix);
        if (low != null) {
            range = bound(range, prefix, low, lowIncluded, !descending, descending);
        }
        return high == null ? range : bound(range, prefix, high, highIncluded, descending, descending);
    }

    private static Range bound(
            Range range, byte[] prefix, byte[] value, boolean included, boolean fromBelow, boolean descending) {
        byte[] column = IndexColumns.prefix(value);
        byte[] at = ByteArrays.concat(prefix, descending ? ByteArrays.inverted(column) : column);
        boolean takesGroup = included || IndexColumns.isCut(value);
        byte[] edge = takesGroup == fromBelow ? at : ByteArrays.afterPrefix(at);
        return fromBelow ? range.atLeast(edge) : range.below(edge);
    }

    /** Narrows a range of rows, which are {@code prefix} and a path, to this interval of keys. */
    Range ofPaths(Range range, byte[] prefix, int keyPrefixLength) {
        Range narrowed = range;
        if (low != null) {
            byte[] at = ByteArrays.concat(prefix, Arrays.copyOfRange(low, keyPrefixLength, low.length - 1));
            narrowed = narrowed.atLeast(lowIncluded ? at : ByteArrays.next(at));
        }
        if (high != null) {
            byte[] at = ByteArrays.concat(prefix, Arrays.copyOfRange(high, keyPrefixLength, high.length - 1));
            narrowed = narrowed.below(highIncluded ? ByteArrays.next(at) : at);
        }
        return narrowed;
    }
}
