package dev.kindred.internal.hibernate.write;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.PropertyContainer;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.hibernate.mapping.Embeddables;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.BeforeImage;
import dev.kindred.internal.hibernate.session.SessionFragments;
import dev.kindred.internal.hibernate.session.SessionWork;
import dev.kindred.internal.hibernate.session.StoredForms;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.PropertyPaths;
import dev.kindred.internal.model.SoftDeletion;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.work.UnitOfWork;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.jspecify.annotations.Nullable;

/**
 * Writes attributes into one entity. An update touches only the values that changed, so it keeps the properties that
 * the class does not know, and what other transactions did to the rest.
 */
final class EntityChange {
    private final UnitOfWork work;
    private final Mapping mapping;
    private final StoredForms forms;
    private final SharedSessionContractImplementor session;
    private final ClassModel type;
    private final Key reference;
    private final @Nullable Entity current;
    private final @Nullable EntityEntry entry;
    private final List<Runnable> placements = new ArrayList<>(1);
    private final Entity.Builder builder;
    private Map<List<Attribute>, Object> overrides = Collections.emptyMap();

    /** Whether the insert leaves out the attribute that is being set, as {@code @DynamicInsert} does with a null. */
    private boolean omitted;

    private int defaultsTaken;

    /** With no {@code current} entity, this is an insert. */
    EntityChange(
            UnitOfWork work,
            SharedSessionContractImplementor session,
            ClassModel type,
            Key reference,
            @Nullable Entity current,
            @Nullable EntityEntry entry) {
        this.work = work;
        this.mapping = SessionWork.mapping(session);
        this.forms = StoredForms.of(session);
        this.session = session;
        this.type = type;
        this.reference = reference;
        this.current = current;
        this.entry = entry;
        this.builder = current == null ? Entity.builder(reference) : current.toBuilder();
        if (current == null && type.superclass() != null) {
            builder.set(KindModel.CLASS_PROPERTY, type.storedName());
        }
        SoftDeletion deletion = type.kind().softDeletion();
        if (current == null && deletion != null) {
            builder.set(deletion.flag().storedName(), deletion.present());
        }
    }

    /** Sets an attribute of the entity. If its old value is known, parts that still have it are left alone. */
    void set(Attribute attribute, @Nullable Object value, boolean oldIsKnown, @Nullable Object old) {
        omitted =
                current == null && value == null && mapping.of(type).persister().isDynamicInsert();
        set(builder, current, List.of(attribute), value, oldIsKnown, old);
    }

    /**
     * Sets an attribute that Hibernate takes for unchanged, if its stored form says otherwise. Hibernate's UPDATE names
     * every column, so applications count on such a change going along with another.
     */
    void setIfChangedInPlace(Attribute attribute, @Nullable Object value) {
        if (hasChangedInPlace(List.of(), attribute, value)) {
            set(attribute, value, true, value);
        }
    }

    /** Stores a value whatever the instance has there. */
    void override(List<Attribute> path, @Nullable Object stored) {
        overrides = Mutable.map(overrides);
        overrides.put(path, requireNonNull(stored));
    }

    private boolean hasChangedInPlace(List<Attribute> above, Attribute attribute, @Nullable Object value) {
        if (value != null
                && attribute.plural() == null
                && attribute.value() instanceof ValueModel.Embedded embedded
                && !embedded.any()) {
            List<Attribute> path = PropertyPaths.plus(above, attribute);
            return IntStream.range(0, embedded.attributes().size())
                    .anyMatch(i -> hasChangedInPlace(
                            path, embedded.attributes().get(i), Embeddables.part(mapping.of(embedded), value, i)));
        }
        Entity loaded =
                value != null && attribute.is(Trait.OPAQUE) && !attribute.hasFormula() ? BeforeImage.by(entry) : null;
        if (loaded == null
                || !(attribute.value() instanceof ValueModel.Basic basic)
                || mapping.of(type).persister().isDynamicUpdate()) {
            return false;
        }
        BasicCodec codec = basic.codec();
        Object held = read(PropertyPaths.plus(above, attribute), loaded);
        Object form = codec.toStored().apply(value);
        return !Objects.equals(form, held)
                && !Objects.equals(form, codec.toStored().apply(codec.toDomain().apply(held)));
    }

