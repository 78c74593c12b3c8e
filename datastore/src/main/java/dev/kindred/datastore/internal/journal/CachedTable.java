package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows to lay one overlay on: from the cache, and else by one statement that also reads the marker. They may each be
 * from another moment, all of which the overlay covers.
 */
record CachedTable(TableReads reads, Overlay overlay, RowCache cache) {
    /** The table holds records that the reader must not see. */
    static final class SnapshotTooOld extends StoreException {
        private static final long serialVersionUID = 1;

        SnapshotTooOld() {
            super(
                    "The transaction's snapshot is gone: the process was paused for seconds or found no free connection to keep it on, or the database has gone back in time. Run the work again; if this recurs, enlarge the pool (kindred.connections).");
        }
    }

    List<byte @Nullable []> getAll(List<byte[]> keys) {
        return getAll(keys, null);
    }

    List<byte @Nullable []> getAll(List<byte[]> keys, @Nullable MissHints hints) {
        List<byte @Nullable []> values = new ArrayList<>(keys.size());
        BitSet missed = new BitSet(0);
        RowCache.Reader cached = cache.new Reader();
        for (byte[] key : keys) {
            RowCache.Point known = cached.get(key);
            if (known == null) {
                missed.set(values.size());
            }
            values.add(known == null ? null : known.value());
        }
        noteHits(keys.size() - missed.cardinality());
        if (!missed.isEmpty()) {
            Iterator<List<Row>> found = read(
                            reads.rangesFor(missed.stream().mapToObj(keys::get).toList()), hints)
                    .iterator();
            missed.stream().forEach(i -> {
                List<Row> rows = found.next();
                boolean present = !rows.isEmpty() && Arrays.equals(rows.get(0).key(), keys.get(i));
                reads.noteFound(keys.get(i), present);
                values.set(i, present ? rows.get(0).value() : null);
            });
        }
        return values;
    }

    List<List<Row>> scanAll(List<Range> ranges) {
        return scanAll(ranges, null);
    }

    List<List<Row>> scanAll(List<Range> ranges, @Nullable MissHints hints) {
        List<List<Row>> results = new ArrayList<>(ranges.size());
        List<Range> missed = new ArrayList<>(0);
        List<List<Row>> unfinished = new ArrayList<>(0);
        for (Range range : ranges) {
            List<Row> rows = new ArrayList<>();
            Range rest = cache.scan(range, rows);
            results.add(rows);
            if (rest != null) {
                missed.add(rest);
                unfinished.add(rows);
            }
        }
        noteHits(ranges.size() - missed.size());
        if (!missed.isEmpty()) {
            Iterator<List<Row>> found = read(missed, hints).iterator();
            unfinished.forEach(rows -> rows.addAll(found.next()));
        }
        return results;
    }

    private void noteHits(int count) {
        if (cache.ceiling() > overlay.head()) {
            throw new SnapshotTooOld();
        }
        reads.hits.add(count);
    }

    private List<List<Row>> read(List<Range> ranges, @Nullable MissHints hints) {
        reads.noteMisses(ranges.size());
        List<List<Row>> brought = hints == null ? null : hints.answer(ranges);
        if (brought != null) {
            return brought;
        }
        List<Range> asked = new ArrayList<>(ranges.size() + 1);
        asked.add(Marker.ROW);
        asked.addAll(ranges);
        Store.Answer answer = reads.store.readOnce(asked, table -> {
            if (hints != null) {
                hints.passOn(ranges, cache, table);
            }
        });
        List<List<Row>> found = answer.rows().subList(1, asked.size());
        Marker marker = fitting(Marker.in(answer.rows().get(0)));
        cache.add(marker, ranges, found);
        answer.ahead().forEach((range, rows) -> cache.add(marker, List.of(range), List.of(rows)));
        if (hints != null) {
            hints.keep(answer.ahead());
        }
        return found;
    }

    private Marker fitting(@Nullable Marker marker) {
        if (marker == null || !marker.fits(overlay)) {
            reads.follower.noteMarker(marker, overlay);
            throw new SnapshotTooOld();
        }
        return marker;
    }

    /** For what takes several statements that must agree. */
    <T extends @Nullable Object> T onOneSnapshot(Function<Snapshot, T> work) {
        reads.misses.increment();
        try (Snapshot table = reads.store.briefSnapshot()) {
            Marker unused = fitting(Marker.of(table.get(JournalRows.MARKER)));
            return work.apply(new OverlaidTable(overlay, table));
        }
    }
}
