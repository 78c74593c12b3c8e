package dev.kindred.internal.hibernate.session;

import dev.kindred.internal.hibernate.compat.Internals;
import java.util.function.IntFunction;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.ManagedEntity;
import org.hibernate.engine.spi.Status;
import org.hibernate.event.spi.EventSource;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.ComponentType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Tells where a flush would do nothing, and can be left out. A flush walks every cascade twice and rebuilds the tables of
 * collections, which is a quarter of the time of a transaction that only reads. Whether a value has changed is for
 * Hibernate's own dirty check to say; this adds only whether a cascade could reach anything new.
 */
public final class Flushes {
    private Flushes() {}

    public static boolean isNeeded(EventSource session) {
        return isWatched(session)
                || session.getActionQueue().hasAnyQueuedActions()
                || mayCascade(session)
                || hasUnflushedCollections(session)
                || session.isDirty();
    }

    private static boolean isWatched(EventSource session) {
        return Internals.hasInterceptor(session)
                || Internals.hasDirtinessStrategy(session)
                || session.getFactory().getStatistics().isStatisticsEnabled()
                || session.getFactory()
                                .getEventListenerGroups()
                                .eventListenerGroup_FLUSH_ENTITY
                                .count()
                        > 1;
    }

    /** The dirty check passes over those of an entity that persist has already inserted, as it does for IDENTITY, and over what a merge has queued. */
    private static boolean hasUnflushedCollections(EventSource session) {
        boolean[] found = {false};
        session.getPersistenceContextInternal()
                .forEachCollectionEntry(
                        (collection, entry) ->
                                found[0] |= entry.getLoadedPersister() == null || collection.hasQueuedOperations(),
                        false);
        return found[0];
    }

    private static boolean mayCascade(EventSource session) {
        if (SessionWork.of(session).hasDetached() || !session.isOpen()) {
            return true;
        }
        for (ManagedEntity managed : ManagedEntities.of(session.getPersistenceContextInternal())) {
            Object entity = managed.$$_hibernate_getEntityInstance();
            EntityEntry entry = managed.$$_hibernate_getEntityEntry();
            EntityPersister persister = entry.getPersister();
            Object[] loaded = entry.getLoadedState();
            if ((entry.getStatus() != Status.MANAGED || loaded == null)
                    ? entry.getStatus() != Status.READ_ONLY || persister.hasCascades() || persister.hasCollections()
                    : !persister
                                    .getIdentifierType()
                                    .isEqual(
                                            entry.getId(),
                                            persister.getIdentifier(entity, session),
                                            session.getFactory())
                            || leadsElsewhere(
                                    persister.getPropertyTypes(), loaded, i -> persister.getValue(entity, i))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a relation or collection is another object than was loaded. The dirty check goes by ids, and skips some. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean leadsElsewhere(
            Type[] types, @Nullable Object[] before, IntFunction<@Nullable Object> values) {
        for (int i = 0; i < types.length; i++) {
            if (types[i] instanceof ComponentType parts) {
                Object now = values.apply(i);
                if (leadsElsewhere(
                        parts.getSubtypes(),
                        parts.getPropertyValues(before[i]),
                        part -> parts.getPropertyValue(now, part))) {
                    return true;
                }
            } else if (types[i].isAssociationType() && before[i] != values.apply(i)) {
                return true;
            }
        }
        return false;
    }
}
