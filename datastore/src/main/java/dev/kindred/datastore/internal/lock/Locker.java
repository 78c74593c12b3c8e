package dev.kindred.datastore.internal.lock;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockException;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.tasks.Precedence;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One transaction's locks. It does not refer to the transaction, so that the locks of one that is abandoned can be freed. */
public final class Locker {
    /** Entities in key order, and then whole kinds. */
    private static final Comparator<Map.Entry<Key, Strength>> ORDER = Map.Entry.comparingByKey(
            Comparator.comparing((Key name) -> !name.isComplete()).thenComparing(Comparator.naturalOrder()));

    /** Work that is being run again under locks which it knows nothing of. They must not block its thread's other transactions. */
    private static final ThreadLocal<@Nullable Locker> RETRYING = new ThreadLocal<>();

    private static final int LATE_ANSWERS = 1_000;

    /** Why locks are taken. */
    public enum Cause {
        /** The application has asked for them. */
        ASKED,
        /** An earlier attempt has lost. */
        RETRY,
        /** Others hold what a commit writes. */
        COMMIT
    }

    final LockManager manager;

    /** Changed under the table's monitor, and only while its own thread waits or makes the change. */
    final Map<Key, Hold> holds = new HashMap<>();

    @Nullable
    LockWait wait;

    boolean hasUnasked;
    String threadName = "";

    /** The earliest that a hold was confirmed under, and so the first to end. */
    private @Nullable LockSession session;

    /** The commits of former holders that were still on their way. */
    private Map<Key, PendingCommit> predecessors = Collections.emptyMap();

    private @Nullable PendingCommit passedOn;
    private boolean retrying;

    public Locker(LockManager manager) {
        this.manager = manager;
    }

    public boolean isEmpty() {
        return holds.isEmpty();
    }

    public boolean has(Key name, Strength strength) {
        Hold hold = holds.get(name);
        return hold != null && hold.confirmed.covers(strength);
    }

    public boolean hasAskedFor(Key name, Strength strength) {
        Hold hold = holds.get(name);
        return hold != null && hold.asked && hold.confirmed.covers(strength);
    }

    /** Takes the locks, but for those that are skipped. If it fails, it has taken no new one. */
    public void acquire(Map<Key, Strength> wanted, WaitLimit waitLimit, Cause cause) {
        threadName = Thread.currentThread().getName();
        List<Key> added = wanted.keySet().stream()
                .filter(name -> !holds.containsKey(name))
                .toList();
        hasUnasked |= cause != Cause.ASKED;
        try {
            while (!tryToAcquire(wanted, waitLimit, cause)) {
                manager.checkOpen();
            }
            manager.checkOpen();
        } catch (RuntimeException e) {
            release(added);
            throw e;
        }
        Precedence.take(() -> !holds.isEmpty());
        if (cause == Cause.ASKED) {
            wanted.forEach((name, strength) -> {
                if (has(name, strength)) {
                    requireNonNull(holds.get(name)).asked = true;
                }
            });
        } else if (cause == Cause.RETRY) {
            retrying = true;
            RETRYING.set(this);
        }
    }

    /** False if it has ended a deadlock by giving up the locks that were not asked for. */
    private boolean tryToAcquire(Map<Key, Strength> wanted, WaitLimit waitLimit, Cause cause) {
        try {
            manager.acquire(
                    this,
                    wanted.entrySet().stream()
                            .filter(each -> !has(each.getKey(), each.getValue()))
                            .sorted(ORDER)
                            .toList(),
                    waitLimit);
            return true;
        } catch (LockException e) {
            if (e.reason() == LockException.Reason.DEADLOCK
                    && hasUnasked
                    && holds.values().stream().anyMatch(hold -> !hold.asked)) {
                releaseUnasked();
                hasUnasked = cause != Cause.ASKED;
                return false;
            }
            manager.count(e);
            throw e;
        }
    }

    void beforeWaiting() {
        Locker outer = RETRYING.get();
        if (outer != null && !outer.equals(this)) {
            outer.releaseUnasked();
        }
    }

