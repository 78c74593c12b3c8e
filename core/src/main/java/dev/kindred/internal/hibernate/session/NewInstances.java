package dev.kindred.internal.hibernate.session;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.hibernate.Hibernate;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.PersistEvent;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.CompositeType;
import org.hibernate.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * The instances that one attempt at a transaction has persisted. Hibernate gives them ids, versions and collections of its
 * own, for which the next attempt would refuse them as detached.
 */
public final class NewInstances {
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private boolean conflicted;

    NewInstances() {}

    /** Gives each instance the attributes with which it came. */
    public void reset() {
        undo.forEach(Runnable::run);
        undo.clear();
    }

    void noteConflict() {
        conflicted = true;
    }

    void resetIfConflicted() {
        if (conflicted) {
            reset();
        }
    }

    public static void note(PersistEvent event) {
        EventSource session = event.getSession();
        NewInstances instances = SessionWork.of(session).newInstances();
        if (instances == null) {
            return;
        }
        Object entity = Hibernate.unproxy(event.getObject());
        EntityPersister persister = session.getEntityPersister(event.getEntityName(), entity);
        Object[] values = persister.getValues(entity);
        instances.undo.push(() -> persister.setValues(entity, values));
        instances.noteEmbeddables(persister.getPropertyTypes(), values);
        // A composite id never makes an instance look detached, and its generated parts are generated again.
        if (!persister.getIdentifierType().isComponentType()) {
            Object id = persister.getIdentifier(entity, session);
            instances.undo.push(() -> persister.setIdentifier(entity, id, session));
        }
    }

    /** Hibernate replaces a record, but swaps the collections of any other embeddable in place. */
    private void noteEmbeddables(Type[] types, @Nullable Object[] values) {
        for (int i = 0; i < types.length; i++) {
            Object embeddable = values[i];
            if (embeddable != null && types[i] instanceof CompositeType type && holdsCollection(type)) {
                Object[] parts = type.getPropertyValues(embeddable);
                if (!embeddable.getClass().isRecord()) {
                    undo.push(() -> type.setPropertyValues(embeddable, parts));
                }
                noteEmbeddables(type.getSubtypes(), parts);
            }
        }
    }

    private static boolean holdsCollection(Type type) {
        return type.isCollectionType()
                || (type instanceof CompositeType composite
                        && Arrays.stream(composite.getSubtypes()).anyMatch(NewInstances::holdsCollection));
    }
}
