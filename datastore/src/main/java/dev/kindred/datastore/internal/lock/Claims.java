package dev.kindred.datastore.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * This process's entries in the rows of locks. One claim serves its threads in turn, with no write between them. Once it
 * is some milliseconds old the next holder reads the row again, and goes to the back if another process waits. The last
 * holder takes the claim out, in its own commit if it can.
 */
final class Claims {
    /** How long a claim is handed on without a look at its row: so many times what a change of the row takes, within bounds. */
    private static final int SLICE_IN_WRITES = 40;

    private static final long SHORTEST_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long SHORTEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    /** For so long after a request has skipped another process's lock, the next ones look before they write. */
    private static final long CONTENDED_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int ROWS_PER_BATCH = 5_000;

    private final LockTable table;
    private final Catalogs catalogs;
    private final LockSessions sessions;
    private final Runnable wakeUpkeep;

    /** Set when a claim could not be taken out. */
    private final AtomicBoolean leftOver = new AtomicBoolean();

    private volatile long sliceNanos = SHORTEST_SLICE_NANOS;

    private volatile long contendedAt = System.nanoTime() - CONTENDED_NANOS;

    Claims(LockTable table, Catalogs catalogs, LockSessions sessions, Runnable wakeUpkeep) {
        this.table = table;
        this.catalogs = catalogs;
        this.sessions = sessions;
        this.wakeUpkeep = wakeUpkeep;
    }

    /** Confirms the first holds of a run, and says how many: none only if the request skips. It waits only for the first. */
    int confirm(List<Hold> run, WaitLimit waitLimit) {
        Hold first = run.get(0);
        if (join(first)) {
            return 1;
        }
        int confirmed = advance(run, !waitLimit.isOver());
        if (confirmed == 0 && waitLimit.skips) {
            contendedAt = System.nanoTime();
        }
        if (confirmed > 0 || waitLimit.skips) {
            return confirmed;
        }
        if (waitLimit.isOver()) {
            throw waitLimit.timeout(first.lock.name);
        }
        table.abandon(run.subList(1, run.size()));

        first.locker.beforeWaiting();
        long start = System.nanoTime();
        do {
            waitLimit.park(
                    table.block(first.locker, first.lock, first.granted),
                    Math.min(LONGEST_POLL_NANOS, Math.max(SHORTEST_POLL_NANOS, (System.nanoTime() - start) / 16)));
        } while (!join(first) && advance(List.of(first), true) == 0);
        return 1;
    }

    private boolean join(Hold hold) {
        synchronized (table) {
            KeyLock lock = hold.lock;
            boolean covered = lock.claimed == hold.granted && System.nanoTime() - lock.claimedAt < sliceNanos;
            if (covered) {
                table.confirm(hold);
            }
            return covered;
        }
    }

    /** Brings the rows in line with a run of holds, up to the first whose turn it is not, and confirms those before that. */
    private int advance(List<Hold> run, boolean mayQueue) {
        List<KeyLock> locks = run.stream().map(hold -> hold.lock).toList();
        table.occupy(locks);
        try {

            // A lock that this process has not used is taken to be free, which spares a read.
            boolean guess =
                    locks.get(0).session == null && locks.get(0).queue.claims().isEmpty();
            for (int attempt = 1; ; attempt++) {
                LockSession session = sessions.current();
                wakeUpkeep.run();
                if (attempt > 1 || !guess) {
                    read(locks);
                }
                int confirmed = tryToAdvance(run, session, mayQueue);
                if (confirmed >= 0) {
                    return confirmed;
                }
                if (attempt > 1) {
                    Retry.pause(attempt - 1);
                }
                if (Deadline.hasPassed()) {
                    throw new StoreException(
                            "The time limit passed in a wait for the lock on " + locks.get(0).name + ".");
                }
                // A wrong guess is the likelier cause.
                if (attempt > 1 || !guess) {
                    try (View now = catalogs.briefView()) {
                        now.exactCatalog();
                        session.hasEndedIn(now.snapshot());
                    }
                }
            }
        } finally {
            table.vacate(locks);
        }
    }

    /** Negative if the store has rejected the change. */
    private int tryToAdvance(List<Hold> run, LockSession session, boolean mayQueue) {
        Batch batch = new Batch();
        CatalogEditor editor = new CatalogEditor(catalogs.latest());
        List<LockQueue> changed = new ArrayList<>();
        int granted = 0;
        for (Hold hold : run) {
            KeyLock lock = hold.lock;
            LockQueue next = lock.queue
                    .without(id -> id != session.id && sessions.isVoid(id))
                    .with(
                            new LockQueue.Claim(session.id, hold.granted),
                            lock.queued,
                            isInUse(lock),
                            hold.confirmed != Strength.NONE);
            boolean turn = next.grants(session.id);
            if (turn || (mayQueue && granted == 0)) {
                lock.queue.replace(lock.name, next, batch);
                editor.noteLock(lock.name);
                changed.add(next);
                // Set beforehand, since the outcome may stay unknown.
                lock.session = session;
            }
            if (!turn) {
                break;
            }
            granted++;
        }
        if (!batch.writes().isEmpty()) {
            // A commit that is on its way relies on the claim as it is.
            PendingCommit relying = run.get(0).lock.last;
            if (relying != null) {
                relying.outcome.join();
            }
            long start = System.nanoTime();
            Catalog catalog = editor.finish(batch);
            if (!catalogs.store().commit(session.guard(batch))) {
                return -1;
            }
            catalogs.offer(catalog);
            long slice = (3 * sliceNanos + SLICE_IN_WRITES * (System.nanoTime() - start)) / 4;
            sliceNanos = Math.max(SHORTEST_SLICE_NANOS, Math.min(LONGEST_SLICE_NANOS, slice));
        }
        synchronized (table) {
            for (int i = 0; i < changed.size(); i++) {
                Hold hold = run.get(i);
                hold.lock.queue = changed.get(i);
                hold.lock.queued = i == granted;
                if (i < granted) {
                    hold.lock.claimed = hold.granted;
                    hold.lock.claimedAt = System.nanoTime();
                    table.confirm(hold);
                }
            }
        }
        return granted;
    }

