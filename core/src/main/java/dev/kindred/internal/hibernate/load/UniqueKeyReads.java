package dev.kindred.internal.hibernate.load;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.datastore.Query;
import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.LockMode;
import org.hibernate.LockOptions;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.loader.ast.spi.SingleUniqueKeyEntityLoader;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Finds an entity by what a relation's join columns refer to in place of its id, or by the owning side of a one-to-one. */
public record UniqueKeyReads(EntityPersister persister, String attribute)
        implements SingleUniqueKeyEntityLoader<Object> {
    @Override
    public EntityMappingType getLoadable() {
        return persister;
    }

    @Override
    public @Nullable Object load(
            Object value, LockOptions lock, @Nullable Boolean readOnly, SharedSessionContractImplementor session) {
        return load(persister, Map.of(attribute, value), lock.getLockMode(), lock.getTimeout(), readOnly, session);
    }

    @Override
    public @Nullable Object resolveId(Object value, SharedSessionContractImplementor session) {
        return idOf(persister, Map.of(attribute, value), session);
    }

    /** The managed instance whose attributes, by dotted name, have these values. */
    static @Nullable Object load(
            EntityPersister persister,
            Map<String, @Nullable Object> values,
            LockMode mode,
            jakarta.persistence.@Nullable Timeout timeout,
            @Nullable Boolean readOnly,
            SharedSessionContractImplementor session) {
        LockRequest request = session.isTransactionInProgress() ? Locks.request(mode, timeout) : null;
        KindModel kind = SessionWork.mapping(session).of(persister).model().kind();
        return SessionWork.of(session)
                .read(work -> (request == null
                                ? find(work, persister, values, session)
                                : work.locks()
                                        .<Optional<Entity>>lockFound(
                                                request,
                                                eligible -> find(work, persister, values, session)
                                                        .filter(entity -> eligible.test(entity.key())),
                                                found -> found.stream()
                                                        .map(entity -> kind.referenceTo(entity.key()))
                                                        .toList()))
                        .map(stored -> {
                            Object instance = new Loader(session, work, readOnly)
                                    .entities(List.of(stored), EntityReads.graph(persister, session))
                                    .get(0);
                            Locks.take(instance, mode, session);
                            return instance;
                        })
                        .orElse(null));
    }

    static @Nullable Object idOf(
            EntityPersister persister, Map<String, @Nullable Object> values, SharedSessionContractImplementor session) {
        return SessionWork.of(session)
                .read(work -> find(work, persister, values, session)
                        .map(stored ->
                                SessionWork.mapping(session).of(persister).id(stored.key(), session))
                        .orElse(null));
    }

    private static Optional<Entity> find(
            UnitOfWork work,
            EntityPersister persister,
            Map<String, @Nullable Object> values,
            SharedSessionContractImplementor session) {
        ClassModel type = SessionWork.mapping(session).of(persister).model();
        Query query = type.query();
        Deque<Map.Entry<String, @Nullable Object>> parts = new ArrayDeque<>(values.entrySet());
        while (!parts.isEmpty()) {
            String name = parts.element().getKey();
            Object value = parts.remove().getValue();
            List<Attribute> path = type.path(name);
            if (path.isEmpty() || Attribute.last(path).value() instanceof ValueModel.Embedded) {
                // Hibernate makes up an embeddable for a key of several columns, whose parts are the entity's own.
                EmbeddableMappingType embeddable =
                        ((EmbeddableValuedModelPart) persister.findByPath(name)).getEmbeddableTypeDescriptor();
                embeddable.forEachAttributeMapping((i, part) -> parts.add(new AbstractMap.SimpleEntry<>(
                        (path.isEmpty() ? "" : name + ".") + part.getAttributeName(),
                        value == null ? null : Embeddables.part(embeddable, value, i))));
                continue;
            }
            query = narrowed(
                    query,
                    work,
                    type,
                    path,
                    StoredForms.of(session).toStored(Attribute.last(path).value(), value));
        }
        return first(query, work, type, session);
    }

    /** The entity whose id, which has a collation, equals that in a reference. */
    static Optional<Entity> withSameId(
            UnitOfWork work, ClassModel type, Key reference, SharedSessionContractImplementor session) {
        List<Object> parts = type.kind().ids().partsOf(reference);
        Query query = type.query();
        for (KindModel.IdAttribute attribute : type.kind().collatedId()) {
            query = narrowed(query, work, type, attribute.path(), attribute.in(parts));
        }
        return first(query, work, type, session);
    }

    private static Query narrowed(
            Query query, UnitOfWork work, ClassModel type, List<Attribute> path, @Nullable Object stored) {
        String property = Attribute.dottedProperty(path);
        if (property != null) {
            return query.where(Filter.eq(property, stored));
        }
        if (Attribute.last(path).link() instanceof Link.ById) {
            return query.where(
                    Filter.eq(Query.KEY, located(work, type.kind().ids().keyOf(Collections.singletonList(stored)))));
        }
        return stored instanceof Key owner ? query.childrenOf(located(work, owner)) : query;
    }

    private static Optional<Entity> first(
            Query query, UnitOfWork work, ClassModel type, SharedSessionContractImplementor session) {
        SessionFragments fragments = new SessionFragments(session, work);
        return (type.kind().isSubselect()
                        ? work.select(query).stream().findFirst()
                        : work.transaction().first(query))
                .filter(found -> fragments.isVisible(type, found));
    }

    private static Key located(UnitOfWork work, Key reference) {
        return work.locate(List.of(reference)).getOrDefault(reference, reference);
    }
}
