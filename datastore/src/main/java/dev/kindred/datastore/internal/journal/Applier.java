package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Brings old records into the ordinary rows, and trims them later. Any process may do so, and two may at once: each piece
 * compares and sets the marker. A piece is small enough for one round trip, so a process that freezes holds no lock.
 */
final class Applier {

    private record MarkerSeen(long time, long applied) {}

    private final Store store;
    private final Follower follower;
    private final long self;
    private final Environment environment;
    private final Bounds bounds;
    private final CombiningLock lock;
    private final Deque<MarkerSeen> untrimmed = new ArrayDeque<>();
    private @Nullable Marker lastSeen;
    private long yieldUntil;
    private long trimmed;

    Applier(Store store, Follower follower, long self, Environment environment, Bounds bounds) {
        this.store = store;
        this.follower = follower;
        this.self = self;
        this.environment = environment;
        this.bounds = bounds;
        this.lock = new CombiningLock(environment);
        this.yieldUntil = environment.nanos();
        untrimmed.add(new MarkerSeen(
                yieldUntil - follower.startAge(), follower.state().overlay().floor()));
    }

    /**
     * Applies the runs that are old enough, unless another process is at it.
     *
     * @param oldestHead gives the oldest snapshot of this process, which is spared as long as there is room
     * @param mayWrite false to do no more than follow what others apply
     */
    void applyOld(LongSupplier oldestHead, boolean mayWrite) {
        lock.runUnless(() -> false, () -> {
            Overlay overlay = follower.state().overlay();
            boolean crowded = overlay.bytes() > bounds.unappliedBytes() / 2;
            // A longer wait makes larger batches, in which a row that changes often is written once.
            if (!overlay.runs().isEmpty()
                    && environment.nanos() - overlay.runs().get(0).seen()
                            > bounds.delay() + (crowded ? 0 : bounds.delay() / 6)) {
                Marker marker = look();
                long now = environment.nanos();
                long limit = Math.min(endOfPortion(marker), crowded ? Long.MAX_VALUE : oldestHead.getAsLong());
                if (!mayWrite) {
                    untrimmed.clear();
                } else if (now - yieldUntil >= 0) {
                    Marker unused = apply(marker, run -> run.last() <= limit && now - run.seen() > bounds.delay());
                }
            }
        });
    }

    /** Memory is freed only when all that was begun is applied, and writers may be waiting for that. */
    private long endOfPortion(Marker marker) {
        long bytes = 0;
        for (Overlay.Run run : follower.state().overlay().runs()) {
            bytes += run.changes().bytes();
            if (bytes > bounds.unappliedBytes() / 4 && run.last() >= marker.reached()) {
                return run.last();
            }
        }
        return Long.MAX_VALUE;
    }

    /** Applies all records, whatever their age, which is safe while every snapshot is pinned. Gives the marker then. */
    Marker drain(long head) {
        return lock.call(() -> apply(look(), run -> run.last() <= head));
    }

    private Marker look() {
        Overlay known = follower.state().overlay();
        Marker marker = follower.marker();
        follower.noteMarker(marker, known);
        /* A database that has gone back in time has its trimmed records again. */
        trimmed = lastSeen != null && marker.applied() < lastSeen.applied() ? 0 : trimmed;
        if (lastSeen != null && !marker.equals(lastSeen) && marker.applier() != self) {
            yieldUntil = environment.nanos() + bounds.delay() / 2;
        }
        return noted(marker);
    }

    private Marker noted(Marker marker) {
        if (lastSeen == null || marker.applied() != lastSeen.applied()) {
            untrimmed.add(new MarkerSeen(environment.nanos(), marker.applied()));
        }
        lastSeen = marker;
        follower.dropApplied(marker);
        return marker;
    }

    private Marker apply(Marker start, Predicate<Overlay.Run> due) {
        Overlay overlay = follower.state().overlay();
        List<Overlay.Run> runs = overlay.runs().stream().takeWhile(due).toList();
        if (runs.isEmpty() || overlay.floor() > start.applied()) {
            return start;
        }
        Overlay.Run last = runs.get(runs.size() - 1);
        if (last.last() < start.reached() || last.last() <= start.applied()) {
            return start;
        }
        Changes changes = runs.stream().map(Overlay.Run::changes).reduce(Changes.NONE, Changes::then);
        ApplyBatches pieces = new ApplyBatches(store, changes, bounds.pieceBytes());
        Marker marker = start;
        for (boolean first = true; first || pieces.hasNext(); first = false) {
            // The record's id shows that the database has not gone back in time.
            Batch piece = new Batch()
                    .alone()
                    .expect(JournalRows.MARKER, marker.bytes())
                    .expect(JournalRows.header(last.last()), JournalRows.bytesOf(last.lastId()));
            pieces.addNextTo(piece);
            Marker moved = new Marker(
                    pieces.hasNext() ? start.applied() : last.last(), last.last(), self, environment.random());
            if (!store.commit(piece.put(JournalRows.MARKER, moved.bytes()))) {
                return marker;
            }
            marker = moved;
            lastSeen = new Marker(start.applied(), moved.reached(), self, moved.token());
        }
        return noted(marker);
    }

    /**
     * Deletes the records that were applied long ago. The one that the marker names stays, and so does the newest.
     *
     * @return whether nothing is left to trim but the newest record
     */
    boolean trim() {
        return lock.call(() -> {
            long now = environment.nanos();
            MarkerSeen oldest = untrimmed.peek();
            if (oldest == null || now - oldest.time < bounds.retention() + bounds.delay() / 3) {
                return false;
            }
            Marker marker = look();
            long end = trimmed;
            while (!untrimmed.isEmpty() && now - untrimmed.element().time >= bounds.retention()) {
                end = Math.min(untrimmed.remove().applied, marker.applied());
            }
            Batch batch = new Batch()
                    .alone()
                    .expect(JournalRows.MARKER, marker.bytes())
                    .deleteRange(Range.between(JournalRows.start(Math.min(trimmed, end)), JournalRows.start(end)));
            if (!follower.state().headInTail()) {
                // A restored tail may name an older record, whose successor's number would now look free.
                batch.put(JournalRows.TAIL, Tail.CLEARED);
            }
            if (store.commit(batch)) {
                trimmed = end;
            } else {
                untrimmed.addFirst(new MarkerSeen(now - bounds.retention(), end));
            }
            return trimmed == follower.state().overlay().head();
        });
    }
}
