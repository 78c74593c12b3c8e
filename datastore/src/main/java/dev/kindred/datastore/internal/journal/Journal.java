package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.internal.journal.Control.Stage;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.internal.journal.JournalRecord.RecordType;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * One process's share of a store's journal. It puts the parts together, and has the three steps of the background work:
 * {@link #follow}, {@link #pin} and {@link #apply}. It starts no thread.
 */
final class Journal {
    final long self;
    final Environment environment;
    final Follower follower;
    final Lease lease;
    final Appender appender;
    final TableReads reads;
    final OpenSnapshots open;
    private final Bounds bounds;
    private final boolean mayWrite;
    private final Commits commits;
    private final Applier applier;
    private final DirectCommits direct;
    private volatile long lastUse;

    /** @param mayWrite false for a process that must only read, which holds no lease and applies nothing */
    Journal(Store store, long self, Environment environment, Bounds bounds, boolean mayWrite) {
        this.self = self;
        this.environment = environment;
        this.bounds = bounds;
        this.mayWrite = mayWrite;
        this.lease = new Lease(self, environment, bounds);
        Contention contention = new Contention(store, self, environment, bounds);
        this.follower = new Follower(
                store, environment, bounds, new Gaps(store, self, environment, bounds, mayWrite), (before, record) -> {
                    lease.note(before, record);
                    contention.note(record);
                });
        this.appender = new Appender(store, follower, lease, contention, self, environment, bounds);
        this.reads = new TableReads(store, follower);
        this.open = new OpenSnapshots(store, follower, environment, bounds);
        this.commits = new Commits(appender, follower, reads, environment, bounds);
        this.applier = new Applier(store, follower, self, environment, bounds);
        this.direct = new DirectCommits(this, store, applier, bounds);
        this.lastUse = environment.nanos();
    }

    /**
     * Adds a new journal's rows to a batch. Its numbers start from the time, and so past those of any journal before it.
     *
     * @param reserved whether writers must wait, until processes that commit directly have noticed
     */
    static Batch create(Batch batch, long self, boolean reserved, Environment environment) {
        long first = environment.millis() * 1_000;
        Control control = reserved ? Control.FREE.with(Stage.RESERVED, self) : Control.FREE;
        return JournalRecord.emptyAfter(first - 1, 0, self, control, environment)
                .writeTo(batch)
                .expect(JournalRows.MARKER, null)
                .put(JournalRows.MARKER, new Marker(first, first, self, 0).bytes());
    }

    Snapshot snapshot(boolean brief) {
        return new JournalSnapshot(this, brief);
    }

    boolean commit(Batch batch) {
        noteUse(environment.nanos());
        try {
            if (batch.writes().isEmpty() && batch.deletedRanges().isEmpty()) {
                try (Snapshot now = snapshot(true)) {
                    return batch.holdsIn(now);
                }
            }
            return batch.size() > bounds.recordBytes() ? direct.commit(batch) : commits.commit(batch);
        } catch (Follower.Ended e) {
            return false;
        }
    }

    /** Applies every record and removes the journal, together with a batch that is made from the rows as they are then. */
    boolean end(Function<Snapshot, Batch> last) {
        return direct.end(last);
    }

    void noteUse(long now) {
        if (now - lastUse > bounds.tick()) {
            lastUse = now;
        }
    }

    /** Polls, which renews the lease and shows who waits; and takes, gives up or ends what the control holds. */
    void follow() {
        Progress state = follower.state();
        long now = environment.nanos();
        boolean busy = now - lastUse < bounds.delay() || !open.isEmpty();
        if (state.confirmation() == null
                || now - follower.polledAt() > (busy ? bounds.tick() / 4 : bounds.delay() / 2)) {
            state = follower.poll();
        }
        if (mayWrite && !wanted(state, lease.following(state), busy).equals(state.control())) {
            appender.changeControl(RecordType.HOUSEKEEPING, (newest, control) -> wanted(newest, control, busy));
        }
    }

    private Control wanted(Progress state, Control control, boolean busy) {
        if (busy && lease.isWorthTaking(state)) {
            return control.with(Stage.LEASED, self);
        }
        return control.stage() == Stage.FREE && direct.isOver(state) ? Control.FREE : control;
    }

    void pin() {
        open.pinOld();
    }

    void apply() {
        applier.applyOld(open::oldestHead, mayWrite);
        if (mayWrite && applier.trim() && follower.state().headHasData()) {
            // The newest record is never trimmed, and must not keep deleted data for ever.
            boolean unused = appender.lock.call(() -> appender.append(
                    RecordType.HOUSEKEEPING, (state, control) -> new Appender.Proposal(control, Changes.NONE)));
        }
    }

    /** Spares the next writer its wait for this process's lease, and does what a short life has left no time for. */
    void leave() {
        if (!follower.hasEnded() && lease.isMine(follower.state().control())) {
            appender.changeControl(
                    RecordType.HOUSEKEEPING,
                    (state, control) -> lease.isMine(control) ? control.with(Stage.FREE, 0) : control);
        }
        apply();
    }

    JournalStatus status() {
        Progress state = follower.state();
        List<Overlay.Run> runs = state.overlay().runs();
        return new JournalStatus(
                reads.hits.sum(),
                reads.misses.sum(),
                state.cache().bytes(),
                state.overlay().head() - state.overlay().floor(),
                state.overlay().bytes(),
                Duration.ofNanos(
                        runs.isEmpty() ? 0 : environment.nanos() - runs.get(0).seen()),
                lease.covers(state));
    }
}
