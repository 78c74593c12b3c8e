package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.hibernate.mapping.AnyRelations;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.AttributeValues;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
 * fills any, so cycles work; and it goes a level at a time, so each level takes one round trip for each relation.
 */
public final class Loader {
    private final SharedSessionContractImplementor session;
    private final PersistenceContext context;
    private final UnitOfWork work;
    private final Mapping mapping;
    private final boolean readOnly;
    private final SessionFragments fragments;
    private final Hydration hydration;
    private final CollectionLoads collections;
    private final BatchFetches batches;
    final FetchProfiles profiles;
    private final List<Admitted> admitted = new ArrayList<>();
    private final Map<Key, Object> instances = new HashMap<>();
    private final Map<Key, WantedEntity> wanted = new LinkedHashMap<>();
    private List<Visit> visits = new ArrayList<>();

    private int hydrated;
    private boolean loading;

    record Admitted(
            Object instance, Object id, ClassBinding binding, Entity stored, EntityEntry entry, boolean readOnly) {}

    /** The class that a relation leads to, and what to fetch from there. */
    private record WantedEntity(ClassModel type, FetchPlan plan) {}

    /** A stored entity whose eager references have yet to be followed. */
    private record Visit(Entity stored, ClassModel type, FetchPlan plan) {}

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
            stored.forEach(entity -> found.add(admit(entity, plan, null)));
            return fetch(found, plan);
        });
        if (session.getCacheMode() == CacheMode.REFRESH_SESSION && session instanceof EventSource stateful) {
            loaded.forEach(instance -> Refreshes.along(instance, plan, stateful));
        }
        loaded.replaceAll(context::proxyFor);
        return loaded;
    }

    /** Loads into an instance that the session is refreshing. */
    void refresh(Entity stored, Object instance, FetchPlan plan) {
        load(() -> fetch(List.of(admit(stored, plan, instance)), plan));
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
            follow(model, stored, true);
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
            visits.add(new Visit(stored, binding.model(), FetchPlan.NONE));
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
            context.afterLoad();
        }
        List<Admitted> done = List.copyOf(admitted);
        admitted.clear();
        hydrated = 0;
        done.forEach(this::announce);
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
            while (!visits.isEmpty() || !wanted.isEmpty() || collections.readWanted()) {
                followReferences();
            }
            for (; hydrated < admitted.size(); hydrated++) {
                hydration.fill(admitted.get(hydrated));
            }
        } while (collections.hasWanted());
        // Only now do the elements have the state that sets and maps hash.
        collections.fillRead(hydration);
    }

    /** Makes the entity's instance known to the session, still empty, unless the session has it already. */
    Object admit(Entity stored, FetchPlan plan, @Nullable Object into) {
        work.noteKey(stored.key());
        Object known = instances.get(stored.key());
        if (known != null) {
            return known;
        }
        ClassBinding binding = mapping.of(stored);
        EntityPersister persister = binding.persister();
        if (binding.hasRelationInId()) {
            admitTargetsOfIds(List.of(stored), plan);
        }
        Object id = binding.id(stored.key(), session);

        EntityKey key = session.generateEntityKey(id, persister);
        EntityHolder holder = context.getEntityHolder(key);
        Object instance = into != null ? into : holder == null ? null : holder.getEntity();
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
            admitted.add(new Admitted(instance, id, binding, stored, entry, frozen));
            if (binding.layout().followsReferences()
                    || !plan.isEmpty()
                    || !profiles.named().isEmpty()) {
                visits.add(new Visit(stored, binding.model(), plan));
            }
        } else {
            // The application may have given an eager relation a proxy, which Hibernate's join would fill.
            for (Attribute attribute : binding.model().attributes()) {
                if ((profiles.isEager(attribute) || plan.below(attribute) != null)
                        && attribute.plural() == null
                        && attribute.target() != null) {
                    follow(attribute.value(), attribute.read(binding.model().kind(), stored, stored), true);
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
        batches.noteResult(key);
        instances.put(stored.key(), instance);
        return instance;
    }

    /** An id is made only once, so the eager targets in it must have their instances first, or it would hold proxies. */
    void admitTargetsOfIds(Collection<Entity> entities, FetchPlan plan) {
        if (!mapping.hasRelationsInIds()) {
            return;
        }
        boolean any = false;
        for (Entity stored : entities) {
            ClassBinding binding = mapping.of(stored);
            if (binding.hasRelationInId() && !instances.containsKey(stored.key())) {
                ClassModel type = binding.model();
                follow(new Visit(stored, type, plan), stored, type.idAttributes(), plan, Map.of());
                any = true;
            }
        }
        if (any) {
            admitWanted();
        }
    }

    /** Asks for the entities that a stored value refers to: all of them, or only the eager ones inside embeddables. */
    void follow(ValueModel model, @Nullable Object stored, boolean eager) {
        if (model instanceof ValueModel.Reference reference && stored instanceof Key key && eager) {
            want(reference.target(), key, FetchPlan.NONE);
        } else if (model instanceof ValueModel.Embedded any && any.any()) {
            AnyRelations.AnyTarget target = eager ? mapping.anyRelations().targetOf(any, stored) : null;
            if (target != null) {
                want(target.type(), target.reference(), FetchPlan.NONE);
            }
        } else if (model instanceof ValueModel.Embedded embedded && stored instanceof EmbeddedEntity entity) {
            for (Attribute attribute : embedded.attributes()) {
                if (attribute.property() != null && attribute.plural() == null) {
                    follow(attribute.value(), entity.get(attribute.property()), profiles.isEager(attribute));
                }
            }
        }
    }

    void want(ClassModel type, Key reference, FetchPlan plan) {
        ClassBinding binding = mapping.of(type);
        // Making an id with a relation in it would leave a proxy there.
        EntityHolder holder = binding.hasRelationInId()
                ? null
                : context.getEntityHolder(
                        session.generateEntityKey(binding.id(reference, session), binding.persister()));
        if (holder == null || holder.getEntity() == null || !holder.isInitialized()) {
            if (wanted.putIfAbsent(reference, new WantedEntity(type, plan)) == null && holder != null) {
                // A proxy takes its batch along, whoever fills it.
                batches.with(binding.persister(), holder.getEntityKey().getIdentifier())
                        .forEach(id ->
                                wanted.putIfAbsent(binding.reference(id), new WantedEntity(type, FetchPlan.NONE)));
            }
        } else if (holder.getProxy() != null) {
            context.proxyFor(holder, binding.persister());
        }
    }

    private void admitWanted() {
        if (wanted.isEmpty()) {
            return;
        }
        Map<Key, WantedEntity> asked = new LinkedHashMap<>(wanted);
        wanted.clear();
        Map<Key, Entity> found = work.load(asked.keySet());
        admitTargetsOfIds(found.values(), FetchPlan.NONE);
        asked.forEach((reference, target) -> {
            Entity stored = found.get(reference);
            if (stored == null) {
                hydration.noteMissing(reference);
            } else if (!fragments.isVisible(target.type(), stored)) {
                hydration.noteHidden(reference);
            } else {
                admit(stored, target.plan(), null);
            }
        });
    }

    private void followReferences() {
        List<Visit> level = visits;
        visits = new ArrayList<>();
        Map<Attribute, List<Visit>> inverse = new LinkedHashMap<>();
        for (Visit visit : level) {
            follow(visit, visit.stored(), visit.type().attributes(), visit.plan(), inverse);
        }
        admitWanted();
        inverse.forEach((attribute, holders) -> {
            List<Key> keys = holders.stream().map(visit -> visit.stored().key()).toList();
            work.relatedToEach(attribute, holders.get(0).type().kind(), keys).forEach((holder, related) -> {
                List<Entity> targets = related.stream()
                        .filter(target -> fragments.isVisible(requireNonNull(attribute.target()), target))
                        .toList();
                if (targets.size() > 1) {
                    throw new PersistenceException("%s of %s is a one-to-one, but %s and %s both claim it. Remove one."
                            .formatted(
                                    attribute,
                                    holder,
                                    targets.get(0).key(),
                                    targets.get(1).key()));
                }
                FetchPlan below =
                        Objects.requireNonNullElse(holders.get(0).plan().below(attribute), FetchPlan.NONE);
                targets.forEach(target -> hydration.noteInverse(holder, attribute, admit(target, below, null)));
            });
        });
    }

    private void follow(
            Visit visit,
            @Nullable PropertyContainer container,
            List<Attribute> attributes,
            FetchPlan plan,
            Map<Attribute, List<Visit>> inverse) {
        for (Attribute attribute : attributes) {
            if (attribute.plural() != null || attribute.value() instanceof ValueModel.Basic) {
                continue;
            }
            FetchPlan named = plan.below(attribute);
            if (named == null
                    && attribute.target() != null
                    && !profiles.isEager(attribute)
                    && !attribute.isKeptByTargets()) {
                continue;
            }
            FetchPlan below = named == null ? FetchPlan.NONE : named;
            Object stored = fragments.read(attribute, visit.type().kind(), visit.stored(), container);
            if (attribute.value().any()) {
                follow(attribute.value(), stored, named != null || profiles.isEager(attribute));
            } else if (attribute.value() instanceof ValueModel.Embedded embedded) {
                follow(
                        visit,
                        stored instanceof PropertyContainer inner ? inner : null,
                        embedded.attributes(),
                        below,
                        inverse);
            } else if (attribute.isKeptByTargets()) {
                // Whether there is a target at all shows only by looking, so this side is never lazy.
                inverse.computeIfAbsent(attribute, unused -> new ArrayList<>()).add(visit);
            } else if (stored instanceof Key key) {
                want(requireNonNull(attribute.target()), key, below);
                if (named != null) {
                    hydration.noteFetched(attribute);
                }
            }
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
