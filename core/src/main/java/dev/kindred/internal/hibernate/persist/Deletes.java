package dev.kindred.internal.hibernate.persist;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.Query;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.SharedSessionContractImplementor;

/** Deletes an entity, and does what {@code @OnDelete} asks for to those that refer to it. */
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

    public static void delete(UnitOfWork work, KindModel kind, Key reference) {
        Deque<Map.Entry<KindModel, Key>> deleted = new ArrayDeque<>();
        delete(work, kind, reference, deleted);
        while (!deleted.isEmpty()) {
            Map.Entry<KindModel, Key> target = deleted.remove();
            for (KindModel.Dependent dependent : target.getKey().dependents()) {
                KindModel holderKind = dependent.holder().kind();
                String property = requireNonNull(Attribute.dottedProperty(dependent.path()));
                Filter refers = Filter.eq(property, target.getValue());
                work.noteSwept(holderKind, property);
                for (Entity holder :
                        work.transaction().list(dependent.holder().query().where(refers))) {
                    Key holderReference = holderKind.referenceTo(holder.key());
                    if (Attribute.last(dependent.path()).is(Attribute.Trait.DELETED_WITH_TARGET)) {
                        if (work.current(holderReference) != null) {
                            delete(work, holderKind, holderReference, deleted);
                        }
                    } else {
                        work.update(holderReference, PropertyPaths.with(holder, dependent.path(), null));
                    }
                }
            }
        }
    }

    private static void delete(
            UnitOfWork work, KindModel kind, Key reference, Deque<Map.Entry<KindModel, Key>> deleted) {
        deleted.add(Map.entry(kind, reference));
        for (KindModel owned : kind.ownedKinds()) {
            if (!owned.dependents().isEmpty()) {
                Key key = requireNonNull(work.locate(List.of(reference)).get(reference));
                work.transaction()
                        .list(Query.kind(owned.name()).under(key).keysOnly())
                        .forEach(below -> deleted.add(Map.entry(owned, owned.referenceTo(below.key()))));
            }
        }
        work.delete(reference);
    }
}
