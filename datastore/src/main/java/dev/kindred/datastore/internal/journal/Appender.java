package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.journal.Control.Stage;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.internal.journal.JournalRecord.RecordType;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Store;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Appends this process's records, one at a time. The primary key decides a race for a number: the loser reads the winner's
 * record and drafts its own anew. So a draft may rely on the state that it was made from.
 *
 * <p>While races are frequent, a draft that names all it relies on lets the server put it behind the records that leave that
 * {@linkplain Footprints alone}. This process then learns of its own record as the others do, from its next poll.
 */
final class Appender {
    private static final int LONGEST_LAG = 8;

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

    /**
     * @param others any ordinary rows and conditions that are committed with the record
     * @param checked the batches whose conditions are all that the draft took from the state; null if it took more
     */
    record Proposal(
            Control control,
            Changes changes,
            Batch others,
            @Nullable List<Batch> checked) {
        Proposal(Control control, Changes changes) {
            this(control, changes, new Batch(), null);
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
    private final LostReplies lostReplies;
    private final Tail tail;
    private volatile @Nullable InFlight inFlight;

    /** The number that this process's last record got, as far as it was told. */
    private long lastNumber;
    /** In records. The tail must still have the newest one that this process knows, also after a few more. */
    private int longestLag = LONGEST_LAG;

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
        this.lostReplies = new LostReplies(store, environment, bounds);
        this.tail = new Tail(store);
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
        // Commits that read nothing would fall ever further behind.
        if (lastNumber - follower.state().overlay().head() > longestLag) {
            lastNumber = follower.poll().overlay().head();
        }
        for (int losses = 0; ; ) {
            contention.makeWay(follower.waiting());
            boolean behind = false;
            long attempt = environment.nanos();
            Progress known = follower.state();
            // A state that is still being read may end before a gap, whose number no real record may take.
            Progress state = known.confirmation() != null ? known : follower.poll();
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
                tail.isMovedWith(proposal.others),
                proposal.changes);
        if (!record.inTail() && state.headInTail() && !LostReplies.commitBeforehand(store, Tail.clearing())) {
            return false;
        }
        Placement placement = placement(state, record, proposal);
        longestLag = placement == null ? LONGEST_LAG : Math.min(LONGEST_LAG, placement.keptRows() / 2);
        Batch batch = tail.append(record, state, proposal.others.placing(placement));
        InFlight sent = new InFlight(record);
        inFlight = sent;
        try {
            Follower.Confirmation confirmation = follower.sending();
            boolean landed;
            boolean hasOwnNumber;
            try {
                lastNumber = record.number();
                landed = store.commit(batch);
                hasOwnNumber = placement == null || (placement.listener() != null && lastNumber == record.number());
            } catch (UnknownOutcomeException e) {
                lease.suspendUntil(record.number());
                landed = lostReplies.hasLanded(record, batch, state.control(), e);
                hasOwnNumber = placement == null;
            } catch (StoreException e) {
                sent.landed = false;
                throw e;
            }
            if (!landed) {
                tail.noteFailure(record);
            } else if (hasOwnNumber) {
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

    /** Null if the record must get the next number. Under a lease, others must see its control before they write. */
    private @Nullable Placement placement(Progress state, JournalRecord record, Proposal proposal) {
        if (proposal.checked == null
                || !contention.isRecent()
                || !record.inTail()
                || !tail.names(state)
                || Deadline.current() != null
                || !state.control().equals(Control.FREE)
                || record.changes().bytes() > JournalRecord.PLACED_BYTES) {
            return null;
        }
        List<byte[]> read = Footprints.readBy(proposal.checked);
        if (read == null) {
            return null;
        }
        byte[] footprint = Footprints.writtenBy(record.changes());
        // A process that polls between its records learns their numbers anyway, and to be told costs the driver a
        // result set.
        if (contention.isCrowded() && lastNumber <= state.overlay().head()) {
            return new Placement(read, footprint, null);
        }
        return new Placement(read, footprint, place -> {
            lastNumber = record.number() + place;
            contention.notePassed(place);
        });
    }
}
