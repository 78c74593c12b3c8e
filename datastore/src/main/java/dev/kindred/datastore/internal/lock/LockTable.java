package dev.kindred.datastore.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The locks that the threads of this process hold or wait for, first come, first served. A holder that strengthens its lock
 * goes first, since the others wait for it anyway. A lock is in the table only while it is in use or has a row to clear.
 */
final class LockTable {
    /** Several datastores may have one store in memory open. */
    private static final Map<Store, LockTable> OF_UNSHARED_STORES = new WeakHashMap<>();

    final WritesUnderWay writes = new WritesUnderWay();
    final CommitPipeline pipeline = new CommitPipeline();
    /** What searches that skip have found, and are about to lock. */
    final Map<Key, Locker> announced = new ConcurrentHashMap<>();

    private final Map<Key, KeyLock> locks = new ConcurrentHashMap<>();
    private final Set<Locker> waiting = new HashSet<>();

    static LockTable of(Store store) {
        synchronized (OF_UNSHARED_STORES) {
            return store.isShared()
                    ? new LockTable()
                    : OF_UNSHARED_STORES.computeIfAbsent(store, unused -> new LockTable());
        }
    }

    boolean isEmpty() {
        return locks.isEmpty();
    }

    boolean contains(Key name) {
        return locks.containsKey(name);
    }

    synchronized boolean wouldWait(Locker locker, Key name, Strength strength) {
        KeyLock lock = locks.get(name);
        return lock != null
                && !(lock.admits(locker, strength) && (lock.waiters.isEmpty() || locker.holds.containsKey(name)));
    }

    boolean isSpokenFor(Locker locker, Key name, Strength strength) {
        return !announced.getOrDefault(name, locker).equals(locker)
                || (contains(name) && wouldWait(locker, name, strength));
    }

    synchronized Set<Key> takenFrom(Locker locker, Strength strength) {
        return locks.keySet().stream()
                .filter(name -> wouldWait(locker, name, strength))
                .collect(Collectors.toSet());
    }

    /** Waits for the other threads. Null if the request skips, and would have to. */
    @Nullable
    Hold grant(Locker locker, Key name, Strength strength, WaitLimit waitLimit) {
        LockWait wait;
        synchronized (this) {
            if (!wouldWait(locker, name, strength)) {
                return locks.computeIfAbsent(name, KeyLock::new).grant(locker, strength);
            }
            if (waitLimit.skips) {
                return null;
            }
            if (waitLimit.isOver()) {
                throw waitLimit.timeout(name);
            }
            KeyLock lock = requireNonNull(locks.get(name));
            if (locker.holds.containsKey(name)) {
                lock.waiters.addFirst(locker);
            } else {
                lock.waiters.addLast(locker);
            }
            wait = block(locker, lock, strength);
        }
        try {
            locker.beforeWaiting();
            while (wait.blocked) {
                waitLimit.park(wait, Long.MAX_VALUE);
            }
        } catch (RuntimeException e) {
            synchronized (this) {
                if (wait.blocked) {
                    wait.lock.waiters.remove(locker);
                    wait.blocked = false;
                    wait.lock.wakeWaiters();
                    throw e;
                }
            }
        }
        synchronized (this) {
            wait.victim = false;
            return locker.holds.get(name);
        }
    }

    /** Adds to a run the locks that nobody in this process uses, up to the first that somebody does. */
    synchronized void grantUnused(Locker locker, List<Map.Entry<Key, Strength>> wanted, List<Hold> run) {
        for (Map.Entry<Key, Strength> next : wanted) {
            if (contains(next.getKey())) {
                return;
            }
            run.add(locks.computeIfAbsent(next.getKey(), KeyLock::new).grant(locker, next.getValue()));
        }
    }

    synchronized void confirm(Hold hold) {
        hold.confirmed = hold.granted;
        hold.locker.noteConfirmed(hold.lock);
        // Those that wait for the same claim will find it when they next look, and are in no deadlock.
        for (Hold each : hold.lock.holds) {
            LockWait wait = each.locker.wait;
            if (wait != null
                    && wait.lock.equals(hold.lock)
                    && wait.strength == hold.confirmed
                    && each.granted == wait.strength) {
                wait.blocked = false;
            }
        }
    }

    /** Notes that a transaction cannot go on, and ends any deadlock within the process that this closes. */
    synchronized LockWait block(Locker locker, KeyLock lock, Strength strength) {
        LockWait wait = locker.wait != null ? locker.wait : new LockWait(lock, strength);
        locker.wait = wait;
        waiting.add(locker);
        wait.blocked = true;
        while (!wait.victim && locker.holds.values().stream().anyMatch(hold -> hold.confirmed != Strength.NONE)) {
            List<WaitGraph.Node> nodes = waits(Set.of());
            Set<WaitGraph.Node> deadlock = new WaitGraph(nodes)
                    .deadlockOf(nodes.stream()
                            .filter(node -> node.id() == wait.id)
                            .findFirst()
                            .orElseThrow());
            if (deadlock.isEmpty()) {
                break;
            }
            abort(WaitGraph.victimOf(deadlock).id());
        }
        return wait;
    }

