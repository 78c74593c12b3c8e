package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.Locks;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.LockMode;
import org.hibernate.LockOptions;
import org.hibernate.OrderingMode;
import org.hibernate.RemovalsMode;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.LoadQueryInfluencers;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.graph.spi.RootGraphImplementor;
import org.hibernate.loader.ast.spi.CascadingFetchProfile;
import org.hibernate.loader.ast.spi.MultiIdEntityLoader;
import org.hibernate.loader.ast.spi.MultiIdLoadOptions;
import org.hibernate.loader.ast.spi.MultiLoadOptions;
import org.hibernate.loader.ast.spi.SingleIdEntityLoader;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Loads the entities of one class by id or by natural id. */
public final class EntityReads implements SingleIdEntityLoader<Object>, MultiIdEntityLoader<Object> {
    private final EntityPersister persister;
    private final Map<CascadingFetchProfile, FetchPlan> cascades = new ConcurrentHashMap<>();

    private volatile @Nullable ClassBinding binding;

    public EntityReads(EntityPersister persister) {
        this.persister = persister;
        // A persister is the first that knows its factory, which the unit needs by the time of the schema actions.
        Unit.of(persister.getFactory());
    }

    @Override
    public EntityMappingType getLoadable() {
        return persister;
    }

    private ClassBinding binding(SharedSessionContractImplementor session) {
        ClassBinding known = binding;
        if (known == null) {
            known = SessionWork.mapping(session).of(persister);
            binding = known;
        }
        return known;
    }

    /** The same as {@link #stored}, without what restrictions and filters hide. */
    private List<@Nullable Entity> visible(UnitOfWork work, List<?> ids, SharedSessionContractImplementor session) {
        List<@Nullable Entity> entities = stored(work, ids, session);
        ClassModel type = binding(session).model();
        if (!SessionWork.mapping(session).sql().of(type).isEmpty()) {
            SessionFragments fragments = new SessionFragments(session, work);
            entities.replaceAll(entity -> entity != null && fragments.isVisible(type, entity) ? entity : null);
        }
        return entities;
    }

    /** Takes the locks that the options ask for, and gives the ids with null for each that was skipped. */
    private List<@Nullable Object> locked(
            UnitOfWork work,
            List<@Nullable Object> ids,
            @Nullable LockOptions options,
            SharedSessionContractImplementor session) {
        LockRequest request = session.isTransactionInProgress() ? Locks.request(options) : null;
        if (request == null) {
            return ids;
        }
        ClassBinding binding = binding(session);
        Set<Key> skipped = work.locks()
                .lock(
                        ids.stream()
                                .map(binding::referenceOrNull)
                                .filter(key -> key != null && key.isComplete())
                                .toList(),
                        request);
        return skipped.isEmpty()
                ? ids
                : ids.stream()
                        .<@Nullable Object>map(id -> skipped.contains(binding.referenceOrNull(id)) ? null : id)
                        .toList();
    }

    /** The stored entity for each id, or null where there is none of this class. */
    private List<@Nullable Entity> stored(UnitOfWork work, List<?> ids, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        KindModel kind = binding.model().kind();
        @Nullable Entity[] entities = new Entity[ids.size()];
        if (entities.length == 1) {
            Key reference = possibleReference(binding, ids.get(0));
            entities[0] = reference == null ? null : work.load(reference);
        } else {
            List<@Nullable Key> references =
                    ids.stream().map(id -> possibleReference(binding, id)).toList();
            Map<Key, Entity> found =
                    work.load(references.stream().filter(Objects::nonNull).toList());
            Arrays.setAll(entities, i -> references.get(i) == null ? null : found.get(references.get(i)));
        }
        for (int i = 0; i < entities.length; i++) {
            Entity entity = entities[i];
            entities[i] = entity != null && kind.classOf(entity).isA(binding.model()) ? entity : null;
        }
        return Arrays.asList(entities);
    }

    /** Null if no entity of the kind can have that id. */
    private static @Nullable Key possibleReference(ClassBinding binding, @Nullable Object id) {
        Key key = binding.referenceOrNull(id);
        return key != null
                        && key.isComplete()
                        && key.kind().equals(binding.model().kind().name())
                ? key
                : null;
    }

    @Override
    public @Nullable Object load(
            Object id, LockOptions lock, @Nullable Boolean readOnly, SharedSessionContractImplementor session) {
        return load(id, null, lock, readOnly, session);
    }

    /** An id as it is stored, where a collation lets the application spell it otherwise. */
    private Object asStored(UnitOfWork work, Object id, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        Key reference = binding.model().kind().collatedId().isEmpty() ? null : binding.referenceOrNull(id);
        return reference == null
                        || !reference.isComplete()
                        || stored(work, List.of(id), session).get(0) != null
                ? id
                : UniqueKeyReads.withSameId(work, binding.model(), reference, session)
                        .map(found -> binding.id(found.key(), session))
                        .orElse(id);
    }

