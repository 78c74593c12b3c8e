package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.internal.journal.Control.Stage;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.internal.journal.JournalRecord.RecordType;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Commits that write the ordinary rows themselves: one that is too large to pass through every process's heap, and the one
 * that switches the journal off.
 *
 * <p>Such a commit announces itself, and waits until every snapshot in every process is pinned. It then reserves the next
 * number, applies all records, and commits its rows with a record that voids the caches. The announcement outlasts it, so
 * that a series of large commits waits once.
 */
record DirectCommits(Journal journal, Store store, Applier applier, Bounds bounds) {
    private static final int PINNING_IN_DELAYS = 3;

    boolean commit(Batch batch) {
        return whenDrained((state, marker) -> journal.appender.append(RecordType.DIRECT, (now, control) -> {
            long number = now.overlay().head() + 1;
            if (number != marker.applied() + 1) {
                return null;
            }
            Batch rows = new Batch()
                    .expect(JournalRows.MARKER, marker.bytes())
                    .put(
                            JournalRows.MARKER,
                            new Marker(number, number, marker.applier(), journal.environment.random()).bytes());
            rows.merge(batch);
            return new Appender.Proposal(control, Changes.NONE, rows, null);
        }));
    }

    /** Commits a batch together with the deletion of the journal's rows. */
    boolean end(Function<Snapshot, Batch> last) {
        return whenDrained((state, marker) -> {
            Batch batch;
            try (Snapshot table = store.briefSnapshot()) {
                batch = last.apply(table);
            }
            boolean ended = store.commit(batch.expect(JournalRows.MARKER, marker.bytes())
                    .expect(
                            JournalRows.header(marker.applied()),
                            JournalRows.bytesOf(state.overlay().headId()))
                    .expect(JournalRows.header(marker.applied() + 1), null)
                    .delete(JournalRows.MARKER)
                    .delete(JournalRows.header(marker.applied()))
                    // The tail is locked last: a joined commit may need it before it gives up its locks on records.
                    .deleteRange(JournalRows.ALL.atLeast(JournalRows.MARKER))
                    .delete(JournalRows.TAIL));
            if (ended) {
                journal.follower.end();
            }
            return ended;
        });
    }

    private boolean whenDrained(BiPredicate<Progress, Marker> commit) {
        Progress announced = journal.follower.poll();
        while (!isAllPinned(announced)) {
            journal.appender.changeControl(RecordType.COMMITS, (state, control) -> Control.FREE.withPinning(true));
            CombiningLock.requireTimeLeft();
            journal.environment.sleep(Deadline.cap(bounds.tick()));
            announced = journal.follower.poll();
        }
        // Most is applied while others can still write.
        Marker unused = applier.drain(announced.overlay().head());
        return journal.appender.lock.call(() -> {
            boolean reserved = journal.appender.append(
                    RecordType.COMMITS,
                    (state, control) -> isAllPinned(state)
                            ? new Appender.Proposal(control.with(Stage.RESERVED, journal.self), Changes.NONE)
                            : null);
            Progress state = journal.follower.state();
            Marker marker = reserved && isAllPinned(state)
                    ? applier.drain(state.overlay().head())
                    : null;
            return marker != null && marker.applied() == state.overlay().head() && commit.test(state, marker);
        });
    }

    private boolean isAllPinned(Progress state) {
        return state.control().pinning() && journal.environment.nanos() - state.pinningSince() > bounds.delay();
    }

    /** Whether an announcement has had no large commit for so long that snapshots may do without connections again. */
    boolean isOver(Progress state) {
        return state.control().pinning()
                && journal.environment.nanos() - state.controlSince() > PINNING_IN_DELAYS * bounds.delay();
    }
}