    /** Gives the wait that has ended, if there was one. */
    synchronized @Nullable LockWait endWait(Locker locker) {
        LockWait wait = locker.wait;
        locker.wait = null;
        waiting.remove(locker);
        return wait;
    }

    synchronized void abort(long id) {
        for (Locker locker : waiting) {
            LockWait wait = requireNonNull(locker.wait);
            if (wait.id == id && wait.blocked) {
                wait.victim = true;
                LockSupport.unpark(wait.thread);
            }
        }
    }

    /** The transactions that are blocked, each with those of its locks that are wanted here or elsewhere. */
    synchronized List<WaitGraph.Node> waits(Set<Key> wantedElsewhere) {
        Set<Key> wanted = new HashSet<>(wantedElsewhere);
        waiting.forEach(locker -> wanted.add(requireNonNull(locker.wait).lock.name));
        Map<Locker, Set<Key>> held = new HashMap<>();
        wanted.forEach(name -> holdersOf(name)
                .forEach(locker ->
                        held.computeIfAbsent(locker, unused -> new HashSet<>()).add(name)));
        List<WaitGraph.Node> nodes = new ArrayList<>();
        for (Locker locker : waiting) {
            LockWait wait = requireNonNull(locker.wait);
            if (wait.blocked && !wait.victim) {
                nodes.add(new WaitGraph.Node(
                        wait.id,
                        wait.thread.getName(),
                        wait.lock.name,
                        wait.strength == Strength.EXCLUSIVE,
                        wait.since,
                        locker.hasUnasked,
                        held.getOrDefault(locker, Set.of())));
            }
        }
        return nodes;
    }

    synchronized List<Locker> holdersOf(Key name) {
        KeyLock lock = locks.get(name);
        return lock == null
                ? List.of()
                : lock.holds.stream()
                        .filter(hold -> hold.confirmed != Strength.NONE)
                        .map(hold -> hold.locker)
                        .toList();
    }

    synchronized int waitingCount() {
        return waiting.size();
    }

    /** Takes back what was granted and not confirmed. */
    synchronized void abandon(List<Hold> holds) {
        for (Hold hold : holds) {
            if (hold.confirmed == Strength.NONE) {
                release(hold);
            } else if (hold.granted != hold.confirmed) {
                hold.granted = hold.confirmed;
                hold.lock.wakeWaiters();
            }
        }
    }

    synchronized void release(Hold hold) {
        KeyLock lock = hold.lock;
        if (hold.locker.holds.remove(lock.name, hold)) {
            lock.holds.remove(hold);
            lock.leaving -= hold.locker.hasPassedOn(hold) ? 1 : 0;
            lock.wakeWaiters();
            dropIfUnused(lock);
        }
    }

    /** Takes a lock from a transaction that can no longer commit, without touching what its thread may be reading. */
    synchronized void revoke(Hold hold) {
        hold.lock.holds.remove(hold);
        hold.lock.wakeWaiters();
        dropIfUnused(hold.lock);
    }

    /** Lets the next holders begin while a commit is on its way. The process's claims last until its transaction has ended. */
    synchronized void passOn(Locker locker, PendingCommit commit) {
        pipeline.add(commit);
        for (Hold hold : locker.holds.values()) {
            KeyLock lock = hold.lock;
            lock.holds.remove(hold);
            lock.leaving++;
            lock.last = commit;
            lock.wakeWaiters();
        }
    }

    /** Waits until no other thread works on the locks' rows, and takes them. Nobody joins a claim meanwhile. */
    synchronized void occupy(List<KeyLock> some) {
        boolean interrupted = false;
        while (some.stream().anyMatch(lock -> lock.busy)) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        some.forEach(LockTable::take);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Takes the rows of those locks that have a claim and pass a test. */
    synchronized List<KeyLock> occupyClaimed(Collection<KeyLock> some, Predicate<KeyLock> test) {
        List<KeyLock> taken = some.stream()
                .filter(lock -> !lock.busy && lock.session != null && test.test(lock))
                .toList();
        taken.forEach(LockTable::take);
        return taken;
    }

    private static void take(KeyLock lock) {
        lock.busy = true;
        lock.claimed = Strength.NONE;
    }

    synchronized void vacate(List<KeyLock> some) {
        for (KeyLock lock : some) {
            lock.busy = false;
            dropIfUnused(lock);
        }
        notifyAll();
    }

    private void dropIfUnused(KeyLock lock) {
        if (lock.isUnused() && !lock.busy && lock.session == null) {
            locks.remove(lock.name, lock);
        }
    }

    Collection<KeyLock> all() {
        return locks.values();
    }
}
