package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.WebSafeKey;
import dev.kindred.internal.model.BasicCodec;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.hibernate.Hibernate;
import org.hibernate.engine.FetchTiming;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.metamodel.mapping.BasicEntityIdentifierMapping;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** How an id object is taken apart into the stored values of its columns, and put together again. */
sealed interface IdShape {
    void takeApart(@Nullable Object value, List<@Nullable Object> parts);

    @Nullable
    Object putTogether(Iterator<Object> parts, SharedSessionContractImplementor session);

    Stream<BasicCodec> codecs();

    static IdShape of(ModelPart part, BootMapping boot, SessionFactoryImplementor factory) {
        if (part instanceof EntityAssociationMapping association) {
            EntityPersister target =
                    association.getAssociatedEntityMappingType().getEntityPersister();
            boolean eager =
                    association.asAttributeMapping().getMappedFetchOptions().getTiming() == FetchTiming.IMMEDIATE;
            return new IdRelation(target, of(target.getIdentifierMapping(), boot, factory), eager);
        }
        if (part instanceof EmbeddableValuedModelPart composite) {
            EmbeddableMappingType type = part instanceof CompositeIdentifierMapping id
                    ? id.getMappedIdEmbeddableTypeDescriptor()
                    : composite.getEmbeddableTypeDescriptor();
            List<IdShape> shapes = new ArrayList<>();
            type.forEachAttributeMapping(attribute -> shapes.add(of(attribute, boot, factory)));
            return new Composite(type, shapes);
        }
        boolean webSafe = part instanceof BasicEntityIdentifierMapping id
                && boot.annotations(
                                id.findContainingEntityMapping()
                                        .getMappedJavaType()
                                        .getJavaTypeClass(),
                                id.getAttributeName())
                        .has(WebSafeKey.class);
        return new Single(webSafe ? BasicCodecs.webSafeKey() : BasicCodecs.ofId(part, factory));
    }

    record Single(BasicCodec codec) implements IdShape {
        @Override
        public void takeApart(@Nullable Object value, List<@Nullable Object> parts) {
            parts.add(codec.toStored().apply(value));
        }

        @Override
        public @Nullable Object putTogether(Iterator<Object> parts, SharedSessionContractImplementor session) {
            return codec.toDomain().apply(parts.next());
        }

        @Override
        public Stream<BasicCodec> codecs() {
            return Stream.of(codec);
        }
    }

    record Composite(EmbeddableMappingType type, List<IdShape> shapes) implements IdShape {
        @Override
        public void takeApart(@Nullable Object value, List<@Nullable Object> parts) {
            Object instance = value == null ? null : Hibernate.unproxy(value);
            for (int i = 0; i < shapes.size(); i++) {
                shapes.get(i).takeApart(instance == null ? null : type.getValue(instance, i), parts);
            }
        }

        @Override
        public Object putTogether(Iterator<Object> parts, SharedSessionContractImplementor session) {
            Object[] values = shapes.stream()
                    .map(shape -> shape.putTogether(parts, session))
                    .toArray();
            return type.getRepresentationStrategy().getInstantiator().instantiate(() -> values);
        }

        @Override
        public Stream<BasicCodec> codecs() {
            return shapes.stream().flatMap(IdShape::codecs);
        }
    }

    record IdRelation(EntityPersister target, IdShape id, boolean eager) implements IdShape {
        @Override
        public void takeApart(@Nullable Object value, List<@Nullable Object> parts) {
            id.takeApart(value == null ? null : ClassBinding.idOf(target, value), parts);
        }

        @Override
        public Object putTogether(Iterator<Object> parts, SharedSessionContractImplementor session) {
            return session.internalLoad(target.getEntityName(), id.putTogether(parts, session), eager, false);
        }

        @Override
        public Stream<BasicCodec> codecs() {
            return id.codecs();
        }
    }
}
