package dev.kindred.datastore.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** An overlay on one real snapshot of the table, which it does not close. */
record OverlaidTable(Overlay overlay, Snapshot table) implements Snapshot {
    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        return overlay.getAll(keys, table::getAll);
    }

    @Override
    public List<List<Row>> scanAll(List<Range> ranges) {
        return overlay.scanAll(ranges, table::scanAll);
    }

    /** The table counts, and is then asked which of the changed keys it has. */
    @Override
    public long count(Range range) {
        List<Changes> runs = overlay.touching(range);
        RangeSet deleted = MergingScan.deletedBy(runs);
        long count = deleted.gapsIn(range).stream().mapToLong(table::count).sum();
        List<byte[]> changed = changedKeys(range, runs);
        count += changed.stream()
                .filter(key -> requireNonNull(overlay.find(key)).value() != null)
                .count();
        changed.removeIf(deleted::contains);
        for (int from = 0; from < changed.size(); from += JournalSnapshot.PAGE_ROWS) {
            count -=
                    table
                            .getAll(changed.subList(from, Math.min(changed.size(), from + JournalSnapshot.PAGE_ROWS)))
                            .stream()
                            .filter(Objects::nonNull)
                            .count();
        }
        return count;
    }

    private static List<byte[]> changedKeys(Range range, List<Changes> runs) {
        Set<byte[]> keys = new TreeSet<>(ByteArrays.ORDER);
        for (Changes run : runs) {
            for (int i = run.positionOf(range.from()), end = run.positionOf(range.to()); i < end; i++) {
                keys.add(run.get(i).key());
            }
        }
        return new ArrayList<>(keys);
    }

    /** The table skips as many rows as are sure to come before the wanted one, and a scan goes on from there. */
    @Override
    public @Nullable Row rowAt(Range range, long index) {
        List<Changes> runs = overlay.touching(range);
        if (runs.isEmpty()) {
            return table.rowAt(range, index);
        }
        long sure = index - changedKeys(range, runs).size();
        if (sure <= 0 || MergingScan.deletedBy(runs).overlaps(range)) {
            return JournalSnapshot.skip(this, range, index).row();
        }
        Row near = table.rowAt(range, sure - 1);
        if (near == null) {
            return null;
        }
        Range passed = range.reverse() ? range.atLeast(near.key()) : range.below(ByteArrays.next(near.key()));
        return JournalSnapshot.skip(this, range.after(near.key()), index - count(passed))
                .row();
    }

    @Override
    public void close() {}
}
