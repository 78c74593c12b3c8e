package dev.kindred.internal.hibernate.session;

import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.StateLayout;
import java.util.stream.Stream;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.ManagedEntity;
import org.hibernate.engine.spi.Status;
import org.hibernate.event.spi.EventSource;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.ComponentType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Tells where a flush would do nothing, and can be left out. A flush walks every cascade twice and rebuilds the tables of
 * collections, which is a quarter of the time of a transaction that only reads. An attribute that holds the very
 * value that was loaded is unchanged; of all others, Hibernate's own dirty check decides.
 */
public final class Flushes {
    private Flushes() {}

    public static boolean isNeeded(EventSource session) {
        return isWatched(session)
                || session.getActionQueue().hasAnyQueuedActions()
                || hasChangedEntities(session)
                || hasChangedCollections(session);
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

    /** One without a loaded persister belongs to an entity that persist has already inserted, as it does for IDENTITY. */
    private static boolean hasChangedCollections(EventSource session) {
        boolean[] found = {false};
        session.getPersistenceContextInternal()
                .forEachCollectionEntry(
                        (collection, entry) -> found[0] = found[0] || isChanged(collection, entry.getLoadedPersister()),
                        false);
        return found[0];
    }

    private static boolean isChanged(PersistentCollection<?> collection, @Nullable CollectionPersister persister) {
        return persister == null
                || collection.isDirty()
                || collection.hasQueuedOperations()
                || (collection.wasInitialized()
                        && persister.isMutable()
                        && (collection.isDirectlyAccessible()
                                || persister.getElementType().isMutable())
                        && !collection.equalsSnapshot(persister));
    }

    private static boolean hasChangedEntities(EventSource session) {
        SessionWork work = SessionWork.of(session);
        if (work.hasDetached() || !session.isOpen()) {
            return true;
        }
        ClassBinding binding = null;
        for (ManagedEntity managed : ManagedEntities.of(session.getPersistenceContextInternal())) {
            EntityEntry entry = managed.$$_hibernate_getEntityEntry();
            EntityPersister persister = entry.getPersister();
            if (binding == null || !binding.persister().equals(persister)) {
                binding = work.unit().mapping().of(persister);
            }
            if ((entry.getStatus() != Status.MANAGED || entry.getLoadedState() == null)
                    ? entry.getStatus() != Status.READ_ONLY || persister.hasCascades() || persister.hasCollections()
                    : isChanged(managed.$$_hibernate_getEntityInstance(), entry, binding, session)) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isChanged(Object entity, EntityEntry entry, ClassBinding binding, EventSource session) {
        if (binding.layout().isSurelyUnchanged(entity, entry.getId(), entry.getLoadedState())) {
            return false;
        }
        EntityPersister persister = binding.persister();
        Object id = persister.getIdentifier(entity, session);
        if (!entry.getId().equals(id)
                && !persister.getIdentifierType().isEqual(entry.getId(), id, session.getFactory())) {
            return true;
        }
        Object[] loaded = entry.getLoadedState();
        Object[] values = persister.getValues(entity);
        StateLayout.Position[] positions = binding.layout().positions();
        boolean doubtful = false;
        for (int i = 0; i < values.length; i++) {
            Object now = values[i];
            switch (positions[i].comparison()) {
                case EQUALITY -> doubtful |= now != loaded[i] && !(isBoxed(now) && now.equals(loaded[i]));
                case IDENTITY -> {
                    if (now != loaded[i]) {
                        return true;
                    }
                }
                case DEEP -> {
                    if (leadsElsewhere(persister.getPropertyTypes()[i], loaded[i], now)) {
                        return true;
                    }
                    doubtful = true;
                }
            }
        }
        return doubtful && persister.findDirty(values, loaded, entity, session) != null;
    }

    private static boolean hasRelation(Type type) {
        return type instanceof ComponentType parts
                ? Stream.of(parts.getSubtypes()).anyMatch(Flushes::hasRelation)
                : type.isAssociationType();
    }

    /** Reading a primitive field makes a new object each time. Another class's equals may pass over what is stored. */
    private static boolean isBoxed(@Nullable Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Double || value instanceof Boolean;
    }

    /** Whether a relation or collection is another object than was loaded. The dirty check goes by ids, and skips some. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean leadsElsewhere(Type type, @Nullable Object before, @Nullable Object now) {
        if (!(type instanceof ComponentType parts)) {
            return type.isAssociationType() && before != now;
        }
        // Hibernate keeps no copy of an embeddable without a column to update, so nothing tells what it held.
        if (now != null && now == before) {
            return hasRelation(parts);
        }
        Type[] types = parts.getSubtypes();
        for (int i = 0; i < types.length; i++) {
            if ((types[i].isAssociationType() || types[i].isComponentType())
                    && leadsElsewhere(types[i], parts.getPropertyValue(before, i), parts.getPropertyValue(now, i))) {
                return true;
            }
        }
        return false;
    }
}
