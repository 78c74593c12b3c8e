package dev.kindred.datastore.internal.journal;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindred.datastore.internal.bytes.RowKeys;
import dev.kindred.datastore.internal.journal.Changes.RowChange;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Rows of the table, and the absence of rows, by key and by range. Nothing expires: applied records are folded in.
 *
 * <p>Whatever it holds has every record up to {@link #floor} and none after {@link #ceiling}, which is all that an {@link
 * Overlay} asks of the rows under it. Readers take no lock, and check the ceiling after they have read.
 *
 * <p>Caffeine decides what stays. It admits a newcomer only if that is used more often than what it would displace, so a
 * scan leaves the working set alone.
 */
final class RowCache {
    private static final int SEGMENT_ROWS = 64;
    private static final int BYTES_PER_ENTRY = 200;
    private static final int BYTES_PER_ROW = 64;

    /** What is known of one key, or of one range. */
    private sealed interface CachedRow {
        int bytes();
    }

    /** A null value is a key that has no row. */
    record Point(byte @Nullable [] value, int bytes) implements CachedRow {
        Point(byte[] key, byte @Nullable [] value) {
            this(value, BYTES_PER_ENTRY + key.length + (value == null ? 0 : value.length));
        }
    }

    /** All the rows from {@code name.key} up to but without {@code to}. Segments do not overlap. */
    private record CachedRange(Name name, byte[] to, List<Row> rows) implements CachedRow {
        @Override
        public int bytes() {
            int sum = BYTES_PER_ENTRY + name.key.length + to.length;
            for (Row row : rows) {
                sum += BYTES_PER_ROW + row.key().length + row.value().length;
            }
            return sum;
        }

        int positionOf(byte[] key) {
            if (rows.isEmpty() || ByteArrays.compare(rows.get(rows.size() - 1).key(), key) < 0) {
                return rows.size();
            }
            int found = Collections.binarySearch(
                    rows, new Row(key, ByteArrays.EMPTY), (a, b) -> ByteArrays.compare(a.key(), b.key()));
            return found < 0 ? -found - 1 : found;
        }
    }

    private record Name(byte[] key, int hash, boolean ofSegment) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Name name && ofSegment == name.ofSegment && Arrays.equals(key, name.key);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final Cache<Name, CachedRow> entries;
    private final ConcurrentSkipListMap<byte[], CachedRange> segments = new ConcurrentSkipListMap<>(ByteArrays.ORDER);
    private long floor;
    private volatile long ceiling;

    RowCache(long maxBytes, long floor) {
        this.floor = floor;
        this.ceiling = floor;
        this.entries = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .<Name, CachedRow>weigher((name, entry) -> entry.bytes())
                .executor(Runnable::run)
                .<Name, CachedRow>evictionListener((name, entry, cause) -> {
                    if (entry instanceof CachedRange segment) {
                        segments.remove(segment.name.key, segment);
                    }
                })
                .build();
    }

    long ceiling() {
        return ceiling;
    }

    long bytes() {
        return entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }

    /** Null if the key is not known. */
    @Nullable
    Point get(byte[] key) {
        return new Reader().get(key);
    }

    /** Reads keys that often lie in the same segment as the one before, as the new ids of one commit do. */
    final class Reader {
        private @Nullable CachedRange last;

        /** Null if the key is not known. */
        @Nullable
        Point get(byte[] key) {
            CachedRange segment = last;
            if (segment == null
                    || ByteArrays.compare(key, segment.to) >= 0
                    || ByteArrays.compare(key, segment.name.key) < 0) {
                if (entries.getIfPresent(new Name(key, RowKeys.hashOf(key), false)) instanceof Point point) {
                    return point;
                }
                segment = holding(key);
                if (segment == null) {
                    return null;
                }
                touch(segment);
                last = segment;
            }
            int position = segment.positionOf(key);
            return new Point(
                    key,
                    position < segment.rows.size()
                                    && Arrays.equals(segment.rows.get(position).key(), key)
                            ? segment.rows.get(position).value()
                            : null);
        }
    }

    private @Nullable CachedRange holding(byte[] key) {
        Map.Entry<byte[], CachedRange> below = segments.floorEntry(key);
        return below != null && ByteArrays.compare(key, below.getValue().to) < 0 ? below.getValue() : null;
    }

    /** The segment that holds the keys just below a bound. */
    private @Nullable CachedRange reaching(byte[] bound) {
        Map.Entry<byte[], CachedRange> below = segments.lowerEntry(bound);
        return below != null && ByteArrays.compare(bound, below.getValue().to) <= 0 ? below.getValue() : null;
    }

    private void touch(CachedRange segment) {
        CachedRow unused = entries.getIfPresent(segment.name);
    }

    /** Adds the range's first rows to a list as far as they are known, and returns what is left to read; null if nothing. */
    @Nullable
    Range scan(Range range, List<Row> into) {
        if (range.isOneKey()) {
            Point point = get(range.from());
            if (point != null && point.value != null) {
                into.add(new Row(range.from(), point.value));
            }
            return point == null ? range : null;
        }
        Range rest = range;
        while (!rest.isEmpty() && into.size() < range.limit()) {
            CachedRange segment = range.reverse() ? reaching(rest.to()) : holding(rest.from());
            if (segment == null) {
                return new Range(rest.from(), rest.to(), range.reverse(), range.limit() - into.size());
            }
            touch(segment);
            int from = segment.positionOf(rest.from());
            int to = segment.positionOf(rest.to());
            for (int i = 0; i < to - from && into.size() < range.limit(); i++) {
                into.add(segment.rows.get(range.reverse() ? to - 1 - i : from + i));
            }
            rest = range.reverse() ? rest.below(segment.name.key) : rest.atLeast(segment.to);
        }
        return null;
    }

