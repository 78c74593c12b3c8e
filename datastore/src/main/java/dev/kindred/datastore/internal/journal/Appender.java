package dev.kindred.datastore.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.journal.Control.Stage;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.internal.journal.JournalRecord.RecordType;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Store;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Appends this process's records, one at a time. The primary key decides a race for a number: the loser reads the winner's
 * record and drafts its own anew. So a draft may rely on the state that it was made from.
 */
final class Appender {
    /** A record that has been sent. Other processes may see it before this one hears back. */
    static final class InFlight {
        final JournalRecord record;
        private volatile @Nullable Boolean landed;
        private volatile boolean over;

        InFlight(JournalRecord record) {
            this.record = record;
        }
    }

    /** What to append after a state, under the control that would go on otherwise. */
    interface Draft {
        /** Null to append nothing. */
        @Nullable
        Proposal from(Progress state, Control control);
    }

    /** @param others any ordinary rows and conditions that are committed with the record */
    record Proposal(Control control, Changes changes, Batch others) {
        Proposal(Control control, Changes changes) {
            this(control, changes, new Batch());
        }
    }

    final CombiningLock lock;
    private final Store store;
    private final Follower follower;
    private final Lease lease;
    private final Contention contention;
    private final long self;
    private final Environment environment;
    private final Bounds bounds;
    private volatile @Nullable InFlight inFlight;

    Appender(
            Store store,
            Follower follower,
            Lease lease,
            Contention contention,
            long self,
            Environment environment,
            Bounds bounds) {
        this.store = store;
        this.follower = follower;
        this.lease = lease;
        this.contention = contention;
        this.self = self;
        this.environment = environment;
        this.bounds = bounds;
        this.lock = new CombiningLock(environment);
    }

    @Nullable
    InFlight inFlight() {
        return inFlight;
    }

    /** Waits to hear whether a record got its number. */
    boolean hasLanded(InFlight sent) {
        lock.await(() -> sent.over);
        Boolean landed = sent.landed;
        if (landed == null) {
            throw new StoreException(
                    "This read depends on a commit whose outcome is unknown. Run the work again once the database answers.");
        }
        return landed;
    }

    /** Changes the control, if the function gives another. */
    void changeControl(RecordType sort, BiFunction<Progress, Control, Control> change) {
        boolean unused = lock.call(() -> append(sort, (state, control) -> {
            Control next = change.apply(state, control);
            return next.equals(state.control()) ? null : new Proposal(next, Changes.NONE);
        }));
    }

    /**
     * Appends a record, in the caller's {@link #lock}. Any but housekeeping first ends another process's lease.
     *
     * @return false if the draft gave nothing, or its other conditions failed
     */
    boolean append(RecordType sort, Draft draft) {
        long start = environment.nanos();
        for (int losses = 0; ; ) {
            contention.makeWay(follower.waiting());
            boolean behind = false;
            long attempt = environment.nanos();
            Progress state = follower.state();
            Control control = lease.following(state);
            boolean visible = sort != RecordType.HOUSEKEEPING;
            if (control.stage() == Stage.RESERVED || (visible && control.stage() == Stage.REVOKING)) {
                environment.park(bounds.shortestPause());
            } else if (visible && lease.mustBeDemanded(control)) {
                Proposal demand = new Proposal(control.with(Stage.REVOKING, control.holder()), Changes.NONE);
                behind = send(state, RecordType.HOUSEKEEPING, demand)
                        || contention.lost(++losses, environment.nanos() - attempt);
            } else {
                Proposal proposal = draft.from(state, control);
                if (proposal == null) {
                    return false;
                }
                if (send(state, sort, proposal)) {
                    contention.won(start, environment.nanos() - attempt);
                    return true;
                }
                if (sort == RecordType.DIRECT) {
                    return false;
                }
                behind = contention.lost(++losses, environment.nanos() - attempt);
            }
            CombiningLock.requireTimeLeft();
            if (environment.nanos() - start > bounds.longestOutage() + bounds.retention()) {
                throw new StoreException(
                        "Other processes kept this one from the journal, and nothing was committed. If many write all the time, set kindred.journal=false.");
            }
            if (behind || follower.state().overlay().head() == state.overlay().head()) {
                follower.poll();
            }
        }
    }

    private boolean send(Progress state, RecordType sort, Proposal proposal) {
        JournalRecord record = new JournalRecord(
                state.overlay().head() + 1,
                environment.random(),
                state.overlay().headId(),
                environment.millis(),
                self,
                sort,
                proposal.control,
                proposal.changes);
        Batch batch = record.appendTo(proposal.others);
        if (contention.isRecent()) {
            batch.onOccupant(occupant -> takeWinner(record.number(), occupant));
        }
        InFlight sent = new InFlight(record);
        inFlight = sent;
        try {
            Follower.Confirmation confirmation = follower.sending();
            boolean landed;
            try {
                landed = store.commit(batch);
            } catch (UnknownOutcomeException e) {
                lease.suspendUntil(record.number());
                landed = settle(record, batch.joined() == null ? batch : inPlaceOf(record, state), e);
            } catch (StoreException e) {
                sent.landed = false;
                throw e;
            }
            if (landed) {
                lease.suspendUntil(record.number());
                follower.take(record, confirmation);
            }
            sent.landed = landed;
            return landed;
        } finally {
            sent.over = true;
            inFlight = null;
        }
    }

    private void takeWinner(long number, Row occupant) {
        if (Arrays.equals(occupant.key(), JournalRows.header(number)) && JournalRecord.hasNoParts(occupant)) {
            follower.take(JournalRecord.read(occupant, List.of()), null);
        }
    }

    /** A record that must not commit without the application's SQL cannot be sent again. An empty one contests its number. */
    private Batch inPlaceOf(JournalRecord record, Progress state) {
        return new JournalRecord(
                        record.number(),
                        environment.random(),
                        record.previousId(),
                        environment.millis(),
                        self,
                        RecordType.HOUSEKEEPING,
                        state.control(),
                        Changes.NONE)
                .appendTo(new Batch());
    }

    /**
     * Finds out what became of a record whose reply was lost. Its absence proves nothing, since it may still be on its way.
     * So the same bytes are sent again, and whichever record has the number decides.
     */
    private boolean settle(JournalRecord record, Batch batch, UnknownOutcomeException lost) {
        long start = environment.nanos();
        for (long pause = bounds.shortestPause();
                environment.nanos() - start < bounds.longestOutage() && !Deadline.hasPassed();
                pause = Math.min(2 * pause, bounds.lease())) {
            try {
                if (store.commit(batch)) {
                    byte[] key = JournalRows.header(record.number());
                    return JournalRecord.hasId(
                            new Row(key, requireNonNull(batch.writes().get(key))), record.id());
                }
                List<List<Row>> headers = store.readOnce(List.of(
                        Range.only(JournalRows.header(record.number())),
                        Range.only(JournalRows.header(record.number() - 1))));
                if (!headers.get(0).isEmpty()) {
                    return JournalRecord.hasId(headers.get(0).get(0), record.id());
                }
                if (headers.get(1).isEmpty()) {
                    break;
                }
            } catch (StoreException | UnknownOutcomeException e) {
                if (lost.getSuppressed().length == 0) {
                    lost.addSuppressed(e);
                }
            }
            environment.sleep(Deadline.cap(pause));
        }
        throw lost;
    }
}