    void noteConfirmed(KeyLock lock) {
        session = session != null ? session : lock.session;
        PendingCommit last = lock.last;
        if (last != null && !last.outcome.isDone()) {
            predecessors = predecessors.isEmpty() ? new HashMap<>() : predecessors;
            predecessors.put(lock.name, last);
        }
    }

    /**
     * Tells, without a write and not exactly, the names for which a request would have to wait. Its answers never change.
     * The first ones are as late as they can be, or workers that search at once would all go for the same entities.
     *
     * @param hasLost whether the request has already found a lock taken
     */
    public Predicate<Key> takenByOthers(Strength strength, boolean hasLost) {
        Claims claims = manager.claims;
        Set<ByteBuffer> rows =
                claims != null && (hasLost || claims.isContended()) ? claims.takenElsewhere(strength) : Set.of();
        Set<Key> here = manager.table.takenFrom(this, strength);
        Map<Key, Boolean> late = new HashMap<>();
        return name -> {
            if (late.size() < LATE_ANSWERS) {
                late.computeIfAbsent(name, unused -> manager.table.isSpokenFor(this, name, strength));
            }
            return !has(name, strength)
                    && (here.contains(name)
                            || late.getOrDefault(name, false)
                            || (!rows.isEmpty() && rows.contains(ByteBuffer.wrap(Layout.lock(name)))));
        };
    }

    /** Runs what leads to exclusive locks. Meanwhile, the searches that skip take them for locked. */
    public void announcing(Collection<Key> names, Runnable locking) {
        Map<Key, Locker> announced = manager.table.announced;
        names.forEach(name -> announced.putIfAbsent(name, this));
        try {
            locking.run();
        } finally {
            names.forEach(name -> announced.remove(name, this));
        }
    }

    /** The head row that a former holder's commit, which is still on its way, gives a locked entity. */
    public byte @Nullable [] pendingHead(Key key) {
        PendingCommit commit = predecessors.get(key);
        return commit == null || commit.outcome.isDone() ? null : commit.heads.get(key);
    }

    public boolean hasPendingPredecessors() {
        return predecessors.values().stream().anyMatch(commit -> !commit.outcome.isDone());
    }

    /** Waits until a snapshot would hold all that the former holders wrote. */
    public void awaitPredecessors() {
        predecessors.values().forEach(commit -> commit.outcome.join());
    }

    /** Waits for the former holders, and throws a conflict if one has failed after this transaction was shown its writes. */
    public void requirePredecessors() {
        predecessors.forEach((key, commit) -> {
            if (!commit.outcome.join()) {
                throw new ConflictException(key);
            }
        });
    }

    /** Makes a batch fail if any of the locks has been lost. */
    public void guard(Batch batch) {
        if (session != null) {
            session.guard(batch);
        }
    }

    /** Throws if a lock that was asked for has been lost, and lets go of any other that has. */
    public void requireHeld(@Nullable Snapshot snapshot) {
        LockSession relied = session;
        if (relied != null && (snapshot == null ? manager.sessions.hasEnded(relied) : relied.hasEndedIn(snapshot))) {
            releaseUnasked();
            holds.keySet().stream().findFirst().ifPresent(name -> {
                throw new LockException(
                        LockException.Reason.LOST,
                        name,
                        "The lock on " + name
                                + " was lost, because other processes heard nothing from this one for 10 seconds. Nothing was committed; run the work again. If this recurs, look for long pauses, and for clocks that disagree.");
            });
        }
    }

    /**
     * Runs an attempt to commit, unless another thread uses a lock that its writes need. Whoever takes one meanwhile waits for it.
     *
     * @param needs the locks that its writes need and that it lacks; any thread may call it until this returns
     * @param taken hears of those that are in use
     */
    public boolean writing(
            Supplier<Map<Key, Strength>> needs, BiConsumer<Key, Strength> taken, BooleanSupplier attempt) {
        LockTable table = manager.table;
        WritesUnderWay.Writer writer = table.writes.enter(needs);
        try {
            boolean clear = true;
            if (!table.isEmpty()) {
                for (Map.Entry<Key, Strength> need : writer.needs().entrySet()) {
                    if (table.contains(need.getKey())) {
                        taken.accept(need.getKey(), need.getValue());
                        clear = false;
                    }
                }
            }
            return clear && attempt.getAsBoolean();
        } finally {
            table.writes.leave(writer);
        }
    }

