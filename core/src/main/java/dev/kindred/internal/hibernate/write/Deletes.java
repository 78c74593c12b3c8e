package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.SoftDeletion;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.OptimisticLockException;
import java.util.List;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/**
 * Tells what a session has removed, and keeps from a delete the children that it has not.
 */
public final class Deletes {
    private Deletes() {}

    /** Deletes an entity that the session has removed, or marks it as deleted. */
    static void remove(UnitOfWork work, ClassModel type, Entity current, SharedSessionContractImplementor session) {
        Key reference = type.kind().referenceTo(current.key());
        SoftDeletion deletion = type.kind().softDeletion();
        if (deletion == null) {
            release(work, type.attributes(), current, reference, session);
            requireNoKeptChildren(work, type, reference, SessionWork.mapping(session));
            work.delete(reference);
        } else if (deletion.isDeleted(current)) {
            throw new OptimisticLockException(reference + " was deleted by another transaction.");
        } else {
            work.update(reference, deletion.deleted(current));
        }
    }

    /** Children that the mapping means to keep must not go with their owner. In SQL, their foreign key would refuse. */
    private static void requireNoKeptChildren(UnitOfWork work, ClassModel type, Key owner, Mapping mapping) {
        for (KindModel owned : type.kind().ownedKinds()) {
            if (type.kind().name().equals(owned.ownerKind())
                    && owned.classes().stream().anyMatch(mapping.sql()::outlivesRemoval)) {
                Key key = requireNonNull(work.locate(List.of(owner)).get(owner));
                work.transaction()
                        .first(Query.kind(owned.name()).childrenOf(key).keysOnly())
                        .ifPresent(child -> {
                            throw new ConstraintException(
                                    ConstraintException.Rule.REFERENCE,
                                    owner,
                                    "%s cannot be deleted while it owns %s, which a removal only marks as deleted. Give %s soft deletion too."
                                            .formatted(owner, child.key(), type));
                        });
            }
        }
    }

    /** Whether the entity will be gone since the session has removed it, though the flush may not have reached it yet. */
    static boolean isScheduled(ClassModel type, Key reference, SharedSessionContractImplementor session) {
        if (SessionWork.mapping(session).sql().outlivesRemoval(type)) {
            return false;
        }
        ClassBinding binding = SessionWork.mapping(session).of(type);
        EntityKey key = session.generateEntityKey(binding.id(reference, session), binding.persister());
        org.hibernate.engine.spi.PersistenceContext context = session.getPersistenceContextInternal();
        Object instance = context.getEntity(key);
        return instance == null
                ? context.containsDeletedUnloadedEntityKey(key)
                : context.getEntry(instance).getStatus().isDeletedOrGone();
    }

    /** Takes from under an entity the one-to-one children that the session has not removed with it. */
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
