package dev.kindred.datastore.internal.maintenance;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.internal.transaction.EngineTransaction;
import dev.kindred.datastore.internal.transaction.TransactionManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Deletes expired entities with all that they own, in ordinary transactions, so any number of processes may sweep. */
public final class ExpirySweeper {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int PAGE = 100;

    private final StoreContext context;
    private final TransactionManager transactions;
    private final Scheduler.Job background;

    public ExpirySweeper(StoreContext context, TransactionManager transactions) {
        this.transactions = transactions;
        this.context = context;
        Duration pause = Duration.ofSeconds(context.settings.sweepSeconds());
        this.background =
                context.scheduler.job(pause, "Expired entities stay unseen until the next sweep deletes them", () -> {
                    sweep();
                    return pause;
                });
    }

    /** Starts to sweep in the background, if some kind expires. */
    public void wake() {
        if (context.catalogs.latest().kinds().values().stream()
                .anyMatch(kind -> kind.features().expiresAt() != null)) {
            background.wake();
        }
    }

    /** Returns how many were due and have been deleted, without those that they owned. */
    public long sweep() {
        Catalog catalog = context.catalogs.refresh();
        long swept = 0;
        for (KindInfo kind : catalog.kinds().values()) {
            String property = kind.features().expiresAt();
            if (property != null && kind.populated()) {
                Query due = Query.kind(kind.name())
                        .where(Filter.gt(property, null))
                        .where(Filter.le(property, Instant.now()))
                        .keysOnly();
                for (String namespace : catalog.namespaces().keySet()) {
                    swept += sweep(due.inNamespace(namespace));
                }
            }
        }
        return swept;
    }

    private long sweep(Query due) {
        long swept = 0;
        Page<Entity> page = null;
        while (!context.scheduler.isClosed() && (page == null || page.hasMore())) {
            try (Transaction reading = transactions.begin(Policy.SWEEP)) {
                page = reading.page(due, PAGE, page == null ? null : page.next());
            }
            swept += delete(page.items().stream().map(Entity::key).toList());
        }
        return swept;
    }

    /** One entity that cannot be deleted must not keep the others. */
    private long delete(List<Key> keys) {
        try {
            return transactions.retrying(() -> deleteIfExpired(keys));
        } catch (ConflictException | ConstraintException | IllegalArgumentException e) {
            if (keys.size() > 1) {
                return keys.stream().mapToLong(key -> delete(List.of(key))).sum();
            }
            LOG.log(System.Logger.Level.WARNING, "The expired " + keys + " stays unseen, but could not be deleted", e);
            return 0;
        }
    }

    private int deleteIfExpired(List<Key> keys) {
        try (EngineTransaction transaction = transactions.begin(Policy.SWEEP)) {

            List<Key> expired = transaction.getAll(keys).values().stream()
                    .filter(transaction.expiryTest())
                    .map(Entity::key)
                    .toList();
            transaction.deleteAll(expired);
            transaction.commit();
            return expired.size();
        }
    }
}