    private void set(
            PropertyContainer.Builder<?> into,
            @Nullable PropertyContainer stored,
            List<Attribute> path,
            @Nullable Object value,
            boolean oldIsKnown,
            @Nullable Object old) {
        Attribute attribute = Attribute.last(path);
        String property = attribute.property();
        if (attribute.plural() != null) {
            return;
        }
        if (attribute.link() instanceof Link.Rest rest) {
            setUndeclared(
                    attribute,
                    rest,
                    value,
                    oldIsKnown || current == null ? old : attribute.read(type.kind(), current, current));
            return;
        }
        if (attribute.value() instanceof ValueModel.Embedded embedded && !embedded.any() && property != null) {
            EmbeddedEntity before =
                    stored != null && stored.get(property) instanceof EmbeddedEntity found ? found : null;
            EmbeddedEntity.Builder inner = before == null ? EmbeddedEntity.builder() : before.toBuilder();
            EmbeddableMappingType embeddable = mapping.of(embedded);
            int defaultsBefore = defaultsTaken;
            for (int i = 0; i < embedded.attributes().size(); i++) {
                Object part = value == null ? null : Embeddables.part(embeddable, value, i);
                Object oldPart = old == null ? null : Embeddables.part(embeddable, old, i);
                Attribute step = embedded.attributes().get(i);
                // An embeddable of nulls is stored as null, and its defaults would go with it.
                boolean defaulted =
                        before != null && step.value() instanceof ValueModel.Basic && !before.has(step.storedName());
                if (!oldIsKnown
                        || value == null
                        || old == null
                        || defaulted
                        || !isSame(Embeddables.mappingOf(embeddable, i), part, oldPart)
                        || hasChangedInPlace(path, step, part)) {
                    set(inner, before, PropertyPaths.plus(path, step), part, oldIsKnown, oldPart);
                }
            }
            boolean absent = value == null && defaultsTaken == defaultsBefore;
            into.set(property, absent ? null : embedded.orNull(inner.build()));
        } else if (current == null
                && (omitted || !attribute.is(Trait.INSERTABLE))
                && ColumnRules.of(attribute.value()).onInsert() != null) {
            Object given =
                    requireNonNull(ColumnRules.of(attribute.value()).onInsert()).get();
            into.set(requireNonNull(property), given, attribute.is(Trait.INDEXED));
            defaultsTaken++;
        } else if (attribute.is(current == null ? Trait.INSERTABLE : Trait.UPDATABLE)) {
            setLeaf(into, stored, path, value);
        }
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"
    }) // both values belong to this attribute; entities go by identity
    private static boolean isSame(ModelPart attribute, @Nullable Object a, @Nullable Object b) {
        return attribute instanceof BasicValuedModelPart
                ? ((org.hibernate.type.descriptor.java.JavaType<Object>) attribute.getJavaType()).areEqual(a, b)
                : (attribute instanceof EntityAssociationMapping
                                || attribute instanceof DiscriminatedAssociationModelPart)
                        && a == b;
    }

    private void setLeaf(
            PropertyContainer.Builder<?> into,
            @Nullable PropertyContainer stored,
            List<Attribute> path,
            @Nullable Object value) {
        Attribute attribute = Attribute.last(path);
        String property = attribute.property();
        Object form = ColumnRules.of(attribute.value())
                .fit(toStored(attribute, value), stored == null || property == null ? null : stored.get(property));
        if (current != null) {
            BeforeImage.requireUnchanged(entry, work, type.kind(), path, current);
        }
        if (property != null) {
            try {
                into.set(property, form, attribute.is(Trait.INDEXED));
            } catch (IllegalArgumentException e) {
                throw new PersistenceException(reference + " cannot be stored. " + e.getMessage(), e);
            }
            if (current != null) {
                BeforeImage.set(entry, path, form);
            }
        } else if (attribute.link() instanceof Link.Parent
                && (form != null || current != null || reference.parent() == null)) {
            placements.add(() -> placeSelf((Key) form));
        }
        ClassModel.SharedColumn shared = type.sharedColumns().get(attribute);
        if (shared != null && (form != null || current != null)) {
            Object fed = shared.value().apply(form);
            String name = shared.into().property();
            if (name == null) {
                placements.add(() -> placeSelf((Key) fed));
            } else {
                builder.set(name, fed, shared.into().is(Trait.INDEXED));
            }
        }
        if (attribute.is(Trait.PLACES_TARGETS) && property != null) {
            Object before = stored == null ? null : stored.get(property);
            placements.add(() -> {
                if (before instanceof Key child
                        && !child.equals(form)
                        && work.current(child) != null
                        && reference.equals(work.ownerOf(child))) {
                    work.place(child, null);
                }
                if (form instanceof Key child && work.current(child) != null) {
                    work.place(child, reference);
                }
            });
        }
    }

    private @Nullable Object toStored(Attribute attribute, @Nullable Object value) {
        Object form = forms.toStored(attribute.value(), value);
        return attribute.is(Trait.TRANSFORMS_WRITES)
                ? new SessionFragments(session, work)
                        .value(mapping.sql().write(attribute), FragmentRow.values(null, null, form, null))
                : form;
    }

    /** Writes the entries of an expando that differ from what it had. */
    private void setUndeclared(Attribute expando, Link.Rest rest, @Nullable Object value, @Nullable Object old) {
        Map<?, ?> now = value == null ? Map.of() : (Map<?, ?>) value;
        Map<?, ?> before = old == null ? Map.of() : (Map<?, ?>) old;
        Set<@Nullable Object> names = new LinkedHashSet<>(now.keySet());
        names.addAll(before.keySet());
        for (Object given : names) {
            if (!(given instanceof String name) || name.isEmpty() || !rest.holds(name)) {
                throw new PersistenceException(
                        "%s.%s cannot hold '%s'. Its names are text that does not start with $, and that no attribute has or had."
                                .formatted(type, expando, given));
            }
            if (now.containsKey(name) != before.containsKey(name)
                    || !Objects.deepEquals(now.get(name), before.get(name))) {
                setLeaf(
                        builder,
                        current,
                        List.of(new Attribute(
                                name, new Link.ByProperty(name), expando.value(), null, expando.traits())),
                        now.get(name));
                if (!now.containsKey(name)) {
                    builder.remove(name);
                }
            }
        }
    }

    private void placeSelf(@Nullable Key owner) {
        work.place(reference, owner);
        if (type.kind().isLocated()) {
            BeforeImage.setOwner(entry, owner);
        }
    }

    void finish() {
        Entity entity = builder.build();
        for (Map.Entry<List<Attribute>, Object> override : overrides.entrySet()) {
            entity = PropertyPaths.with(entity, override.getKey(), override.getValue());
            BeforeImage.set(current == null ? null : entry, override.getKey(), override.getValue());
        }
        if (current == null) {
            ColumnRules.checkId(type, entity);
            work.insert(type, entity);
            BeforeImage.start(entry, work, entity);
        } else {
            work.update(reference, withUpdateValues(current, entity));
        }
        placements.forEach(Runnable::run);
    }

    /** Hibernate's UPDATE names every updatable column, unless the class has {@code @DynamicUpdate}. */
    private Entity withUpdateValues(Entity before, Entity after) {
        List<List<Attribute>> left = new ArrayList<>(0);
        Entity stamped = ColumnRules.afterUpdate(type, before, after, path -> {
            boolean named = Attribute.last(path).is(Trait.UPDATABLE)
                    && (!mapping.of(type).persister().isDynamicUpdate()
                            || !Objects.equals(read(path, before), read(path, after)));
            return !named && left.add(path);
        });
        left.forEach(path -> BeforeImage.set(entry, path, read(path, stamped)));
        return stamped;
    }

    private @Nullable Object read(List<Attribute> path, Entity entity) {
        return Attribute.read(path, type.kind(), entity, entity);
    }
}
