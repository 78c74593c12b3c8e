package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.IdScheme;
import jakarta.persistence.PersistenceException;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.LazyInitializer;
import org.jspecify.annotations.Nullable;

/** An entity class as Hibernate and as Kindred's model know it. */
public final class ClassBinding {
    private final EntityPersister persister;
    private final ClassModel model;
    private final IdShape idShape;
    private final @Nullable Attribute[] attributes;
    private final boolean relationInId;
    private @Nullable StateLayout layout;
    private final List<GeneratedColumn> generated = new ArrayList<>();

    ClassBinding(EntityPersister persister, ClassModel model, IdShape idShape) {
        this.persister = persister;
        this.model = model;
        this.idShape = idShape;
        this.attributes = new Attribute[persister.getNumberOfAttributeMappings()];
        this.relationInId = persister.getIdentifierMapping() instanceof CompositeIdentifierMapping id
                && Embeddables.anyPart(id.getEmbeddableTypeDescriptor(), EntityValuedModelPart.class::isInstance);
    }

    public EntityPersister persister() {
        return persister;
    }

    public ClassModel model() {
        return model;
    }

    /** The attribute at each position of Hibernate's state arrays; null for those that Hibernate adds for itself. */
    public @Nullable Attribute[] attributes() {
        return attributes;
    }

    /** Whether the id, or an attribute marked as a part of it, is or holds a relation. */
    public boolean hasRelationInId() {
        return relationInId;
    }

    /** Made at its first use, when the attributes are known. Threads that race make equal ones. */
    public StateLayout layout() {
        StateLayout known = layout;
        if (known == null) {
            known = new StateLayout(this);
            layout = known;
        }
        return known;
    }

    public List<GeneratedColumn> generated() {
        return generated;
    }

    IdShape idShape() {
        return idShape;
    }

    /** The reference to the entity with this id, or null if a part of the id is null. */
    public @Nullable Key referenceOrNull(@Nullable Object id) {
        if (idShape instanceof IdShape.Single single) {
            Object part = single.codec().toStored().apply(id);
            return part == null ? null : model.kind().ids().keyOf(List.of(part));
        }
        List<@Nullable Object> parts = new ArrayList<>();
        idShape.takeApart(id, parts);
        return parts.contains(null) ? null : model.kind().ids().keyOf(parts);
    }

    public Key reference(Object id) {
        Key reference = referenceOrNull(id);
        if (reference == null) {
            throw new PersistenceException("A part of the id of a " + model + " is null. Set every part.");
        }
        return reference;
    }

    /** The id of the entity with this key or reference. */
    public Object id(Key key, SharedSessionContractImplementor session) {
        try {
            IdScheme ids = model.kind().ids();
            return requireNonNull(
                    idShape instanceof IdShape.Single single
                            ? single.codec().toDomain().apply(ids.firstPartOf(key))
                            : idShape.putTogether(ids.partsOf(key).iterator(), session));
        } catch (IllegalArgumentException e) {
            throw new PersistenceException(
                    "The key " + key + " does not fit the id of " + model + ": " + e.getMessage() + ". Widen the id.",
                    e);
        }
    }

    /** The id of an instance, without loading it if it is a proxy. */
    public static @Nullable Object idOf(EntityPersister persister, Object instance) {
        LazyInitializer proxy = HibernateProxy.extractLazyInitializer(instance);
        return proxy != null
                ? proxy.getInternalIdentifier()
                : (persister.hasSubclasses()
                                ? persister.getSubclassEntityPersister(instance, persister.getFactory())
                                : persister)
                        .getIdentifierMapping()
                        .getIdentifier(instance);
    }
}
