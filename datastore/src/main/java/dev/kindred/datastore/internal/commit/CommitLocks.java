package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.lock.Locker;
import dev.kindred.datastore.internal.lock.Strength;
import dev.kindred.datastore.internal.lock.WaitLimit;
import dev.kindred.datastore.spi.Batch;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes a commit wait for the locks of others. Writing an entity needs its lock, and a share of its kind's; adding one
 * needs a share of its parent's, as a foreign key does in SQL. A commit takes only those that it finds in use, in the
 * process's table or as rows, and else expects the rows to be absent.
 */
final class CommitLocks {
    private final StoreContext context;
    private final Locker locker;
    private final Collection<Write> writes;
    private final ReadSet reads;

    /** The locks that the commit has to take, and those of them that the transaction did not have before. */
    private final Map<Key, Strength> wanted = new HashMap<>();

    private final Set<Key> taken = new HashSet<>();

    CommitLocks(StoreContext context, Locker locker, Collection<Write> writes, ReadSet reads) {
        this.context = context;
        this.locker = locker;
        this.writes = writes;
        this.reads = reads;
    }

    /** The locks that the writes need and the transaction lacks, among those of some kinds. */
    private Map<Key, Strength> lacking(Predicate<String> kinds) {
        Map<Key, Strength> lacking = new HashMap<>();
        for (Write write : writes) {
            Key key = write.key();
            Key parent = key.parent();
            if (kinds.test(key.kind())) {
                lacking.put(key, Strength.EXCLUSIVE);
                lacking.put(Key.incomplete(key.kind()).inNamespace(key.namespace()), Strength.SHARED);
            }
            if (parent != null && write.expectation() != Write.Expectation.NOTHING && kinds.test(parent.kind())) {
                lacking.putIfAbsent(parent, Strength.SHARED);
            }
        }
        lacking.entrySet().removeIf(need -> locker.has(need.getKey(), need.getValue()));
        return lacking;
    }

    /** Those that another process may hold. A kind whose entities nobody locks has none. */
    private Map<Key, Strength> lackingRows(Catalog catalog) {
        Map<Key, Strength> lacking = lacking(kind -> !catalog.isNeverLocked(kind));
        lacking.keySet().removeIf(name -> !catalog.mayBeLocked(name));
        return lacking;
    }

    private void want(Key name, Strength strength) {
        wanted.merge(name, strength, Strength::or);
    }

    /** Has the commit take those that may be in use, or all, so that no batch is rejected for one. */
    void wantBeforehand(boolean all) {
        (all ? lacking(kind -> true) : lackingRows(context.catalogs.latest())).forEach((name, strength) -> {
            if (name.isComplete() || context.catalogs.latest().mayBeLocked(name)) {
                want(name, strength);
            }
        });
    }

    /** Runs an attempt to commit, or gives false if a lock that it needs is in use in this process. */
    boolean unlessLocked(BooleanSupplier attempt) {
        return locker.writing(() -> lacking(kind -> true), this::want, attempt);
    }

    void addConditions(Catalog catalog, Batch batch) {
        locker.guard(batch);
        lackingRows(catalog).keySet().forEach(name -> batch.expect(Layout.lock(name), null));
    }

    /** Whether a view shows no lock to wait for. Throws if one of the transaction's own has been lost. */
    boolean areFreeIn(View later) {
        locker.requireHeld(later.snapshot());
        List<Map.Entry<Key, Strength>> needs =
                List.copyOf(lackingRows(later.exactCatalog()).entrySet());
        List<byte @Nullable []> rows = needs.isEmpty()
                ? List.of()
                : later.snapshot()
                        .getAll(needs.stream()
                                .map(need -> Layout.lock(need.getKey()))
                                .toList());
        for (int i = 0; i < needs.size(); i++) {
            if (rows.get(i) != null) {
                want(needs.get(i).getKey(), needs.get(i).getValue());
            }
        }
        return !hasToWait();
    }

    /** A query without an ancestor is checked while nobody can write its kind. */
    boolean hasToWait() {
        reads.queries
                .scopes(context.catalogs.latest())
                .filter(scope -> scope.parent() == null)
                .forEach(kind -> want(kind, Strength.EXCLUSIVE));
        return wanted.entrySet().stream().anyMatch(each -> !locker.has(each.getKey(), each.getValue()));
    }

    /** Takes what has been found in use. It starts anew each time, which keeps the order in which all commits take locks. */
    void await() {
        if (hasToWait()) {
            release();
            wanted.keySet().stream()
                    .filter(name -> !locker.has(name, Strength.SHARED))
                    .forEach(taken::add);
            locker.acquire(wanted, new WaitLimit(context.settings.lockTimeout(), false), Locker.Cause.COMMIT);
        }
    }

    void release() {
        locker.release(taken);
        taken.clear();
    }
}
