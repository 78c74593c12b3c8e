package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.internal.hibernate.mapping.AnyRelations;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.RelatedEntities;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.engine.spi.EntityHolder;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Follows the references that one {@link Loader} must fetch, a level at a time, so that each level takes one round trip for each relation. */
final class EagerReferences {
    private final Loader loader;
    private final SharedSessionContractImplementor session;
    private final PersistenceContext context;
    private final UnitOfWork work;
    private final Mapping mapping;
    private final Map<Key, WantedEntity> wanted = new LinkedHashMap<>();
    private List<Visit> visits = new ArrayList<>();

    /** The class that a relation leads to, and what to fetch from there. */
    private record WantedEntity(ClassModel type, FetchPlan plan) {}

    /** A stored entity whose eager references have yet to be followed. */
    private record Visit(Entity stored, ClassModel type, FetchPlan plan) {}

    EagerReferences(Loader loader, SharedSessionContractImplementor session, UnitOfWork work, Mapping mapping) {
        this.loader = loader;
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.work = work;
        this.mapping = mapping;
    }

    boolean hasWaiting() {
        return !visits.isEmpty() || !wanted.isEmpty();
    }

    /** Has the next level follow an entity's references. */
    void visit(Entity stored, ClassModel type, FetchPlan plan) {
        visits.add(new Visit(stored, type, plan));
    }

    void followId(Entity stored, ClassModel type, FetchPlan plan) {
        follow(new Visit(stored, type, plan), stored, type.idAttributes(), plan, Map.of());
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
                    follow(attribute.value(), entity.get(attribute.property()), loader.profiles.isEager(attribute));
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
                loader.batches
                        .with(binding.persister(), holder.getEntityKey().getIdentifier())
                        .forEach(id ->
                                wanted.putIfAbsent(binding.reference(id), new WantedEntity(type, FetchPlan.NONE)));
            }
        } else if (holder.getProxy() != null) {
            context.proxyFor(holder, binding.persister());
        }
    }

    void admitWanted() {
        if (wanted.isEmpty()) {
            return;
        }
        Map<Key, WantedEntity> asked = new LinkedHashMap<>(wanted);
        wanted.clear();
        Map<Key, Entity> found = work.load(asked.keySet());
        loader.admitTargetsOfIds(found.values(), FetchPlan.NONE);
        asked.forEach((reference, target) -> {
            Entity stored = found.get(reference);
            if (stored == null) {
                loader.hydration.noteMissing(reference);
            } else if (!loader.fragments.isVisible(target.type(), stored)) {
                loader.hydration.noteHidden(reference);
            } else {
                loader.admit(stored, target.plan(), null);
            }
        });
    }

    void followLevel() {
        List<Visit> level = visits;
        visits = new ArrayList<>();
        Map<Attribute, List<Visit>> inverse = new LinkedHashMap<>();
        for (Visit visit : level) {
            follow(visit, visit.stored(), visit.type().attributes(), visit.plan(), inverse);
        }
        admitWanted();
        inverse.forEach((attribute, holders) -> {
            List<Key> keys = holders.stream().map(visit -> visit.stored().key()).toList();
            RelatedEntities.of(work, attribute, holders.get(0).type().kind(), keys)
                    .forEach((holder, related) -> {
                        List<Entity> targets = related.stream()
                                .filter(target ->
                                        loader.fragments.isVisible(requireNonNull(attribute.target()), target))
                                .toList();
                        if (targets.size() > 1) {
                            throw new PersistenceException(
                                    "%s of %s is a one-to-one, but %s and %s both claim it. Remove one."
                                            .formatted(
                                                    attribute,
                                                    holder,
                                                    targets.get(0).key(),
                                                    targets.get(1).key()));
                        }
                        FetchPlan below =
                                Objects.requireNonNullElse(holders.get(0).plan().below(attribute), FetchPlan.NONE);
                        targets.forEach(target ->
                                loader.hydration.noteInverse(holder, attribute, loader.admit(target, below, null)));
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
                    && !loader.profiles.isEager(attribute)
                    && !attribute.isKeptByTargets()) {
                continue;
            }
            FetchPlan below = named == null ? FetchPlan.NONE : named;
            Object stored = loader.fragments.read(attribute, visit.type().kind(), visit.stored(), container);
            if (attribute.value().any()) {
                follow(attribute.value(), stored, named != null || loader.profiles.isEager(attribute));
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
                    loader.hydration.noteFetched(attribute);
                }
            }
        }
    }
}
