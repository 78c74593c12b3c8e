package dev.kindred.internal.hibernate.session;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.hibernate.mapping.ClassBinding;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ValueModel;
import org.hibernate.TransientObjectException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** Turns attributes' values into stored ones. */
public final class StoredForms {
    private final Mapping mapping;

    private final SharedSessionContractImplementor session;

    private StoredForms(SharedSessionContractImplementor session) {
        this.session = session;
        this.mapping = SessionWork.mapping(session);
    }

    public static StoredForms of(SharedSessionContractImplementor session) {
        return new StoredForms(session);
    }

    /** The stored form of a value. An embeddable's collections are left out. */
    public @Nullable Object toStored(ValueModel model, @Nullable Object value) {
        if (model instanceof ValueModel.Basic basic) {
            return basic.codec().toStored().apply(value);
        }
        if (value == null) {
            return null;
        }
        if (model instanceof ValueModel.Reference reference) {
            return reference(reference.target(), value);
        }
        ValueModel.Embedded embedded = (ValueModel.Embedded) model;
        if (embedded.any()) {
            return mapping.anyRelations().toStored(embedded, value, session);
        }
        Object[] values = mapping.of(embedded).getValues(value);
        EmbeddedEntity.Builder builder = EmbeddedEntity.builder();
        for (int i = 0; i < values.length; i++) {
            Attribute attribute = embedded.attributes().get(i);
            String property = attribute.property();
            if (property != null && attribute.plural() == null) {
                builder.set(property, toStored(attribute.value(), values[i]), attribute.is(Attribute.Trait.INDEXED));
            }
        }
        return embedded.orNull(builder.build());
    }

    /** Hibernate names a target by its instance, or by its id. */
    public Key reference(ClassModel target, Object instance) {
        ClassBinding binding = mapping.of(target);
        Key reference = binding.referenceOrNull(idOf(binding, instance));
        if (reference == null) {
            throw new TransientObjectException("A " + target + " is referred to that has no id yet. Persist it first.");
        }
        return reference;
    }

    private @Nullable Object idOf(ClassBinding binding, Object instance) {
        if (!binding.model().kind().root().javaType().isInstance(instance)
                && binding.persister().getIdentifierMapping().getJavaType().isInstance(instance)) {
            return instance;
        }
        Object id = ClassBinding.idOf(binding.persister(), instance);
        // With hibernate.use_identifier_rollback, a removed instance has lost the id that the session knows it by.
        return id != null ? id : session.getContextEntityIdentifier(instance);
    }
}
