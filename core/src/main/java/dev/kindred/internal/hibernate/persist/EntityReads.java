package dev.kindred.internal.hibernate.persist;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.LockMode;
import org.hibernate.LockOptions;
import org.hibernate.OrderingMode;
import org.hibernate.RemovalsMode;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.graph.spi.RootGraphImplementor;
import org.hibernate.loader.ast.spi.MultiIdEntityLoader;
import org.hibernate.loader.ast.spi.MultiIdLoadOptions;
import org.hibernate.loader.ast.spi.SingleIdEntityLoader;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Loads the entities of one class by id or by natural id. */
final class EntityReads implements SingleIdEntityLoader<Object>, MultiIdEntityLoader<Object> {
    private final EntityPersister persister;

    EntityReads(EntityPersister persister) {
        this.persister = persister;
        // A persister is the first that knows its factory, which the unit needs by the time of the schema actions.
        Unit.of(persister.getFactory());
    }

    @Override
    public EntityMappingType getLoadable() {
        return persister;
    }

    private ClassBinding binding(SharedSessionContractImplementor session) {
        return SessionWork.mapping(session).of(persister);
    }

    /** The stored entity for each id, or null where there is none of this class. */
    private List<@Nullable Entity> stored(UnitOfWork work, List<?> ids, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        KindModel kind = binding.model().kind();
        List<@Nullable Key> references = new ArrayList<>(ids.size());
        List<Key> possible = new ArrayList<>(ids.size());
        for (Object id : ids) {
            Key key = binding.referenceOrNull(id);
            references.add(key);
            if (key != null && key.isComplete() && key.kind().equals(kind.name())) {
                possible.add(key);
            }
        }
        Map<Key, Entity> found = work.load(possible);
        List<@Nullable Entity> entities = new ArrayList<>(ids.size());
        for (Key reference : references) {
            Entity entity = found.get(reference);
            entities.add(entity != null && kind.classOf(entity).isA(binding.model()) ? entity : null);
        }
        return entities;
    }

    @Override
    public @Nullable Object load(
            Object id, LockOptions lock, @Nullable Boolean readOnly, SharedSessionContractImplementor session) {
        return load(id, null, lock, readOnly, session);
    }

    @Override
    public @Nullable Object load(
            Object id,
            @Nullable Object into,
            LockOptions lock,
            @Nullable Boolean readOnly,
            SharedSessionContractImplementor session) {
        return SessionWork.of(session).read(work -> {
            if (into != null || lock.getLockMode().greaterThan(LockMode.READ)) {
                work.useCache(CacheUse.BYPASS);
            }
            boolean batched = into == null && !lock.getLockMode().greaterThan(LockMode.READ);
            BatchFetches batches = new BatchFetches(session);
            List<Object> ids = batched ? batches.with(persister, id) : List.of(id);
            List<@Nullable Entity> stored = stored(work, ids, session);
            List<Entity> found = new ArrayList<>(ids.size());
            for (int i = 0; i < ids.size(); i++) {
                Entity entity = stored.get(i);
                if (entity != null) {
                    found.add(entity);
                } else {
                    batches.noteRead(session.generateEntityKey(ids.get(i), persister));
                }
            }
            Loader loader = new Loader(session, work, readOnly);
            Object instance = into;
            if (instance == null) {
                instance = found.isEmpty()
                        ? null
                        : loader.entities(found, graph(persister, session)).get(0);
            } else if (!found.isEmpty()) {
                loader.refresh(found.get(0), instance);
            }
            if (instance == null || stored.get(0) == null) {
                return null;
            }
            Locks.take(instance, lock.getLockMode(), session);
            return instance;
        });
    }

    /** What the session's entity graph, if it has one for this class, asks for. */
    static FetchPlan graph(EntityPersister persister, SharedSessionContractImplementor session) {
        RootGraphImplementor<?> graph =
                session.getLoadQueryInfluencers().getEffectiveEntityGraph().getGraph();
        return graph != null && graph.getGraphedType().getJavaType().isAssignableFrom(persister.getMappedClass())
                ? FetchPlan.of(graph)
                : FetchPlan.NONE;
    }

    @Override
    public Object @Nullable [] loadDatabaseSnapshot(Object id, SharedSessionContractImplementor session) {
        return SessionWork.of(session).read(work -> {
            work.useCache(CacheUse.BYPASS);
            Entity stored = stored(work, List.of(id), session).get(0);
            return stored == null ? null : new Loader(session, work, true).snapshot(binding(session), stored);
        });
    }

    @Override
    public <K> List<Object> load(K[] ids, MultiIdLoadOptions options, SharedSessionContractImplementor session) {
        PersistenceContext context = session.getPersistenceContextInternal();
        List<Object> wanted = Stream.of(ids)
                .map(id ->
                        (Object) persister.getIdentifierMapping().getJavaType().coerce(id))
                .toList();
        return SessionWork.of(session).read(work -> {
            Loader loader = new Loader(
                    session,
                    work,
                    session instanceof SessionImplementor stateful ? options.getReadOnly(stateful) : null);
            loader.entities(
                    stored(work, wanted, session).stream()
                            .filter(Objects::nonNull)
                            .toList(),
                    graph(persister, session));
            List<Object> results = new ArrayList<>();
            for (Object id : wanted) {
                Object instance = context.getEntity(session.generateEntityKey(id, persister));
                boolean removed = instance != null
                        && context.getEntry(instance).getStatus().isDeletedOrGone();
                if (instance != null
                        && persister.isInstance(instance)
                        && (!removed || options.getRemovalsMode() == RemovalsMode.INCLUDE)) {
                    Locks.take(
                            instance,
                            options.getLockOptions() == null
                                    ? LockMode.NONE
                                    : options.getLockOptions().getLockMode(),
                            session);
                    results.add(context.proxyFor(instance));
                } else if (options.getOrderingMode() == OrderingMode.ORDERED
                        && !(removed && options.getRemovalsMode() == RemovalsMode.EXCLUDE)) {
                    results.add(null);
                }
            }
            return results;
        });
    }
}
