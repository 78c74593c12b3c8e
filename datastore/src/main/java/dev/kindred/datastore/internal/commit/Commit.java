package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.lock.Locker;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.SqlTransaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a transaction into one conditional batch, and has the store apply it.
 *
 * <p>The first attempt reads as little as it can: it takes new keys to be free and constraints to hold, and leaves the
 * checking to the batch's conditions. A store says only that it has rejected a batch. A fresh view then tells why: a
 * conflict, a broken constraint, or only a change to something that the transaction did not read, after which the batch
 * is planned anew from that view.
 */
public final class Commit {
    private static final int ATTEMPTS = 200;

    final StoreContext context;
    final Policy policy;
    final ReadSet reads;
    final Collection<Write> writes;
    /** The written keys whose ids an allocator may yet reach. */
    final Set<Key> handNumbered = new HashSet<>();

    final CommitLocks locks;
    private final Locker locker;
    private boolean keepsLocks;
    private long version;
    private @Nullable OrphanChunks orphanChunks;
    private @Nullable SqlTransaction joined;

    /**
     * Without a journal, a batch that is rejected in the application's SQL transaction may leave the database's row locks there.
     * Those keep out the holders of locks, and this commit's own claims, so from then on it must not wait for a lock.
     */
    private boolean holdsRowLocks;

    public Commit(StoreContext context, Policy policy, ReadSet reads, Collection<Write> writes, Locker locker) {
        this.context = context;
        this.locker = locker;
        this.locks = new CommitLocks(context, locker, writes, reads);
        this.policy = policy;
        this.reads = reads;
        this.writes = writes;
        // Asked now: an allocator may be waiting for a connection, and a later attempt holds one of the last.
        for (Write write : writes) {
            if (write.entity() != null && !reads.hasFound(write.key()) && context.ids.noteWrite(write.key())) {
                handNumbered.add(write.key());
            }
        }
    }

    /** Has the writes commit together with the application's SQL. */
    public void join(SqlTransaction sql) {
        sql.prepare();
        joined = sql;
    }

    /** Says that the transaction may go on after a conflict, and so needs its locks until it has committed. */
    public void keepLocks() {
        keepsLocks = true;
    }

    /** Closes the transaction's view before it commits or waits, so that one connection is enough. */
    public void run(View view) {
        boolean committed = false;
        try {
            boolean locksFirst = joined != null && !view.catalog().journaled();
            if (locksFirst) {
                locks.wantBeforehand(keepsLocks);
            }
            if (!tryOptimistically(view, locksFirst)) {
                view.close();
                tryUntilDecided();
            }
            committed = true;
        } finally {
            locker.noteOutcome(committed);
            if (!committed) {
                if (holdsRowLocks) {
                    requireNonNull(joined).close();
                }
                locks.release();
            }
        }
    }

    /** Whether its failure has also rolled the application's SQL back. */
    public boolean hasEndedSql() {
        return holdsRowLocks;
    }

    private boolean tryOptimistically(View view, boolean locksFirst) {
        WritePlan plan = planOptimistically(view);
        if (plan == null || (locksFirst && (keepsLocks || locks.hasToWait()))) {
            return false;
        }
        Map<Key, byte[]> heads = (keepsLocks || joined != null || policy.commitsTo() != null)
                ? null
                : locker.headsToPassOn(plan.batch, plan.catalog());
        if (heads != null) {
            view.close();
            return locks.unlessLocked(() -> noteResult(plan, locker.passOn(plan.batch, heads)));
        }
        locker.requirePredecessors();
        return locks.unlessLocked(() -> tryToCommit(plan, view, null));
    }

    private void tryUntilDecided() {
        locker.requirePredecessors();
        for (int attempt = 1; attempt < ATTEMPTS && !(holdsRowLocks && locks.hasToWait()); attempt++) {
            locks.await();
            locker.awaitPredecessors();
            if (locks.unlessLocked(this::tryExactly)) {
                return;
            }
            if (!locks.hasToWait()) {
                Retry.pause(attempt);
            }
        }
        throw new ConflictException(Stream.concat(keys().stream(), reads.footprint(context.catalogs.latest()))
                .findFirst()
                .orElseThrow());
    }