    @Override
    public @Nullable Object load(
            Object asked,
            @Nullable Object into,
            LockOptions lock,
            @Nullable Boolean readOnly,
            SharedSessionContractImplementor session) {
        return SessionWork.of(session).read(work -> {
            Object id = into == null ? asStored(work, asked, session) : asked;
            if (into != null || lock.getLockMode().greaterThan(LockMode.READ)) {
                work.useCache(CacheUse.BYPASS);
            }
            if (locked(work, List.of(id), lock, session).get(0) == null) {
                return null;
            }
            if (into != null) {
                work.noteRefresh(binding(session).reference(id));
            }
            // An instance that is given is being refreshed, or else is an enhanced class's proxy.

            boolean batched = (into == null || !Hibernate.isInitialized(into))
                    && !lock.getLockMode().greaterThan(LockMode.READ);
            BatchFetches batches = new BatchFetches(session);
            List<Object> ids = batched ? batches.with(persister, id) : List.of(id);
            List<@Nullable Entity> stored = visible(work, ids, session);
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
                        : loader.entities(found, plan(session)).get(0);
            } else if (stored.get(0) != null) {
                loader.refresh(found.get(0), instance, plan(session));
                loader.entities(found.subList(1, found.size()), FetchPlan.NONE);
            }
            if (instance == null || stored.get(0) == null) {
                return null;
            }
            Locks.take(instance, lock.getLockMode(), session);
            return instance;
        });
    }

    private FetchPlan plan(SharedSessionContractImplementor session) {
        LoadQueryInfluencers influencers = session.getLoadQueryInfluencers();
        CascadingFetchProfile profile = influencers.getEnabledCascadingFetchProfile();
        return profile == null || influencers.getEffectiveEntityGraph().getGraph() != null
                ? graph(persister, session)
                : cascades.computeIfAbsent(
                        profile, unused -> FetchPlan.cascading(persister, profile.getCascadingAction()));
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
        Boolean readOnly = session instanceof SessionImplementor stateful ? options.getReadOnly(stateful) : null;
        return loadAll(
                Stream.of(ids)
                        .<@Nullable Object>map(persister.getIdentifierMapping().getJavaType()::coerce)
                        .toList(),
                options,
                readOnly,
                session);
    }

    /** The instances for some ids, with the gaps and removed instances that the options ask for. A null id has none. */
    List<Object> loadAll(
            List<@Nullable Object> asked,
            MultiLoadOptions options,
            @Nullable Boolean readOnly,
            SharedSessionContractImplementor session) {
        PersistenceContext context = session.getPersistenceContextInternal();
        boolean ordered = options.getOrderingMode() == OrderingMode.ORDERED;
        LockMode lock = options.getLockOptions() == null
                ? LockMode.NONE
                : options.getLockOptions().getLockMode();
        return SessionWork.of(session).read(work -> {
            if (lock.greaterThan(LockMode.READ)) {
                work.useCache(CacheUse.BYPASS);
            }
            List<@Nullable Object> ids = locked(
                    work,
                    asked.stream()
                            .<@Nullable Object>map(id -> id == null ? null : asStored(work, id, session))
                            .toList(),
                    options.getLockOptions(),
                    session);
            new Loader(session, work, readOnly)
                    .entities(
                            visible(work, ids, session).stream()
                                    .filter(Objects::nonNull)
                                    .toList(),
                            graph(persister, session));
            Set<Object> given = Collections.newSetFromMap(new IdentityHashMap<>());
            List<Object> results = new ArrayList<>();
            for (Object id : ids) {
                Object instance = id == null ? null : context.getEntity(session.generateEntityKey(id, persister));
                if (instance == null || !persister.isInstance(instance)) {
                    if (ordered) {
                        results.add(null);
                    }
                } else if (given.add(instance) || ordered) {
                    boolean removed = context.getEntry(instance).getStatus().isDeletedOrGone();
                    if (!removed) {
                        Locks.take(instance, lock, session);
                    }
                    if (!removed || options.getRemovalsMode() == RemovalsMode.INCLUDE) {
                        results.add(context.proxyFor(instance));
                    } else if (options.getRemovalsMode() == RemovalsMode.REPLACE) {
                        results.add(null);
                    }
                }
            }
            return results;
        });
    }

    /** Fills an attribute of an enhanced instance that was a proxy, or that Hibernate has made from a statement's row. */
    public @Nullable Object lazyAttribute(
            Object instance, EntityEntry entry, String name, SharedSessionContractImplementor session) {
        ClassBinding binding = binding(session);
        int position = persister.getPropertyIndex(name);
        Object value = SessionWork.of(session).<@Nullable Object>read(work -> {
            Entity seen = BeforeImage.by(entry);
            return new Loader(session, work, null)
                    .attribute(
                            seen != null ? seen : Locks.requireCurrent(work, binding, entry.getId(), null, entry),
                            requireNonNull(binding.attributes()[position]));
        });
        persister.setValue(instance, position, value);
        for (Object[] state : Arrays.asList(entry.getLoadedState(), entry.getDeletedState())) {
            if (state != null) {
                state[position] = persister.getPropertyTypes()[position].deepCopy(value, persister.getFactory());
            }
        }
        return value;
    }

    /** The class that a proxy for an id is made of: under {@code @ConcreteProxy}, that of the stored entity. */
    public EntityPersister classOfProxy(Object id, SharedSessionContractImplementor session) {
        Entity stored = persister.isConcreteProxy()
                ? SessionWork.of(session)
                        .<@Nullable Entity>read(
                                work -> stored(work, List.of(id), session).get(0))
                : null;
        return stored == null
                ? persister
                : SessionWork.mapping(session).of(stored).persister();
    }
}
