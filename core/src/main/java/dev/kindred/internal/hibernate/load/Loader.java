package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.mapping.StateLayout;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.hibernate.CacheMode;
import org.hibernate.LockMode;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.EntityHolder;
import org.hibernate.engine.spi.EntityKey;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.PostLoadEvent;
import org.hibernate.event.spi.PostLoadEventListener;
import org.hibernate.persister.collection.CollectionPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.hibernate.stat.spi.StatisticsImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored entities into managed instances. It admits every instance that eager references lead to before it
 * fills any, so cycles work.
 */
public final class Loader {
    private final SharedSessionContractImplementor session;
    private final PersistenceContext context;
    private final UnitOfWork work;
    private final Mapping mapping;
    private final boolean readOnly;
    final SessionFragments fragments;
    final Hydration hydration;
    private final CollectionLoads collections;
    final BatchFetches batches;
    final FetchProfiles profiles;
    private List<Admitted> admitted = Collections.emptyList();
    /** The entities with a relation in their id that have been admitted. */
    private Map<Key, Object> withRelationInId = Collections.emptyMap();

    private boolean anyProxy;

    private @Nullable EagerReferences references;
    private int hydrated;
    private boolean loading;

    record Admitted(
            Object instance, Object id, ClassBinding binding, Entity stored, EntityEntry entry, boolean readOnly) {}

    public Loader(SharedSessionContractImplementor session, UnitOfWork work, @Nullable Boolean readOnly) {
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.work = work;
        this.mapping = SessionWork.mapping(session);
        this.readOnly = readOnly != null ? readOnly : session.isDefaultReadOnly();
        this.fragments = new SessionFragments(session, work);
        this.collections = new CollectionLoads(this, session, work, mapping, fragments);
        this.batches = new BatchFetches(session);
        this.profiles = FetchProfiles.enabledIn(session, mapping);
        this.hydration = new Hydration(session, mapping, collections, fragments);
    }

    /** The managed instance for each stored entity, or its proxy if the session has handed one out. */
    public List<Object> entities(List<Entity> stored, FetchPlan plan) {
        List<Object> loaded = load(() -> {
            List<Object> found = new ArrayList<>(stored.size());
            admitTargetsOfIds(stored, plan);
            for (int i = 0; i < stored.size(); i++) {
                found.add(admit(stored.get(i), plan, null));
            }
            return fetch(found, plan);
        });
        if (session.getCacheMode() == CacheMode.REFRESH_SESSION && session instanceof EventSource stateful) {
            loaded.forEach(instance -> Refreshes.along(instance, plan, stateful));
        }
        if (anyProxy) {
            loaded.replaceAll(context::proxyFor);
        }
        return loaded;
    }

    /** Loads into an instance that the session is refreshing. */
    void refresh(Entity stored, Object instance, FetchPlan plan) {
        load(() -> fetch(List.of(admit(stored, plan, instance)), plan));
    }

    EagerReferences references() {
        references = references != null ? references : new EagerReferences(this, session, work, mapping);
        return references;
    }

    private List<Object> fetch(List<Object> found, FetchPlan plan) {
        drain();
        if (!plan.isEmpty()) {
            new GraphLoads(this, session, mapping, collections).fetch(found, plan);
        }
        return found;
    }

    /** A basic value, an embeddable, or the entity that a reference leads to. */
    public @Nullable Object value(ValueModel model, @Nullable Object stored) {
        if (model instanceof ValueModel.Basic) {
            return hydration.value(model, stored);
        }
        return load(() -> {
            references().follow(model, stored, true);
            drain();
            return hydration.value(model, stored);
        });
    }

    /**
     * Limits an owner's collection, should this load it, to the elements that are named so.
     *
     * @param element its position or map key in the owner or, if the elements keep the link, its entity; null for none
     */
    public void include(Attribute collection, Entity owner, @Nullable Object element) {
        collections.include(collection, owner, element);
    }

    /** One attribute, other than a collection, of an entity whose instance is loaded already. */
    @Nullable
    Object attribute(Entity stored, Attribute attribute) {
        return load(() -> {
            ClassBinding binding = mapping.of(stored);
            references().visit(stored, binding.model(), FetchPlan.NONE);
            drain();
            return hydration.attribute(binding, stored, attribute);
        });
    }

    Object[] snapshot(ClassBinding binding, Entity stored) {
        return hydration.snapshot(binding, stored);
    }

    void initialize(CollectionPersister persister, PersistentCollection<?> collection) {
        load(() -> {
            collections.want(collection, FetchPlan.NONE);
            batches.with(persister, collection).forEach(other -> collections.want(other, FetchPlan.NONE));
            return true;
        });
    }

    private <T extends @Nullable Object> T load(Supplier<T> step) {
        if (loading) {
            return step.get();
        }
        T result;
        loading = true;
        context.beforeLoad();
        try {
            result = step.get();
            drain();
        } catch (RuntimeException e) {
            forgetAdmitted();
            throw e;
        } finally {
            loading = false;
            hydration.forgetLastTarget();
            context.afterLoad();
        }
        List<Admitted> done = admitted;
        admitted = Collections.emptyList();
        hydrated = 0;
        for (int i = 0; i < done.size(); i++) {
            announce(done.get(i));
        }
        return result;
    }

    /** Half-filled instances must not stay managed, where a flush would write them. */
    private void forgetAdmitted() {
        for (Admitted each : admitted) {
            if (each.entry().getStatus() == org.hibernate.engine.spi.Status.LOADING) {
                context.removeEntityHolder(each.entry().getEntityKey());
                context.removeEntry(each.instance());
            }
        }
    }

