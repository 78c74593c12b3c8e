package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.StoredValues;
import dev.kindred.internal.model.ValueModel;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.hibernate.TransientObjectException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart;
import org.hibernate.metamodel.mapping.DiscriminatorMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * The {@code @Any} relations and the elements of each {@code @ManyToAny}. One is stored as its two columns, in an embedded
 * entity. As in SQL it has no foreign key, so its target may be gone.
 */
public final class AnyRelations {
    private static final String TYPE = "type";
    private static final String ID = "id";

    private final Mapping mapping;
    private final IdentityHashMap<ValueModel, DiscriminatedAssociationModelPart> parts = new IdentityHashMap<>(0);

    /** The entity that a stored relation leads to. */
    public record AnyTarget(ClassModel type, Key reference) {}

    AnyRelations(Mapping mapping) {
        this.mapping = mapping;
    }

    ValueModel.Embedded read(
            String where,
            DiscriminatedAssociationModelPart part,
            boolean indexed,
            ColumnTable columns,
            SessionFactoryImplementor factory) {
        DiscriminatorMapping discriminator = part.getDiscriminatorMapping();
        if (discriminator.isFormula() || part.getKeyPart().isFormula()) {
            throw new BootException(where + " is an @Any with a formula. Give it two columns.");
        }
        Attribute type =
                column(TYPE, discriminator, BasicCodecs.of(discriminator.getUnderlyingJdbcMapping(), factory), indexed);
        Attribute id =
                column(ID, part.getKeyPart(), BasicCodecs.of(part.getKeyPart().getJdbcMapping(), factory), indexed);
        columns.add(type, discriminator);
        columns.add(id, part.getKeyPart());
        ValueModel.Embedded model = new ValueModel.Embedded(Object.class, List.of(type, id), false, true, List.of());
        parts.put(model, part);
        return model;
    }

    private static Attribute column(String name, BasicValuedModelPart column, BasicCodec codec, boolean indexed) {
        Set<Attribute.Trait> traits = AttributeReader.traits(indexed);
        if (column.isInsertable()) {
            traits.add(Attribute.Trait.INSERTABLE);
        }
        if (column.isUpdateable()) {
            traits.add(Attribute.Trait.UPDATABLE);
        }
        return new Attribute(name, new Link.ByProperty(name), new ValueModel.Basic(codec, null), null, traits);
    }

    private static BasicCodec codec(Attribute column) {
        return ((ValueModel.Basic) column.value()).codec();
    }

    public EmbeddedEntity toStored(
            ValueModel.Embedded model, Object instance, SharedSessionContractImplementor session) {
        DiscriminatedAssociationModelPart part = requireNonNull(parts.get(model));
        EntityPersister target =
                session.getFactory().getMappingMetamodel().getEntityDescriptor(session.bestGuessEntityName(instance));
        Object id = ClassBinding.idOf(target, instance);
        if (id == null) {
            throw new TransientObjectException(
                    "A " + mapping.of(target).model() + " is referred to that has no id yet. Persist it first.");
        }
        List<Object> values = List.of(
                part.resolveDiscriminatorForEntityType(target),
                part.getKeyPart().getJavaType().coerce(id));
        EmbeddedEntity.Builder builder = EmbeddedEntity.builder();
        for (int i = 0; i < values.size(); i++) {
            Attribute column = model.attributes().get(i);
            builder.set(
                    column.name(), codec(column).toStored().apply(values.get(i)), column.is(Attribute.Trait.INDEXED));
        }
        return builder.build();
    }

    /** Null if either column is. */
    public @Nullable AnyTarget targetOf(ValueModel.Embedded model, @Nullable Object stored) {
        EmbeddedEntity columns = StoredValues.as(EmbeddedEntity.class, stored);
        if (columns == null) {
            return null;
        }
        List<@Nullable Object> values = model.attributes().stream()
                .<@Nullable Object>map(
                        column -> codec(column).toDomain().apply(column.valueIn(columns, column.name(), null)))
                .toList();
        if (values.contains(null)) {
            return null;
        }
        EntityMappingType type = requireNonNull(parts.get(model)).resolveDiscriminatorValue(values.get(0));
        ClassBinding target = mapping.of(type.getEntityPersister());
        return new AnyTarget(
                target.model(),
                target.reference(type.getIdentifierMapping().getJavaType().coerce(values.get(1))));
    }
}
