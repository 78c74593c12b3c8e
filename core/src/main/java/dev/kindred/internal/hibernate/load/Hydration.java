package dev.kindred.internal.hibernate.load;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.internal.hibernate.mapping.AnyRelations;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.mapping.StateLayout;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.StoredValues;
import dev.kindred.internal.model.ValueModel;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.hibernate.EntityFilterException;
import org.hibernate.FetchNotFoundException;
import org.hibernate.engine.spi.EntityHolder;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.event.spi.EventSource;
import org.hibernate.event.spi.PreLoadEvent;
import org.hibernate.event.spi.PreLoadEventListener;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Turns stored values into attributes' values. References become instances that the session has, or else proxies. */
final class Hydration {
    private final SharedSessionContractImplementor session;
    private final PersistenceContext context;
    private final Mapping mapping;
    private final CollectionLoads collections;
    private final SessionFragments fragments;
    private Set<Key> missing = Collections.emptySet();
    private Set<Key> hidden = Collections.emptySet();
    private Map<Map.Entry<Key, Attribute>, Object> inverses = Collections.emptyMap();
    private Set<Attribute> fetched = Collections.emptySet();

    /** Siblings all refer to their owner. */
    private @Nullable ClassModel lastType;

    private @Nullable Key lastReference;
    private @Nullable Object lastTarget;

    Hydration(
            SharedSessionContractImplementor session,
            Mapping mapping,
            CollectionLoads collections,
            SessionFragments fragments) {
        this.fragments = fragments;
        this.session = session;
        this.context = session.getPersistenceContextInternal();
        this.mapping = mapping;
        this.collections = collections;
    }

    /** Callbacks are about to run, which may change what the session holds. */
    void forgetLastTarget() {
        lastType = null;
    }

    /** Notes a lazy relation that a fetch join or a graph names. */
    void noteFetched(Attribute relation) {
        fetched = Mutable.set(fetched);
        fetched.add(relation);
    }

    void noteMissing(Key reference) {
        missing = Mutable.set(missing);
        missing.add(reference);
    }

    /** Notes an entity that exists, but that a restriction or a filter hides. */
    void noteHidden(Key reference) {
        noteMissing(reference);
        hidden = Mutable.set(hidden);
        hidden.add(reference);
    }

    void noteInverse(Key holder, Attribute attribute, Object target) {
        inverses = Mutable.map(inverses);
        inverses.put(Map.entry(holder, attribute), target);
    }

    /** The entity whose attributes are being read, and its instance unless only a snapshot of its state is wanted. */
    private record FilledInstance(ClassBinding binding, Entity stored, Loader.@Nullable Admitted admitted) {}

    void fill(Loader.Admitted admitted) {
        EntityPersister persister = admitted.binding().persister();
        Object instance = admitted.instance();
        Object[] state = admitted.entry().getLoadedState();
        read(new FilledInstance(admitted.binding(), admitted.stored(), admitted), state);
        if (session instanceof EventSource source) {
            PreLoadEvent event = new PreLoadEvent(source)
                    .setEntity(instance)
                    .setState(state)
                    .setId(admitted.id())
                    .setPersister(persister);
            session.getFactory()
                    .getEventListenerGroups()
                    .eventListenerGroup_PRE_LOAD
                    .fireEventOnEachListener(event, PreLoadEventListener::onPreLoad);
        }
        if (persister.isInstrumented()) {
            persister.getBytecodeEnhancementMetadata().injectInterceptor(instance, admitted.id(), session);
        }
        admitted.binding().layout().fill(instance, state);
        if (persister.hasNaturalIdentifier()) {
            context.getNaturalIdResolutions()
                    .cacheResolutionFromLoad(
                            admitted.id(),
                            persister.getNaturalIdMapping().extractNaturalIdFromEntityState(state),
                            persister);
        }
        if (!admitted.readOnly()) {
            copyMutable(admitted.binding(), state);
        }
        context.setEntryStatus(admitted.entry(), admitted.readOnly() ? Status.READ_ONLY : Status.MANAGED);
        persister.afterInitialize(instance, session);
        admitted.entry().postLoad(instance);
    }

    private static void copyMutable(ClassBinding binding, Object[] state) {
        StateLayout.Position[] positions = binding.layout().positions();
        for (int i = 0; i < state.length; i++) {
            UnaryOperator<Object> copy = positions[i].copy();
            if (copy != null && state[i] != null) {
                state[i] = copy.apply(state[i]);
            }
        }
    }

