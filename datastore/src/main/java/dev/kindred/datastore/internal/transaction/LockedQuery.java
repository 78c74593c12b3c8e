package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Runs a query that locks its results. */
final class LockedQuery {
    private LockedQuery() {}

    static List<Entity> run(Query query, LockRequest request, Transaction transaction) {
        Isolation level = transaction.isolation();
        // The locks guard the results, and what was skipped must not be guarded.
        transaction.setIsolation(
                level == Isolation.SERIALIZABLE && !request.skipsLocked() ? level : Isolation.READ_COMMITTED);
        try {
            return transaction.lockFound(
                    request,
                    eligible -> first(query, eligible, transaction),
                    found -> found.stream().map(Entity::key).toList());
        } finally {
            transaction.setIsolation(level);
        }
    }

    private static List<Entity> first(Query query, Predicate<Key> eligible, Transaction transaction) {
        List<Entity> found = new ArrayList<>();
        long toSkip = query.offset();
        try (Results results = transaction.run(
                query.offset(0).limit(Long.MAX_VALUE).expecting((int) Math.min(query.limit(), 1_000)))) {
            while (found.size() < query.limit() && results.hasNext()) {
                Entity entity = results.next();
                if (eligible.test(entity.key()) && toSkip-- <= 0) {
                    found.add(entity);
                }
            }
        }
        return found;
    }
}
