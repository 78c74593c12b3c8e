package dev.kindred.datastore.spi;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a snapshot has read ahead. Each new hint's rows replace those of the last, which bounds the memory. */
public final class ReadAheadBuffer {
    private final NavigableMap<byte[], byte[]> rows = new TreeMap<>(ByteArrays.ORDER);

    /** The ranges of which {@link #rows} has every row. */
    private final List<Range> whole = new ArrayList<>();

    private Map<ByteBuffer, byte[]> lookedUp = Map.of();

    public void replaceRanges(List<Range> ranges, List<@Nullable List<Row>> found) {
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

    public void replaceLookedUp(Map<ByteBuffer, byte[]> found) {
        lookedUp = found;
    }

    @SuppressWarnings("ByteBufferBackingArray") // each wraps a whole key
    public void forEach(BiConsumer<Range, List<Row>> action) {
        whole.forEach(range -> action.accept(range, requireNonNull(scan(range))));
        lookedUp.forEach((key, value) -> action.accept(Range.only(key.array()), List.of(new Row(key.array(), value))));
    }

    public boolean knows(byte[] key) {
        for (Range range : whole) {
            if (range.contains(key)) {
                return true;
            }
        }
        return lookedUp.containsKey(ByteBuffer.wrap(key));
    }

    /** The value under a key that it {@linkplain #knows knows}. */
    public byte @Nullable [] get(byte[] key) {
        byte[] value = rows.get(key);
        return value != null ? value : lookedUp.get(ByteBuffer.wrap(key));
    }

    /** The range's rows, or null if they are not known. */
    public @Nullable List<Row> scan(Range range) {
        if (range.isEmpty() || range.limit() == 0) {
            return List.of();
        }
        byte[] named = range.isOneKey() ? lookedUp.get(ByteBuffer.wrap(range.from())) : null;
        if (named != null) {
            return List.of(new Row(range.from(), named));
        }
        for (Range known : whole) {
            if (known.encloses(range)) {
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