    /** Commits a batch by {@code commit}, with the release of the claims that no other thread wants. */
    public boolean releasingIn(Batch batch, @Nullable Snapshot rows, BooleanSupplier commit) {
        return (manager.claims == null || holds.isEmpty() || passedOn != null)
                ? commit.getAsBoolean()
                : manager.claims.releasingIn(
                        batch, holds.values().stream().map(hold -> hold.lock).toList(), rows, commit);
    }

    /**
     * The head rows with which the locks can be passed on before a batch has committed; null if they cannot, or nobody would
     * gain. Nothing but a failure of the store may stop such a batch, so it must rest on the locked entities alone. It must
     * also write each of them, so that the next holder's conditions keep the order.
     */
    public @Nullable Map<Key, byte[]> headsToPassOn(Batch batch, Catalog catalog) {
        if (holds.isEmpty()
                || !batch.isMergeable()
                || !restsOnLocksAlone(batch)
                || Deadline.current() != null
                || Thread.currentThread().isInterrupted()
                || predecessors.values().stream().anyMatch(commit -> !commit.outcome.getNow(!commit.rejected))) {
            return null;
        }
        Map<Key, byte[]> heads = new HashMap<>();
        for (Hold hold : holds.values()) {
            Key key = hold.lock.name;
            byte[] row = key.isComplete() && hold.confirmed == Strength.EXCLUSIVE ? catalog.headRow(key) : null;
            byte[] head = row == null ? null : batch.writes().get(row);
            if (head == null || Bodies.chunkCount(head) > 0) {
                return null;
            }
            heads.put(key, head);
        }
        synchronized (manager.table) {
            return holds.values().stream().anyMatch(hold -> hold.lock.isInDemand()) ? heads : null;
        }
    }

    /** Given that it writes each locked entity: whether its only other conditions are the catalog and the session. */
    private boolean restsOnLocksAlone(Batch batch) {
        return batch.emptyAfterwards().isEmpty() && batch.expected().size() == holds.size() + (session == null ? 1 : 2);
    }

    /** Passes the locks on, and commits the batch together with those of other holders. */
    public boolean passOn(Batch batch, Map<Key, byte[]> heads) {
        PendingCommit commit = new PendingCommit(batch, heads);
        passedOn = commit;
        manager.table.passOn(this, commit);
        return manager.table.pipeline.await(commit, manager.store);
    }

    boolean hasPassedOn(Hold hold) {
        return passedOn != null && passedOn.heads.containsKey(hold.lock.name);
    }

    /** Tells the holders that came after this one how its commit has ended. */
    public void noteOutcome(boolean committed) {
        if (passedOn != null) {
            awaitPredecessors();
            passedOn.outcome.complete(committed);
        }
    }

    public void release(Collection<Key> names) {
        releaseHolds(names.stream().map(holds::get).filter(Objects::nonNull).toList());
    }

    public void releaseUnasked() {
        releaseHolds(holds.values().stream()
                .filter(hold -> !hold.asked && !hasPassedOn(hold))
                .toList());
        hasUnasked = false;
    }

    public void releaseAll() {
        if (retrying && equals(RETRYING.get())) {
            RETRYING.remove();
        }
        if (!holds.isEmpty()) {
            releaseHolds(List.copyOf(holds.values()));
            Precedence.review();
        }
    }

    /** For a transaction that was never ended. */
    public void abandon() {
        if (!holds.isEmpty()) {
            manager.releaseLater(this);
        }
    }

    private void releaseHolds(List<Hold> some) {
        manager.release(some);
        session = holds.isEmpty() ? null : session;
    }
}
