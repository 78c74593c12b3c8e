package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.List;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/**
 * Tells what a session has removed, and keeps from a delete the children that it has not.
 */
public final class Deletes {
    private Deletes() {}

    /** Whether the session has removed the entity, though the flush may not have reached it yet. */
    static boolean isScheduled(ClassModel type, Key reference, SharedSessionContractImplementor session) {
        ClassBinding binding = SessionWork.mapping(session).of(type);
        EntityKey key = session.generateEntityKey(binding.id(reference, session), binding.persister());
        org.hibernate.engine.spi.PersistenceContext context = session.getPersistenceContextInternal();
        Object instance = context.getEntity(key);
        return instance == null
                ? context.containsDeletedUnloadedEntityKey(key)
                : context.getEntry(instance).getStatus().isDeletedOrGone();
    }

    /** Takes from under an entity the one-to-one children that the session has not removed with it. */
    static void releaseSurvivors(
            UnitOfWork work, ClassModel type, Entity owner, SharedSessionContractImplementor session) {
        release(work, type.attributes(), owner, type.kind().referenceTo(owner.key()), session);
    }

    private static void release(
            UnitOfWork work,
            List<Attribute> attributes,
            PropertyContainer container,
            Key owner,
            SharedSessionContractImplementor session) {
        for (Attribute attribute : attributes) {
            Object stored = attribute.plural() != null || attribute.property() == null
                    ? null
                    : container.get(attribute.property());
            if (attribute.value() instanceof ValueModel.Embedded embedded && stored instanceof EmbeddedEntity inner) {
                release(work, embedded.attributes(), inner, owner, session);
            } else if (attribute.is(Attribute.Trait.PLACES_TARGETS)
                    && stored instanceof Key child
                    && !isScheduled(requireNonNull(attribute.target()), child, session)
                    && work.current(child) != null
                    && owner.equals(work.ownerOf(child))) {
                work.place(child, null);
            }
        }
    }
}