    /** Works until every admitted instance is filled and every wanted collection is loaded. */
    void drain() {
        do {
            do {
                while (references != null && references.hasWaiting()) {
                    references.followLevel();
                }
            } while (collections.readWanted());
            for (; hydrated < admitted.size(); hydrated++) {
                hydration.fill(admitted.get(hydrated));
            }
        } while (collections.hasWanted());
        // Only now do the elements have the state that sets and maps hash.
        collections.fillRead(hydration);
    }

    /** Makes the entity's instance known to the session, still empty, unless the session has it already. */
    Object admit(Entity stored, FetchPlan plan, @Nullable Object into) {
        Object known = withRelationInId.get(stored.key());
        if (known != null) {
            return known;
        }
        ClassBinding binding = mapping.of(stored);
        if (stored.key().parent() != null || binding.model().kind().isLocated()) {
            work.noteKey(stored.key());
        }
        EntityPersister persister = binding.persister();
        if (binding.hasRelationInId()) {
            admitTargetsOfIds(List.of(stored), plan);
        }
        Object id = binding.id(stored.key(), session);

        EntityKey key = session.generateEntityKey(id, persister);
        EntityHolder holder = context.getEntityHolder(key);
        Object instance = into != null ? into : holder == null ? null : holder.getEntity();
        anyProxy |= holder != null && holder.getProxy() != null;
        if (into != null || instance == null || !requireNonNull(holder).isInitialized()) {
            if (instance == null) {
                instance = session.instantiate(persister, id);
            }
            LazyInitializer proxy = holder == null ? null : HibernateProxy.extractLazyInitializer(holder.getProxy());
            boolean asked = (proxy == null || proxy.getSession() == null) ? readOnly : proxy.isReadOnly();
            boolean frozen = asked || !persister.isMutable();
            Attribute version = binding.model().version();
            EntityEntry entry = context.addEntity(
                    instance,
                    org.hibernate.engine.spi.Status.LOADING,
                    new Object[binding.attributes().length],
                    key,
                    version == null ? null : hydration.attribute(binding, stored, version),
                    session.isTransactionInProgress() ? LockMode.READ : LockMode.NONE,
                    true,
                    persister,
                    false);
            if (proxy != null) {
                proxy.setImplementation(instance);
            }
            batches.noteRead(key);
            BeforeImage.start(entry, work, stored);
            admitted = Mutable.list(admitted);
            admitted.add(new Admitted(instance, id, binding, stored, entry, frozen));
            if (mayFetch(binding, plan)) {
                references().visit(stored, binding.model(), plan);
            }
        } else if (mayFetch(binding, plan) && !isLoading(instance)) {
            fetchForLoaded(instance, binding, stored, plan);
        }
        batches.noteResult(key);
        if (binding.hasRelationInId()) {
            withRelationInId = Mutable.map(withRelationInId);
            withRelationInId.put(stored.key(), instance);
        }
        return instance;
    }

    /** Whether anything may have to be loaded along with an entity, but for its eager collections. */
    private boolean mayFetch(ClassBinding binding, FetchPlan plan) {
        StateLayout layout = binding.layout();
        return layout.followsReferences()
                || (layout.mayRefer() && !plan.isEmpty())
                || !profiles.named().isEmpty();
    }

    private boolean isLoading(Object instance) {
        EntityEntry entry = context.getEntry(instance);
        return entry != null && entry.getStatus() == org.hibernate.engine.spi.Status.LOADING;
    }

    /** The application may have given an eager relation a proxy, which Hibernate's join would fill. */
    private void fetchForLoaded(Object instance, ClassBinding binding, Entity stored, FetchPlan plan) {
        for (Attribute attribute : binding.model().attributes()) {
            if ((profiles.isEager(attribute) || plan.below(attribute) != null)
                    && attribute.plural() == null
                    && attribute.target() != null) {
                references()
                        .follow(
                                attribute.value(),
                                attribute.read(binding.model().kind(), stored, stored),
                                true);
            }
        }
        if (!profiles.named().isEmpty()) {
            AttributeValues.of(
                            mapping,
                            session,
                            instance,
                            attribute -> attribute.plural() != null
                                    && profiles.named().contains(attribute))
                    .filter(PersistentCollection.class::isInstance)
                    .forEach(collection -> collections.want((PersistentCollection<?>) collection, FetchPlan.NONE));
        }
    }

    /** An id is made only once, so the eager targets in it must have their instances first, or it would hold proxies. */
    void admitTargetsOfIds(Collection<Entity> entities, FetchPlan plan) {
        if (!mapping.hasRelationsInIds()) {
            return;
        }
        boolean any = false;
        for (Entity stored : entities) {
            ClassBinding binding = mapping.of(stored);
            if (binding.hasRelationInId() && !withRelationInId.containsKey(stored.key())) {
                references().followId(stored, binding.model(), plan);
                any = true;
            }
        }
        if (any) {
            references().admitWanted();
        }
    }

    private void announce(Admitted each) {
        EntityPersister persister = each.binding().persister();
        if (session instanceof EventSource source) {
            PostLoadEvent event = new PostLoadEvent(each.id(), persister, each.instance(), source);
            session.getFactory()
                    .getEventListenerGroups()
                    .eventListenerGroup_POST_LOAD
                    .fireEventOnEachListener(event, PostLoadEventListener::onPostLoad);
        }
        StatisticsImplementor statistics = session.getFactory().getStatistics();
        if (statistics.isStatisticsEnabled()) {
            statistics.loadEntity(persister.getEntityName());
        }
    }
}