    boolean knows(Range range) {
        return range.isOneKey() ? get(range.from()) != null : covers(range);
    }

    /** Whether all of a range is known just now. */
    boolean covers(Range range) {
        for (Range rest = range; !rest.isEmpty(); ) {
            CachedRange segment = holding(rest.from());
            if (segment == null) {
                return false;
            }
            rest = rest.atLeast(segment.to);
        }
        return true;
    }

    /** Takes what the table answered, unless records have been folded in meanwhile that it lacked. */
    synchronized void add(Marker marker, List<Range> asked, List<List<Row>> found) {
        if (marker.applied() < floor) {
            return;
        }
        ceiling = Math.max(ceiling, marker.reached());
        for (int i = 0; i < asked.size(); i++) {
            Range range = asked.get(i);
            List<Row> rows = found.get(i);
            if (range.isOneKey()
                    || (range.limit() == 1
                            && !rows.isEmpty()
                            && !range.reverse()
                            && Arrays.equals(rows.get(0).key(), range.from()))) {
                entries.put(
                        new Name(range.from(), RowKeys.hashOf(range.from()), false),
                        new Point(
                                range.from(),
                                rows.isEmpty() ? null : rows.get(0).value()));
            }
            if (!range.isOneKey()) {
                add(range, rows);
            }
        }
    }

    private void add(Range asked, List<Row> found) {
        Range known = asked;
        if (found.size() == asked.limit()) {
            byte[] last = found.get(found.size() - 1).key();
            known = asked.reverse() ? asked.atLeast(last) : asked.below(ByteArrays.next(last));
        }
        CachedRange before = reaching(known.from());
        CachedRange after = holding(known.to());
        Range fresh = known.atLeast(before == null ? known.from() : before.to)
                .below(after == null ? known.to() : after.name.key);
        if (fresh.isEmpty()) {
            return;
        }
        for (CachedRange inside : segments.subMap(fresh.from(), fresh.to()).values()) {
            segments.remove(inside.name.key);
            entries.invalidate(inside.name);
        }
        List<Row> rows = new ArrayList<>(found);
        rows.removeIf(row -> !fresh.contains(row.key()));
        if (asked.reverse()) {
            Collections.reverse(rows);
        }
        store(fresh.from(), fresh.to(), rows);
    }

    /** Splits from the end, so that the segment which takes the place of an older one comes last and leaves no gap. */
    private void store(byte[] from, byte[] to, List<Row> rows) {
        byte[] end = to;
        for (int start = Math.max(0, rows.size() - 1) / SEGMENT_ROWS * SEGMENT_ROWS;
                start >= 0;
                start -= SEGMENT_ROWS) {
            byte[] first = start == 0 ? from : rows.get(start).key();
            CachedRange segment = new CachedRange(
                    new Name(first, RowKeys.hashOf(first), true),
                    end,
                    List.copyOf(rows.subList(start, Math.min(rows.size(), start + SEGMENT_ROWS))));
            segments.put(first, segment);
            entries.put(segment.name, segment);
            end = first;
        }
    }

    /** Brings what is held up to a run that the table has in full. It adds no key that was unknown. */
    synchronized void fold(Overlay.Run run) {
        if (run.last() <= floor) {
            return;
        }
        floor = run.last();
        ceiling = Math.max(ceiling, floor);
        Changes changes = run.changes();
        if (!changes.deleted().isEmpty()) {
            forget(changes.deleted());
        }
        for (int i = 0; i < changes.size(); i++) {
            RowChange change = changes.get(i);
            Name name = new Name(change.key(), change.hash(), false);
            if (entries.policy().getIfPresentQuietly(name) != null) {
                entries.put(name, new Point(change.key(), change.value()));
            }
        }
        for (int i = 0; i < changes.size(); ) {
            CachedRange segment = holding(changes.get(i).key());
            byte[] until = segment != null
                    ? segment.to
                    : segments.higherKey(changes.get(i).key());
            int end = until == null ? changes.size() : changes.positionOf(until);
            if (segment != null) {
                store(segment.name.key, segment.to, merged(segment.rows, changes, i, end));
            }
            i = end;
        }
    }

    private void forget(RangeSet deleted) {
        entries.asMap().forEach((name, entry) -> {
            if (entry instanceof CachedRange segment
                    ? deleted.overlaps(Range.between(name.key, segment.to))
                    : deleted.contains(name.key)) {
                if (name.ofSegment) {
                    segments.remove(name.key);
                }
                entries.invalidate(name);
            }
        });
    }

    private static List<Row> merged(List<Row> rows, Changes changes, int from, int to) {
        List<Row> merged = new ArrayList<>(rows.size() + to - from);
        int next = 0;
        for (int i = from; i < to; i++) {
            RowChange change = changes.get(i);
            for (int order;
                    next < rows.size()
                            && (order = ByteArrays.compare(rows.get(next).key(), change.key())) <= 0;
                    next++) {
                if (order < 0) {
                    merged.add(rows.get(next));
                }
            }
            if (change.value() != null) {
                merged.add(new Row(change.key(), change.value()));
            }
        }
        merged.addAll(rows.subList(next, rows.size()));
        return merged;
    }
}
