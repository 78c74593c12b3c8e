package dev.kindred.internal.hibernate.persist;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.LockMode;
import org.hibernate.OrderingMode;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.loader.ast.spi.MultiNaturalIdLoadOptions;
import org.hibernate.loader.ast.spi.MultiNaturalIdLoader;
import org.hibernate.loader.ast.spi.NaturalIdLoadOptions;
import org.hibernate.loader.ast.spi.NaturalIdLoader;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.SingularAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Finds the entities of one class by their natural ids. */
final class NaturalIds implements NaturalIdLoader<Object>, MultiNaturalIdLoader<Object> {
    private final EntityPersister persister;

    NaturalIds(EntityPersister persister) {
        this.persister = persister;
    }

    @Override
    public EntityMappingType getLoadable() {
        return persister;
    }

    private ClassBinding binding(SharedSessionContractImplementor session) {
        return SessionWork.mapping(session).of(persister);
    }

    private Optional<Entity> find(UnitOfWork work, Object naturalId, SharedSessionContractImplementor session) {
        ClassModel type = binding(session).model();
        List<SingularAttributeMapping> parts = persister.getNaturalIdMapping().getNaturalIdAttributes();
        Object normal = persister.getNaturalIdMapping().normalizeInput(naturalId);
        Object[] values = parts.size() == 1 ? new Object[] {normal} : (Object[]) normal;
        Query query = type.query();
        for (int i = 0; i < values.length; i++) {
            Attribute attribute = requireNonNull(type.attribute(parts.get(i).getAttributeName()));
            Object stored = StoredForms.of(session).toStored(attribute.value(), values[i]);
            if (attribute.property() != null) {
                query = where(query, attribute.property(), attribute.value(), stored);
            } else if (stored instanceof Key owner) {
                query = query.childrenOf(work.locate(List.of(owner)).getOrDefault(owner, owner));
            }
        }
        return work.transaction().first(query);
    }

    private static Query where(Query query, String property, ValueModel model, @Nullable Object stored) {
        if (!(model instanceof ValueModel.Embedded embedded)) {
            return query.where(Filter.eq(property, stored));
        }
        Query narrowed = query;
        for (Attribute part : embedded.attributes()) {
            String name = requireNonNull(part.property());
            narrowed = where(
                    narrowed,
                    property + "." + name,
                    part.value(),
                    stored instanceof EmbeddedEntity entity ? entity.get(name) : null);
        }
        return narrowed;
    }

    private @Nullable Object load(Object naturalId, @Nullable LockMode mode, SharedSessionContractImplementor session) {
        return SessionWork.of(session)
                .read(work -> find(work, naturalId, session)
                        .map(stored -> {
                            Loader loader = new Loader(session, work, null);
                            Object instance = loader.entities(List.of(stored), FetchPlan.NONE)
                                    .get(0);
                            loader.lock(instance, mode == null ? LockMode.NONE : mode);
                            return instance;
                        })
                        .orElse(null));
    }

    @Override
    @SuppressWarnings("deprecation") // the interface still asks for it
    public @Nullable Object load(
            Object naturalId, NaturalIdLoadOptions options, SharedSessionContractImplementor session) {
        return load(
                naturalId,
                options.getLockOptions() == null
                        ? null
                        : options.getLockOptions().getLockMode(),
                session);
    }

    @Override
    public @Nullable Object load(Object naturalId, Options options, SharedSessionContractImplementor session) {
        return load(naturalId, options.getLockMode(), session);
    }

    @Override
    public <K> List<Object> multiLoad(
            K[] naturalIds, MultiNaturalIdLoadOptions options, SharedSessionContractImplementor session) {
        LockMode mode = options.getLockOptions() == null
                ? null
                : options.getLockOptions().getLockMode();
        return Stream.of(naturalIds)
                .map(naturalId -> load(naturalId, mode, session))
                .filter(found -> found != null || options.getOrderingMode() == OrderingMode.ORDERED)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    @Override
    public @Nullable Object resolveNaturalIdToId(Object naturalId, SharedSessionContractImplementor session) {
        return SessionWork.of(session)
                .read(work -> find(work, naturalId, session)
                        .map(stored -> binding(session).id(stored.key(), session))
                        .orElse(null));
    }

    @Override
    public @Nullable Object resolveIdToNaturalId(Object id, SharedSessionContractImplementor session) {
        Object[] state = persister.getDatabaseSnapshot(id, session);
        return state == null ? null : persister.getNaturalIdMapping().extractNaturalIdFromEntityState(state);
    }
}
