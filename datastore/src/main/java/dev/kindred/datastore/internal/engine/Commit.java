package dev.kindred.datastore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a transaction into one conditional batch. If the store rejects that, a fresh view tells why: a conflict, a
 * broken constraint, or only a change to something that the transaction did not read, after which it tries again.
 */
final class Commit {
    private static final int ATTEMPTS = 200;

    private final Engine engine;
    private final ReadSet reads;
    private final Collection<Write> writes;
    private final Set<Key> handNumbered = new HashSet<>();
    private @Nullable Leftovers leftovers;

    Commit(Engine engine, ReadSet reads, Collection<Write> writes) {
        this.engine = engine;
        this.reads = reads;
        this.writes = writes;
        // Asked now: an allocator may be waiting for a connection, and a later attempt holds one of the last.
        for (Write write : writes) {
            if (write.entity() != null && engine.ids.noteWrite(write.key())) {
                handNumbered.add(write.key());
            }
        }
    }

    /** Closes the transaction's view before it commits, so that one connection is enough. */
    void run(View view) {
        // New entities are assumed to be new: their conditions will tell.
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
        WritePlan plan;
        try {
            Catalog latest = engine.catalogs.latest();
            plan = reads.isGuardedUnder(latest, view.catalog())
                    ? new WritePlan(engine, latest, reads, writes, handNumbered, byKey(stored), view, null)
                    : null;
        } catch (ConstraintException e) {
            // The catalog or the snapshot may be out of date, so a fresh view decides.
            plan = null;
        }
        if (plan != null && tryToCommit(plan, view)) {
            return;
        }
        view.close();
        for (int attempt = 1; ; attempt++) {
            if (attempt == ATTEMPTS) {
                throw new ConflictException(writes.stream()
                        .map(Write::key)
                        .findFirst()
                        .or(reads::anyKey)
                        .orElseThrow());
            }
            if (attempt > 1) {
                Retry.pause(attempt - 1);
            }
            try (View later = engine.catalogs.glance()) {
                Catalog catalog = later.exactCatalog();
                reads.revalidate(later);
                plan = new WritePlan(
                        engine,
                        catalog,
                        reads,
                        writes,
                        handNumbered,
                        byKey(later.getAll(keys(writes))),
                        later,
                        later.snapshot());
                if (tryToCommit(plan, later)) {
                    return;
                }
            }
        }
    }

    private boolean tryToCommit(WritePlan plan, View view) {
        if (!view.closeAndCommit(plan.batch())) {
            return false;
        }
        engine.catalogs.offer(plan.catalog());
        leftovers = plan.leftovers();
        return true;
    }

    /** Frees the space of the large entities that the commit has deleted. */
    void reclaim() {
        requireNonNull(leftovers).reclaim(engine.catalogs.store(), engine.scheduler);
    }

    /** Checks the constraints against the transaction's own snapshot, and writes nothing. */
    void check(View view) {
        Catalog catalog = view.exactCatalog();
        WritePlan unused = new WritePlan(
                engine,
                catalog,
                reads,
                writes,
                handNumbered,
                byKey(reads.lookUp(view, keys(writes))),
                view,
                view.snapshot());
    }

    private static List<Key> keys(Collection<Write> writes) {
        return writes.stream().map(Write::key).toList();
    }

    private static Map<Key, StoredEntity> byKey(List<@Nullable StoredEntity> found) {
        Map<Key, StoredEntity> byKey = new HashMap<>();
        for (StoredEntity stored : found) {
            if (stored != null) {
                byKey.put(stored.key(), stored);
            }
        }
        return byKey;
    }
}
