package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.journal.Control.Stage;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/**
 * Lets a process that alone writes skip the poll.
 *
 * <p>The holder may skip it for a while after sending any request whose answer showed no demand for the lease. Another
 * writer appends its demand, and then waits until the holder gives the lease up, or for longer than that while. So the
 * lease is renewed by reading, and a reader never disturbs it. It rests on clocks, and so only freshness rests on it: the
 * journal's numbers fence every write.
 */
final class Lease {
    /** A lease is not worth a record to a process that polls less often than this within the quiet time. */
    private static final int POLLS_WORTH_SAVING = 20;

    private static final int LONGEST_QUIET_IN_LEASES = 128;
    private static final int RESERVATION_IN_LEASES = 30;

    private final long self;
    private final Environment environment;
    private final Bounds bounds;
    private final LongAdder polls = new LongAdder();

    /** A record of this process's that others may have seen. Until it has seen as far itself, it polls. */
    private volatile long mustReach;

    private volatile long lastForeignWrite;
    /** How long no other process must have written. It grows while leases are short, since each costs a writer a wait. */
    private volatile long quiet;

    Lease(long self, Environment environment, Bounds bounds) {
        this.self = self;
        this.environment = environment;
        this.bounds = bounds;
        this.quiet = 2 * bounds.lease();
        this.lastForeignWrite = environment.nanos();
    }

    boolean isMine(Control control) {
        return control.stage() != Stage.FREE && control.holder() == self;
    }

    /** Whether a state is sure to hold every commit of other processes. One clock may stand still and the other jump. */
    boolean covers(Progress state) {
        Follower.Confirmation confirmation = state.confirmation();
        if (state.control().stage() != Stage.LEASED
                || !isMine(state.control())
                || confirmation == null
                || state.overlay().head() < mustReach) {
            return false;
        }
        long wall = TimeUnit.MILLISECONDS.toNanos(Math.abs(environment.millis() - confirmation.millis()));
        return Math.max(wall, environment.nanos() - confirmation.nanos()) < bounds.lease();
    }

    void suspendUntil(long number) {
        mustReach = number;
    }

    void notePoll() {
        polls.increment();
    }

    void note(Progress before, JournalRecord record) {
        long now = environment.nanos();
        if (record.author() != self && record.sort() != JournalRecord.RecordType.HOUSEKEEPING) {
            lastForeignWrite = now;
            polls.reset();
        }
        if (before.control().stage() == Stage.LEASED && record.control().stage() == Stage.REVOKING) {
            long longest = LONGEST_QUIET_IN_LEASES * bounds.lease();
            quiet = now - before.controlSince() > longest ? 2 * bounds.lease() : Math.min(longest, 2 * quiet);
            lastForeignWrite = now;
        }
    }

    boolean isWorthTaking(Progress state) {
        return state.control().equals(Control.FREE)
                && environment.nanos() - lastForeignWrite > quiet
                && polls.sum() >= POLLS_WORTH_SAVING;
    }

    /** Whether another process holds the lease, and has yet to be asked for it. */
    boolean mustBeDemanded(Control control) {
        return control.stage() == Stage.LEASED && !isMine(control);
    }

    /** The control that goes on after a state: free, if the lease is ours to give up or the claim has run out. */
    Control following(Progress state) {
        Control control = state.control();
        long waited = environment.nanos() - state.controlSince();
        boolean over = switch (control.stage()) {
            case FREE, LEASED -> false;
            // The margin is for clocks that run at different rates.
            case REVOKING -> isMine(control) || waited > bounds.lease() + bounds.lease() / 4;
            case RESERVED -> isMine(control) || waited > RESERVATION_IN_LEASES * bounds.lease();
        };
        return over ? control.with(Stage.FREE, 0) : control;
    }
}