    /** Gives an embeddable, or a collection's element or key, the entity that it belongs to. */
    void injectParent(@Nullable ValueModel model, @Nullable Object value, @Nullable Object entity) {
        EmbeddableParents.inject(mapping, model, value, entity);
    }

    /** The state that Hibernate compares a detached instance with. It has no collections. */
    Object[] snapshot(ClassBinding binding, Entity stored) {
        Object[] state = new Object[binding.attributes().length];
        read(new FilledInstance(binding, stored, null), state);
        return state;
    }

    private void read(FilledInstance holder, @Nullable Object[] state) {
        StateLayout.Position[] positions = holder.binding().layout().positions();
        for (int i = 0; i < state.length; i++) {
            StateLayout.Position position = positions[i];
            Attribute attribute = position.attribute();
            ValueModel.Basic basic = position.basic();
            Object held = position.asIs() == null ? null : holder.stored().get(position.property());
            if (held != null && held.getClass() == position.asIs()) {
                state[i] = held;
            } else if (basic != null) {
                try {
                    state[i] = basic.codec().toDomain().apply(basic.in(holder.stored(), position.property()));
                } catch (IllegalArgumentException e) {
                    throw StoredValues.misfit(holder.stored().key(), requireNonNull(attribute), e);
                }
            } else if (attribute != null) {
                state[i] = attribute(holder, attribute, holder.stored());
                if (attribute.value() instanceof ValueModel.Embedded
                        && attribute.plural() == null
                        && holder.admitted() != null) {
                    injectParent(attribute.value(), state[i], holder.admitted().instance());
                }
            } else if (holder.admitted() != null) {
                state[i] =
                        holder.binding().persister().getValue(holder.admitted().instance(), i);
            }
        }
    }

    /** The value that a relation refers to in place of the id. For several columns, Hibernate makes up an embeddable. */
    @Nullable
    Object uniqueKey(ClassBinding binding, Entity stored, String name) {
        List<Attribute> path = binding.model().path(name);
        if (!path.isEmpty()) {
            return value(
                    Attribute.last(path).value(),
                    Attribute.read(path, binding.model().kind(), stored, stored));
        }
        EmbeddableMappingType parts =
                ((EmbeddableValuedModelPart) binding.persister().findByPath(name)).getEmbeddableTypeDescriptor();
        Object[] values = new Object[parts.getNumberOfAttributeMappings()];
        Arrays.setAll(
                values,
                i -> uniqueKey(binding, stored, parts.getAttributeMapping(i).getAttributeName()));
        return parts.getRepresentationStrategy().getInstantiator().instantiate(() -> values);
    }

    /** One attribute of an entity that needs no instance. */
    @Nullable
    Object attribute(ClassBinding binding, Entity stored, Attribute attribute) {
        return attribute(new FilledInstance(binding, stored, null), attribute, stored);
    }

    private @Nullable Object attribute(
            FilledInstance holder, Attribute attribute, @Nullable PropertyContainer container) {
        if (attribute.plural() != null) {
            return holder.admitted() == null ? null : collections.wrapper(attribute, holder.admitted(), this);
        }
        if (attribute.isKeptByTargets()) {
            Object target = inverses.get(Map.entry(holder.stored().key(), attribute));
            return target == null ? null : context.proxyFor(target);
        }
        Object stored = fragments.read(attribute, holder.binding().model().kind(), holder.stored(), container);
        try {
            if (attribute.value() instanceof ValueModel.Embedded embedded && !embedded.any()) {
                EmbeddedEntity inner = StoredValues.as(EmbeddedEntity.class, stored);
                return instantiate(embedded, inner, part -> attribute(holder, part, inner));
            }
            if (attribute.value() instanceof ValueModel.Embedded any && !hidden.isEmpty()) {
                AnyRelations.AnyTarget target = mapping.anyRelations().targetOf(any, stored);
                if (target != null && hidden.contains(target.reference())) {
                    requireUnfiltered(holder.binding(), attribute, target.type(), target.reference());
                }
            }
            if (stored instanceof Key reference
                    && missing.contains(reference)
                    && (attribute.is(Attribute.Trait.EAGER)
                            || (hidden.contains(reference) && fetched.contains(attribute)))) {
                return withoutTarget(holder.binding(), attribute, reference);
            }
            return value(attribute.value(), stored);
        } catch (IllegalArgumentException e) {
            throw StoredValues.misfit(holder.stored().key(), attribute, e);
        }
    }

