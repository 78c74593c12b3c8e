package dev.kindred.datastore.internal.jdbc;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a snapshot has read ahead. Each new hint's rows replace those of the last, which bounds the memory. */
final class ReadAheadBuffer {
    private final NavigableMap<byte[], byte[]> rows = new TreeMap<>(ByteArrays.ORDER);

    /** The ranges of which {@link #rows} has every row. */
    private final List<Range> whole = new ArrayList<>();

    private Map<ByteBuffer, byte[]> lookedUp = Map.of();

    void replaceRanges(List<Range> ranges, List<@Nullable List<Row>> found) {
        rows.clear();
        whole.clear();
        for (int i = 0; i < ranges.size(); i++) {
            List<Row> some = found.get(i);
            if (some != null) {
                some.forEach(row -> rows.put(row.key(), row.value()));
                Range range = ranges.get(i);
                whole.add(
                        some.size() < range.limit()
                                ? range
                                : range.below(ByteArrays.next(
                                        some.get(some.size() - 1).key())));
            }
        }
    }

    void replaceLookedUp(Map<ByteBuffer, byte[]> found) {
        lookedUp = found;
    }

    boolean knows(byte[] key) {
        for (Range range : whole) {
            if (range.contains(key)) {
                return true;
            }
        }
        return lookedUp.containsKey(ByteBuffer.wrap(key));
    }

    /** The value under a key that it {@linkplain #knows knows}. */
    byte @Nullable [] get(byte[] key) {
        byte[] value = rows.get(key);
        return value != null ? value : lookedUp.get(ByteBuffer.wrap(key));
    }

    /** The range's rows, or null if they are not known. */
    @Nullable
    List<Row> scan(Range range) {
        if (range.isEmpty() || range.limit() == 0) {
            return List.of();
        }
        for (Range known : whole) {
            if (known.contains(range.from()) && ByteArrays.compare(range.to(), known.to()) <= 0) {
                NavigableMap<byte[], byte[]> within = rows.subMap(range.from(), true, range.to(), false);
                return (range.reverse() ? within.descendingMap() : within)
                        .entrySet().stream()
                                .limit(range.limit())
                                .map(row -> new Row(row.getKey(), row.getValue()))
                                .toList();
            }
        }
        return null;
    }
}