    private boolean tryExactly() {
        try (View later = context.catalogs.briefView()) {
            later.exactCatalog();
            if (!locks.areFreeIn(later)) {
                return false;
            }
            reads.revalidate(later);
            return tryToCommit(planExactly(later, later.getAll(keys())), later, later.snapshot());
        }
    }

    /** A version above the stored ones. It stays the same from one attempt to the next, since a lock's next holder may have read it. */
    long versionAbove(long newest) {
        version = version > newest ? version : context.nextVersion(newest);
        return version;
    }

    /** Null if a fresh view has to decide. */
    private @Nullable WritePlan planOptimistically(View view) {
        List<Key> replaced = new ArrayList<>();
        for (Write write : writes) {
            if (write.expectation() == Write.Expectation.NOTHING || reads.hasRead(write.key())) {
                replaced.add(write.key());
            }
        }
        List<@Nullable StoredEntity> stored = reads.lookUp(view, replaced);
        reads.noteOverwritten(replaced, stored);
        Catalog latest = context.catalogs.latest();
        if (!reads.isGuardedUnder(latest, view.catalog())) {
            return null;
        }
        reads.queries.readStamps(view);
        try {
            return new WritePlan(this, latest, view, stored).build(Assumptions.NO_ROWS);
        } catch (ConstraintException e) {
            // The catalog or the snapshot may be out of date.
            return null;
        }
    }

    private WritePlan planExactly(View view, List<@Nullable StoredEntity> stored) {
        return new WritePlan(this, view.exactCatalog(), view, stored)
                .build(Assumptions.readFrom(view.snapshot()))
                .verify();
    }

    private boolean tryToCommit(WritePlan plan, View view, @Nullable Snapshot lockRows) {
        return noteResult(
                plan,
                locker.releasingIn(
                        plan.batch,
                        lockRows,
                        () -> view.closeAndCommit(plan.batch.joining(joined), policy.commitsTo())));
    }

    private boolean noteResult(WritePlan plan, boolean committed) {
        if (committed) {
            context.catalogs.offer(plan.catalog());
            orphanChunks = plan.orphanChunks;
        } else {
            holdsRowLocks |= joined != null && !plan.catalog().journaled();
        }
        return committed;
    }

    /** Frees the space of the large entities that the commit has deleted. */
    public void reclaim() {
        requireNonNull(orphanChunks).reclaim(context.catalogs.store(), context.scheduler);
    }

    /** Checks the constraints against the transaction's own snapshot, and writes nothing. */
    public void check(View view) {
        List<@Nullable StoredEntity> stored = reads.lookUp(view, keys());
        if (!locker.isEmpty()
                && !stored.stream().anyMatch(Objects::isNull)
                && writes.stream().allMatch(write -> isUnconstrained(write, view))) {
            // Others may be waiting, and no plan could find anything.
            return;
        }
        // Reading more would wait for the commits of the locks' former holders.
        if (!locker.hasPendingPredecessors() || mayBreakConstraints(view, stored)) {
            view.exactCatalog();
            WritePlan unused = planExactly(view, stored);
        }
    }

    /** Given that the entity exists. */
    private static boolean isUnconstrained(Write write, View view) {
        KindInfo kind = view.catalog().kind(write.key().kind());
        return write.entity() != null
                && write.expectation() == Write.Expectation.NOTHING
                && kind != null
                && kind.references().isEmpty()
                && kind.indexes().stream()
                        .noneMatch(index -> IndexMaintainer.of(index).isConstraint());
    }

    private boolean mayBreakConstraints(View view, List<@Nullable StoredEntity> stored) {
        try {
            return new WritePlan(this, view.catalog(), view, stored)
                    .build(Assumptions.NO_ROWS)
                    .hasConstraints();
        } catch (ConstraintException e) {
            return true;
        }
    }

    private List<Key> keys() {
        return writes.stream().map(Write::key).toList();
    }
}
