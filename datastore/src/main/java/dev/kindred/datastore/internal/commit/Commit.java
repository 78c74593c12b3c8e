package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.spi.SqlTransaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

    private @Nullable OrphanChunks orphanChunks;
    private @Nullable SqlTransaction joined;

    public Commit(StoreContext context, Policy policy, ReadSet reads, Collection<Write> writes) {
        this.context = context;
        this.policy = policy;
        this.reads = reads;
        this.writes = writes;
        // Asked now: an allocator may be waiting for a connection, and a later attempt holds one of the last.
        for (Write write : writes) {
            if (write.entity() != null && context.ids.noteWrite(write.key())) {
                handNumbered.add(write.key());
            }
        }
    }

    /** Has the writes commit together with the application's SQL. */
    public void join(SqlTransaction sql) {
        sql.prepare();
        joined = sql;
    }

    /** Closes the transaction's view before it commits, so that one connection is enough. */
    public void run(View view) {
        WritePlan first = planOptimistically(view);
        if (first != null && tryToCommit(first, view)) {
            return;
        }
        view.close();
        for (int attempt = 1; attempt < ATTEMPTS; attempt++) {
            try (View later = context.catalogs.briefView()) {
                later.exactCatalog();
                reads.revalidate(later);
                if (tryToCommit(planExactly(later, later.getAll(keys())), later)) {
                    return;
                }
            }
            Retry.pause(attempt);
        }
        throw new ConflictException(
                keys().stream().findFirst().or(reads::anyKey).orElseThrow());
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
        for (int i = 0; i < replaced.size(); i++) {
            reads.noteOverwritten(replaced.get(i), stored.get(i));
        }
        reads.readGuards(view);
        Catalog latest = context.catalogs.latest();
        try {
            return reads.isGuardedUnder(latest, view.catalog())
                    ? new WritePlan(this, latest, view, stored).build(Assumptions.NO_ROWS)
                    : null;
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

    private boolean tryToCommit(WritePlan plan, View view) {
        if (!view.closeAndCommit(plan.batch.joining(joined), policy.commitsTo())) {
            return false;
        }
        context.catalogs.offer(plan.catalog());
        orphanChunks = plan.orphanChunks;
        return true;
    }

    /** Frees the space of the large entities that the commit has deleted. */
    public void reclaim() {
        requireNonNull(orphanChunks).reclaim(context.catalogs.store(), context.scheduler);
    }

    /** Checks the constraints against the transaction's own snapshot, and writes nothing. */
    public void check(View view) {
        view.exactCatalog();
        WritePlan unused = planExactly(view, reads.lookUp(view, keys()));
    }

    private List<Key> keys() {
        return writes.stream().map(Write::key).toList();
    }
}
