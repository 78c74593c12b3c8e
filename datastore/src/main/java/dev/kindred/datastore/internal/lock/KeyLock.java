package dev.kindred.datastore.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One lock within one process. Its table's monitor guards it, but for the row, which belongs to whoever made it busy. */
final class KeyLock {
    final Key name;
    final List<Hold> holds = new ArrayList<>(1);
    final Deque<Locker> waiters = new ArrayDeque<>(1);

    /** The former holders that have passed it on and not yet ended, and the last one's commit. */
    int leaving;

    @Nullable
    PendingCommit last;

    /** What the process's claim was last seen to cover, and when. */
    Strength claimed = Strength.NONE;

    long claimedAt;

    /** Whether a thread is reading or writing the row. */
    boolean busy;

    /** The session that may have entries in the row. */
    @Nullable
    LockSession session;

    /** The row as it was last seen. */
    LockQueue queue = LockQueue.EMPTY;

    /** Whether the session's last entry is one that has yet to have its turn. */
    boolean queued;

    KeyLock(Key name) {
        this.name = name;
    }

    boolean admits(Locker locker, Strength strength) {
        for (Hold hold : holds) {
            if (!hold.locker.equals(locker) && hold.granted.excludes(strength)) {
                return false;
            }
        }
        return true;
    }

    Hold grant(Locker locker, Strength strength) {
        Hold hold = locker.holds.get(name);
        if (hold == null) {
            hold = new Hold(locker, this);
            holds.add(hold);
            locker.holds.put(name, hold);
        }
        hold.granted = hold.granted.or(strength);
        return hold;
    }

    /** Grants it to the waiters at the head of the queue that it now admits. */
    void wakeWaiters() {
        for (Locker next = waiters.peek(); next != null; next = waiters.peek()) {
            LockWait wait = requireNonNull(next.wait);
            if (!admits(next, wait.strength)) {
                return;
            }
            waiters.remove();
            grant(next, wait.strength);
            wait.blocked = false;
            LockSupport.unpark(wait.thread);
        }
    }

    /** Whether any transaction but a sole holder has to do with it. */
    boolean isInDemand() {
        return holds.size() > 1 || !waiters.isEmpty() || leaving > 0;
    }

    boolean isUnused() {
        return holds.isEmpty() && !isInDemand();
    }
}
