package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Page;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.Lifetimes;
import dev.kindred.datastore.internal.tasks.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Deletes expired entities with all that they own, in ordinary transactions, so any number of processes may sweep. */
final class Sweeper {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int PAGE = 100;

    private final Engine engine;
    private final Scheduler.Job background;

    Sweeper(Engine engine) {
        this.engine = engine;
        Duration pause = Duration.ofSeconds(engine.settings.sweepSeconds());
        this.background =
                engine.scheduler.job(pause, "Expired entities stay unseen until the next sweep deletes them", () -> {
                    sweep();
                    return pause;
                });
    }

    /** Starts to sweep in the background, if some kind expires. */
    void wake() {
        if (engine.catalogs.latest().kinds().values().stream()
                .anyMatch(kind -> kind.features().expiresAt() != null)) {
            background.wake();
        }
    }

    /** Returns how many were due and have been deleted, without those that they owned. */
    long sweep() {
        Catalog catalog = engine.catalogs.refresh();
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
        while (!engine.scheduler.isClosed() && (page == null || page.hasMore())) {
            try (EngineTransaction reading = begin()) {
                page = reading.page(due, PAGE, page == null ? null : page.next());
            }
            swept += delete(page.items().stream().map(Entity::key).toList());
        }
        return swept;
    }

    /** One entity that cannot be deleted must not keep the others. */
    private long delete(List<Key> keys) {
        try {
            return engine.retrying(() -> deleteIfExpired(keys));
        } catch (ConflictException | ConstraintException | IllegalArgumentException e) {
            if (keys.size() > 1) {
                return keys.stream().mapToLong(key -> delete(List.of(key))).sum();
            }
            LOG.log(System.Logger.Level.WARNING, "The expired " + keys + " stays unseen, but could not be deleted", e);
            return 0;
        }
    }

    private int deleteIfExpired(List<Key> keys) {
        try (EngineTransaction transaction = begin()) {
            Lifetimes lifetimes = new Lifetimes(key -> null);
            List<Key> expired = transaction.getAll(keys).values().stream()
                    .filter(entity -> lifetimes.hasExpired(entity, transaction.view))
                    .map(Entity::key)
                    .toList();
            transaction.deleteAll(expired);
            transaction.commit();
            return expired.size();
        }
    }

    private EngineTransaction begin() {
        EngineTransaction transaction = new EngineTransaction(engine, List.of());
        transaction.lifetimes = Lifetimes.endless();
        return transaction;
    }
}
