package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The keys of some ranges, kept as ranges that neither overlap nor meet. Immutable. */
final class RangeSet {
    static final RangeSet EMPTY = new RangeSet(new TreeMap<>(ByteArrays.ORDER));

    private static final int BYTES_PER_RANGE = 80;

    private final NavigableMap<byte[], byte[]> ends;

    private RangeSet(NavigableMap<byte[], byte[]> ends) {
        this.ends = ends;
    }

    static RangeSet of(List<Range> ranges) {
        if (ranges.isEmpty()) {
            return EMPTY;
        }
        NavigableMap<byte[], byte[]> ends = new TreeMap<>(ByteArrays.ORDER);
        for (Range range : ranges.stream()
                .filter(each -> !each.isEmpty())
                .sorted(Comparator.comparing(Range::from, ByteArrays.ORDER))
                .toList()) {
            Map.Entry<byte[], byte[]> last = ends.lastEntry();
            if (last == null || ByteArrays.compare(last.getValue(), range.from()) < 0) {
                ends.put(range.from(), range.to());
            } else if (ByteArrays.compare(last.getValue(), range.to()) < 0) {
                ends.put(last.getKey(), range.to());
            }
        }
        return new RangeSet(ends);
    }

    RangeSet with(RangeSet other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return of(Stream.concat(ranges().stream(), other.ranges().stream()).toList());
    }

    boolean isEmpty() {
        return ends.isEmpty();
    }

    List<Range> ranges() {
        return isEmpty()
                ? List.of()
                : ends.entrySet().stream()
                        .map(each -> Range.between(each.getKey(), each.getValue()))
                        .toList();
    }

    long bytes() {
        long sum = 0;
        for (Range range : ranges()) {
            sum += BYTES_PER_RANGE + range.from().length + range.to().length;
        }
        return sum;
    }

    boolean contains(byte[] key) {
        return !isEmpty() && endsAfter(ends.floorEntry(key), key);
    }

    boolean overlaps(Range range) {
        return !isEmpty() && !range.isEmpty() && endsAfter(ends.lowerEntry(range.to()), range.from());
    }

    private static boolean endsAfter(Map.@Nullable Entry<byte[], byte[]> range, byte[] key) {
        return range != null && ByteArrays.compare(range.getValue(), key) > 0;
    }

    /** The parts of a range that lie outside this set, in key order. */
    List<Range> gapsIn(Range range) {
        if (!overlaps(range)) {
            return range.isEmpty() ? List.of() : List.of(range);
        }
        List<Range> gaps = new ArrayList<>();
        Range rest = range;
        for (Map.Entry<byte[], byte[]> each : ends.subMap(
                        Objects.requireNonNullElse(ends.floorKey(range.from()), range.from()), range.to())
                .entrySet()) {
            gaps.add(rest.below(each.getKey()));
            rest = rest.atLeast(each.getValue());
        }
        gaps.add(rest);
        gaps.removeIf(Range::isEmpty);
        return gaps;
    }
}
