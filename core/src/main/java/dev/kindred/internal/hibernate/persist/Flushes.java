package dev.kindred.internal.hibernate.persist;

import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.ManagedEntity;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.Status;
import org.hibernate.event.internal.DefaultAutoFlushEventListener;
import org.hibernate.event.internal.DefaultFlushEventListener;
import org.hibernate.event.spi.AutoFlushEvent;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.FlushEvent;
import org.hibernate.internal.EmptyInterceptor;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.ComponentType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Hibernate's flushes, left out where nothing has changed. Its own check walks every cascade twice and rebuilds its
 * tables of collections, which is a quarter of the time of a transaction that only reads.
 */
public final class Flushes {
    private Flushes() {}

    /** At commit, and when the application asks. */
    public static final class Whole extends DefaultFlushEventListener {
        @Override
        public void onFlush(FlushEvent event) {
            if (!isUnchanged(event.getSession())) {
                super.onFlush(event);
            }
        }
    }

    /** Before a query. */
    public static final class Automatic extends DefaultAutoFlushEventListener {
        @Override
        public void onAutoFlush(AutoFlushEvent event) {
            if (!isUnchanged(event.getSession())) {
                super.onAutoFlush(event);
            }
        }
    }

    /** False too wherever there is doubt, or someone is watching flushes. */
    private static boolean isUnchanged(EventSource session) {
        if (session.getInterceptor() != EmptyInterceptor.INSTANCE
                || session.getActionQueue().hasAnyQueuedActions()
                || session.getFactory().getStatistics().isStatisticsEnabled()
                || session.getFactory()
                                .getEventListenerGroups()
                                .eventListenerGroup_FLUSH_ENTITY
                                .count()
                        > 1
                || SessionWork.of(session).hasDetached()) {
            return false;
        }
        PersistenceContext context = session.getPersistenceContextInternal();
        for (ManagedEntity managed : ManagedEntities.of(context)) {
            if (!isUnchanged(
                    managed.$$_hibernate_getEntityInstance(), managed.$$_hibernate_getEntityEntry(), session)) {
                return false;
            }
        }
        boolean[] unchanged = {true};
        context.forEachCollectionEntry(
                (collection, entry) -> unchanged[0] &= isUnchanged(collection, entry.getLoadedPersister()), false);
        return unchanged[0];
    }

    private static boolean isUnchanged(Object entity, EntityEntry entry, EventSource session) {
        EntityPersister persister = entry.getPersister();
        Object[] loaded = entry.getLoadedState();
        if (entry.getStatus() != Status.MANAGED || loaded == null) {
            return entry.getStatus() == Status.READ_ONLY && !persister.hasCascades() && !persister.hasCollections();
        }
        return persister
                        .getIdentifierType()
                        .isEqual(entry.getId(), persister.getIdentifier(entity, session), session.getFactory())
                && areSame(persister.getPropertyTypes(), loaded, persister.getValues(entity));
    }

    /** An association has to be the very same object, or there may be something to cascade to. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean areSame(Type[] types, @Nullable Object[] before, @Nullable Object[] now) {
        for (int i = 0; i < types.length; i++) {
            if (before[i] == now[i]) {
                continue;
            }
            boolean same = before[i] != null
                    && now[i] != null
                    && (types[i] instanceof ComponentType parts
                            ? areSame(
                                    parts.getSubtypes(),
                                    parts.getPropertyValues(before[i]),
                                    parts.getPropertyValues(now[i]))
                            : !types[i].isAssociationType() && types[i].isSame(before[i], now[i]));
            if (!same) {
                return false;
            }
        }
        return true;
    }

    private static boolean isUnchanged(PersistentCollection<?> collection, @Nullable CollectionPersister persister) {
        return persister != null
                && !collection.isDirty()
                && !collection.hasQueuedOperations()
                && (!collection.wasInitialized()
                        || !(collection.isDirectlyAccessible()
                                || persister.getElementType().isMutable())
                        || collection.equalsSnapshot(persister));
    }
}