    private boolean isInUse(KeyLock lock) {
        synchronized (table) {
            return lock.holds.stream().anyMatch(hold -> hold.confirmed != Strength.NONE);
        }
    }

    private void read(List<KeyLock> locks) {
        try (Snapshot now = catalogs.store().briefSnapshot()) {
            read(locks, now);
        }
    }

    private static void read(List<KeyLock> locks, Snapshot snapshot) {
        Iterator<byte @Nullable []> rows = snapshot.getAll(
                        locks.stream().map(lock -> Layout.lock(lock.name)).toList())
                .iterator();
        for (KeyLock lock : locks) {
            lock.queue = LockQueue.of(rows.next());
        }
    }

    /**
     * Commits a holder's batch, and with it the end of the claims that no other thread wants.
     *
     * @param rows where to read their rows, if those that were last seen may be stale
     */
    boolean releasingIn(Batch batch, List<KeyLock> held, @Nullable Snapshot rows, BooleanSupplier commit) {
        List<KeyLock> locks = table.occupyClaimed(held, lock -> !lock.isInDemand());
        try {
            if (rows != null && !locks.isEmpty()) {
                read(locks, rows);
            }
            return withdraw(locks, batch, commit);
        } finally {
            table.vacate(locks);
        }
    }

    private static boolean withdraw(List<KeyLock> locks, Batch batch, BooleanSupplier commit) {
        locks.forEach(lock -> lock.queue.replace(lock.name, withoutOwn(lock), batch));
        boolean committed = commit.getAsBoolean();
        if (committed) {
            for (KeyLock lock : locks) {
                lock.queue = withoutOwn(lock);
                lock.session = null;
                lock.queued = false;
            }
        }
        return committed;
    }

    private static LockQueue withoutOwn(KeyLock lock) {
        return lock.queue.without(id -> id == requireNonNull(lock.session).id);
    }

    /** Takes out the claims on those locks that nobody here uses. What fails now is left to {@link #releaseLeftOver}. */
    void release(Collection<KeyLock> candidates) {
        List<KeyLock> locks = table.occupyClaimed(candidates, KeyLock::isUnused);
        try {
            for (int from = 0; from < locks.size(); from += ROWS_PER_BATCH) {
                releaseNow(locks.subList(from, Math.min(locks.size(), from + ROWS_PER_BATCH)));
            }
        } catch (DatastoreException e) {
            releaseLater();
        } finally {
            table.vacate(locks);
        }
    }

    private void releaseNow(List<KeyLock> locks) {
        // A row that seems to lack the claim may have got it from a commit whose outcome is unknown.
        boolean known = locks.stream().allMatch(lock -> lock.queue.has(requireNonNull(lock.session).id));
        for (int attempt = 1; ; attempt++) {
            if (attempt > 1 || !known) {
                read(locks);
            }
            Batch batch = new Batch();
            if (withdraw(
                    locks,
                    batch,
                    () -> batch.writes().isEmpty() || catalogs.store().commit(batch))) {
                return;
            }
            if (attempt > 1) {
                Retry.pause(attempt - 1);
            }
        }
    }

    void releaseLater() {
        leftOver.set(true);
    }

    void releaseLeftOver() {
        if (leftOver.getAndSet(false)) {
            release(table.all());
        }
    }

    boolean isContended() {
        return System.nanoTime() - contendedAt < CONTENDED_NANOS;
    }

    /** The rows of the locks that a request of this strength would wait for in other processes. */
    Set<ByteBuffer> takenElsewhere(Strength strength) {
        long self = sessions.current().id;
        wakeUpkeep.run();
        List<Row> rows = catalogs.store()
                .readOnce(List.of(Range.prefixed(Layout.locks()).first(20 * ROWS_PER_BATCH)))
                .get(0);
        return rows.stream()
                .filter(row -> LockQueue.of(row.value()).claims().stream()
                        .anyMatch(claim -> claim.session() != self
                                && claim.strength().excludes(strength)
                                && !sessions.isVoid(claim.session())))
                .map(row -> ByteBuffer.wrap(row.key()))
                .collect(Collectors.toSet());
    }
}
