package dev.kindred.datastore.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.bytes.RowKeys;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.ReadAhead;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The store as of one record: an overlay on the cached table, or on a {@link Pin} once it has lasted long.
 *
 * <p>Under a lease it may begin while a record of this process's is on its way, which others may have seen already. The
 * first read that the record would change waits for the outcome, and moves the snapshot past it. No earlier read can tell.
 */
final class JournalSnapshot implements Snapshot {
    static final int PAGE_ROWS = 1_000;

    /** A range with fewer rows is read, and so cached, in order to be counted. */
    private static final int SHORT_RANGE = 128;

    private final Journal journal;
    private final long ticket;
    private final boolean brief;
    private final @Nullable MissHints hints;
    private volatile @Nullable CachedTable table;
    private volatile @Nullable Pin pin;
    private @Nullable Snapshot direct;
    private Appender.@Nullable InFlight inFlight;
    private long began;
    private boolean closed;

    JournalSnapshot(Journal journal, boolean brief) {
        this.journal = journal;
        this.ticket = journal.follower.ticket();
        this.brief = brief;
        this.hints = journal.reads.hints();
    }

    Overlay overlay() {
        return requireNonNull(table).overlay();
    }

    long began() {
        return began;
    }

    private void begin() {
        // In this order, a record that is not in flight any more is in the state.
        Appender.InFlight sent = journal.appender.inFlight();
        Progress state = journal.follower.state();
        began = journal.environment.nanos();
        journal.noteUse(began);
        if (journal.lease.covers(state)) {
            inFlight = sent != null && sent.record.number() == state.overlay().head() + 1 ? sent : null;
        } else {
            journal.lease.notePoll();
            state = journal.follower.confirmedAfter(ticket);
        }
        while (state.control().pinning() && pin == null) {
            Pin taken = new Pin(realSnapshot(), journal.environment);
            if (taken.fits(state.overlay())) {
                pin = taken;
            } else {
                taken.release();
                journal.follower.noteMarker(taken.marker(), state.overlay());
                state = journal.follower.poll();
            }
        }
        table = journal.reads.under(state.overlay(), state.cache());
        if (pin == null) {
            journal.open.add(this);
        }
    }

    private Snapshot realSnapshot() {
        return brief ? journal.reads.store.briefSnapshot() : journal.reads.store.snapshot();
    }

    synchronized void pinTo(Pin shared) {
        if (!closed && shared.fits(overlay())) {
            pin = shared.share();
        }
    }

    private <T extends @Nullable Object> T read(
            Predicate<Changes> dependsOn, Function<CachedTable, T> cached, Function<Snapshot, T> real) {
        if (table == null && direct == null) {
            try {
                begin();
            } catch (Follower.Ended e) {
                direct = realSnapshot();
            }
        }
        if (direct != null) {
            return real.apply(direct);
        }
        Appender.InFlight sent = inFlight;
        if (sent != null && dependsOn.test(sent.record.changes())) {
            if (journal.appender.hasLanded(sent)) {
                table = journal.reads.under(
                        overlay().plus(sent.record.changes(), sent.record.id(), began, 1),
                        requireNonNull(table).cache());
            }
            inFlight = null;
        }
        try {
            if (pin == null) {
                return cached.apply(requireNonNull(table));
            }
        } catch (CachedTable.SnapshotTooOld e) {
            if (pin == null) {
                throw e;
            }
        } finally {
            if (hints != null) {
                hints.clear();
            }
        }
        return requireNonNull(pin).read(overlay(), real);
    }

    @Override
    public List<byte @Nullable []> getAll(List<byte[]> keys) {
        return read(
                changes -> keys.stream().anyMatch(key -> changes.find(key, RowKeys.hashOf(key)) != null),
                rows -> rows.overlay().getAll(keys, unchanged -> rows.getAll(unchanged, hints)),
                rows -> rows.getAll(keys));
    }

    @Override
    public List<List<Row>> scanAll(List<Range> asked) {
        List<Range> ranges = new ArrayList<>(asked);
        ranges.replaceAll(JournalSnapshot::visible);
        return read(
                changes -> ranges.stream().anyMatch(changes::touches),
                rows -> rows.overlay().scanAll(ranges, wanted -> rows.scanAll(wanted, hints)),
                rows -> rows.scanAll(ranges));
    }

    @Override
    public @Nullable ReadAhead readAhead() {
        return hints;
    }

    /** An overlay stands for one record, unless a record on its way may still move the snapshot. */
    @Override
    public @Nullable Object identity() {
        return table == null || direct != null || inFlight != null ? null : overlay();
    }

    private static Range visible(Range range) {
        return range.atLeast(JournalRows.ALL.to());
    }

    @Override
    public long count(Range asked) {
        Range range = visible(asked);
        return read(
                changes -> changes.touches(range),
                rows -> {
                    int first = scan(range.first(SHORT_RANGE)).size();
                    return first < SHORT_RANGE
                            ? (long) first
                            : rows.cache().covers(range)
                                    ? skip(this, range, Long.MAX_VALUE).rows()
                                    : rows.<Long>onOneSnapshot(one -> one.count(range));
                },
                rows -> rows.count(range));
    }

    @Override
    public @Nullable Row rowAt(Range asked, long index) {
        Range range = visible(asked);
        return this.<@Nullable Row>read(
                changes -> changes.touches(range),
                rows -> index < PAGE_ROWS || rows.cache().covers(range)
                        ? skip(this, range, index).row()
                        : rows.<@Nullable Row>onOneSnapshot(one -> one.rowAt(range, index)),
                rows -> rows.rowAt(range, index));
    }

    /** How many rows were passed, and the one after them if the range had it. */
    record Skipped(long rows, @Nullable Row row) {}

    /** Reads past so many rows, a page at a time. */
    static Skipped skip(Snapshot snapshot, Range range, long count) {
        Range rest = range;
        for (long passed = 0; ; passed += PAGE_ROWS) {
            int limit = (int) Math.min(PAGE_ROWS - 1, count - passed) + 1;
            List<Row> page = snapshot.scan(new Range(rest.from(), rest.to(), range.reverse(), limit));
            if (page.size() < limit) {
                return new Skipped(passed + page.size(), null);
            }
            if (count - passed < PAGE_ROWS) {
                return new Skipped(count, page.get(limit - 1));
            }
            rest = rest.after(page.get(limit - 1).key());
        }
    }

    @Override
    public void close() {
        Pin held;
        synchronized (this) {
            held = closed ? null : pin;
            closed = true;
        }
        journal.open.remove(this);
        if (held != null) {
            held.release();
        }
        if (direct != null) {
            direct.close();
        }
    }
}