    /** As in Hibernate, a relation whose target is restricted away is null if it may be. One that is filtered away fails. */
    private @Nullable Object withoutTarget(ClassBinding holder, Attribute attribute, Key reference) {
        if (attribute.is(Attribute.Trait.IGNORES_MISSING_TARGET)) {
            return null;
        }
        ValueModel.Reference relation = (ValueModel.Reference) attribute.value();
        ClassBinding target = mapping.of(relation.target());
        String name = target.persister().getEntityName();
        requireUnfiltered(holder, attribute, relation.target(), reference);
        boolean expected = (hidden.contains(reference) && !relation.mayDangle())
                || relation.target().kind().isSubselect()
                || attribute.link() instanceof Link.Computed;
        if (expected && !attribute.is(Attribute.Trait.REQUIRED)) {
            return null;
        }
        throw new FetchNotFoundException(name, target.id(reference, session));
    }

    private void requireUnfiltered(ClassBinding holder, Attribute attribute, ClassModel type, Key reference) {
        if (fragments.isFiltered(type)) {
            ClassBinding target = mapping.of(type);
            throw new EntityFilterException(
                    target.persister().getEntityName(),
                    target.id(reference, session),
                    holder.persister().getEntityName() + "." + attribute);
        }
    }

    /** A value that belongs to no entity's attribute: a collection's element or key, or a query's result. */
    @Nullable
    Object value(ValueModel model, @Nullable Object stored) {
        if (model instanceof ValueModel.Basic basic) {
            return basic.codec().toDomain().apply(stored == null ? basic.fallback() : stored);
        }
        if (model instanceof ValueModel.Reference reference) {
            return stored == null ? null : entity(reference.target(), stored);
        }
        if (model.any()) {
            AnyRelations.AnyTarget target = mapping.anyRelations().targetOf((ValueModel.Embedded) model, stored);
            return target == null ? null : entity(target.type(), target.reference());
        }
        EmbeddedEntity inner = StoredValues.as(EmbeddedEntity.class, stored);
        return inner == null
                ? null
                : instantiate(
                        (ValueModel.Embedded) model,
                        inner,
                        part -> part.property() == null || part.plural() != null
                                ? null
                                : value(
                                        part.value(),
                                        part.value() instanceof ValueModel.Basic basic
                                                ? basic.in(inner, part.property())
                                                : inner.get(part.property())));
    }

    /** An embeddable with nothing stored is null, unless it has collections or relations that are kept elsewhere. */
    private @Nullable Object instantiate(
            ValueModel.Embedded embedded,
            @Nullable EmbeddedEntity stored,
            Function<Attribute, @Nullable Object> valueOf) {
        Object[] values = new Object[embedded.attributes().size()];
        boolean empty = stored == null;
        for (int i = 0; i < values.length; i++) {
            Attribute part = embedded.attributes().get(i);
            values[i] = valueOf.apply(part);
            empty &= values[i] == null
                    || (part.plural() == null
                            && part.value() instanceof ValueModel.Basic
                            && !(part.link() instanceof Link.Computed));
        }
        return empty ? null : Embeddables.instantiate(mapping.of(embedded), values);
    }

    private @Nullable Object entity(ClassModel type, Object stored) {
        Key reference = requireNonNull(StoredValues.reference(type, stored));
        if (type.equals(lastType) && reference.equals(lastReference)) {
            return lastTarget;
        }
        ClassBinding binding = mapping.of(type);
        Object id = binding.id(reference, session);

        EntityHolder holder = context.getEntityHolder(session.generateEntityKey(id, binding.persister()));
        if (holder != null && holder.getEntity() != null) {
            // SQL or the native API may have stored a reference to another class of the hierarchy, which no join finds.
            lastType = type;
            lastReference = reference;
            lastTarget = binding.persister().isInstance(holder.getEntity())
                    ? context.proxyFor(holder, binding.persister())
                    : null;
            return lastTarget;
        }
        return session.internalLoad(
                binding.persister().resolveConcreteProxyTypeForId(id, session).getEntityName(), id, false, false);
    }
}
