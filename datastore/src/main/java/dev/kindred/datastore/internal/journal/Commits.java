package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.internal.journal.JournalRecord.RecordType;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into records. The process checks the conditions itself, against the state that the record follows, and
 * batches that wait together share a record.
 */
final class Commits {
    private static final int BULK_BYTES = 64 << 10;
    private static final int BULK_WAIT_IN_DELAYS = 3;

    private static final class Waiting {
        final Batch batch;
        final Changes changes;
        boolean accepted;

        @Nullable
        RuntimeException failure;

        volatile boolean done;

        Waiting(Batch batch) {
            this.batch = batch;
            this.changes = Changes.of(batch);
        }
    }

    private final Appender appender;
    private final Follower follower;
    private final TableReads reads;
    private final Environment environment;
    private final Bounds bounds;
    private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();

    Commits(Appender appender, Follower follower, TableReads reads, Environment environment, Bounds bounds) {
        this.appender = appender;
        this.follower = follower;
        this.reads = reads;
        this.environment = environment;
        this.bounds = bounds;
    }

    boolean commit(Batch batch) {
        awaitRoom(batch);
        Waiting mine = new Waiting(batch);
        if (appender.lock.isTaken()) {
            // What the conditions lack is read now, and not while the whole group waits.
            check(List.of(mine), follower.state());
        }
        // A commit with a time limit goes alone: a leader would not keep to it, nor should others be held to it.
        // Nor may others' batches depend on the application's SQL.
        boolean alone = Deadline.current() != null || batch.joined() != null;
        if (alone) {
            appender.lock.runUnless(() -> false, () -> append(List.of(mine)));
        } else {
            queue.add(mine);
            while (!mine.done) {
                appender.lock.share(() -> mine.done, () -> append(nextGroup()));
            }
        }
        follower.noteCommitted();
        RuntimeException failure = mine.failure;
        if (failure != null) {
            throw failure;
        }
        return mine.accepted;
    }

    /** An import or an index build leaves a quarter to the small commits beside it, but is not starved by them. */
    private long roomFor(Batch batch, long waited) {
        return batch.size() > BULK_BYTES && waited < BULK_WAIT_IN_DELAYS * bounds.delay()
                ? bounds.unappliedBytes() / 4 * 3
                : bounds.unappliedBytes();
    }

    /** Writers slow down to the speed at which records are applied. */
    private void awaitRoom(Batch batch) {
        long start = environment.nanos();
        while (follower.state().overlay().bytes() > roomFor(batch, environment.nanos() - start)
                && !follower.hasEnded()) {
            CombiningLock.requireTimeLeft();
            if (environment.nanos() - start > bounds.longestOutage() + bounds.retention()) {
                throw new StoreException(
                        "The journal is full and its records are not being applied, so nothing was committed. The log tells why, unless every process has kindred.background_writes=false.");
            }
            environment.park(bounds.shortestPause());
        }
    }

    private List<Waiting> nextGroup() {
        List<Waiting> group = new ArrayList<>();
        long bytes = 0;
        for (Waiting next = queue.peek();
                next != null && (group.isEmpty() || bytes + next.batch.size() <= bounds.recordBytes());
                next = queue.peek()) {
            group.add(queue.remove());
            bytes += next.batch.size();
        }
        return group;
    }

    private void append(List<Waiting> group) {
        long ticket = follower.ticket();
        long start = environment.nanos();
        List<Batch> batches = new ArrayList<>(group.size());
        RecordType sort = RecordType.HOUSEKEEPING;
        for (Waiting each : group) {
            batches.add(each.batch);
            sort = each.batch.isHousekeeping() ? sort : RecordType.COMMITS;
        }
        RuntimeException failure = null;
        try {
            // A refusal stands once the state is known to have been the newest, which an append also shows.
            boolean[] decided = {false};
            while (!appender.append(sort, (state, control) -> {
                        Changes changes = check(group, state);
                        decided[0] = changes != null && state.isConfirmedAfter(ticket);
                        return changes == null || changes.isEmpty()
                                ? null
                                : new Appender.Proposal(
                                        control,
                                        changes,
                                        new Batch().joining(batches.get(0).joined()),
                                        batches);
                    })
                    && !decided[0]) {
                follower.poll();
            }
        } catch (RuntimeException e) {
            failure = e;
        } catch (Error e) {
            failure = new UnknownOutcomeException(
                    "The commit may or may not have been applied (" + e + "). Read the data before you repeat it.", e);
            throw e;
        } finally {
            follower.expectPolls(group.size(), environment.nanos() - start);
            for (Waiting each : group) {
                // A batch that was left out of the record was not committed, whatever became of the record.
                each.failure = failure instanceof UnknownOutcomeException && !each.accepted ? null : failure;
                each.done = true;
            }
        }
    }

    /** Notes which batches' conditions hold, each after those before it, and gives their changes; null if the state is too old. */
    private @Nullable Changes check(List<Waiting> group, Progress state) {
        CachedTable table = reads.under(state.overlay(), state.cache());
        Changes accepted = Changes.NONE;
        group.forEach(each -> each.accepted = false);
        try {
            for (Waiting each : group) {
                each.accepted = holds(
                        each,
                        accepted.isEmpty() ? state.overlay() : state.overlay().assuming(accepted),
                        table);
                accepted = each.accepted ? accepted.then(each.changes) : accepted;
            }
            return accepted;
        } catch (CachedTable.SnapshotTooOld e) {
            return null;
        }
    }

    private static boolean holds(Waiting waiting, Overlay before, CachedTable table) {
        Batch batch = waiting.batch;
        Iterator<byte @Nullable []> values = before.getAll(
                        new ArrayList<>(batch.expected().keySet()), table::getAll)
                .iterator();
        for (byte[] prefix : batch.expected().values()) {
            if (!Batch.meets(values.next(), prefix)) {
                return false;
            }
        }
        return batch.emptyAfterwards().isEmpty()
                || before
                        .assuming(waiting.changes)
                        .scanAll(
                                batch.emptyAfterwards().stream()
                                        .map(range -> range.first(1))
                                        .toList(),
                                table::scanAll)
                        .stream()
                        .allMatch(List::isEmpty);
    }
}
