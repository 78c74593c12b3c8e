package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.PersistenceException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.DiscriminatorConverter;
import org.hibernate.metamodel.mapping.EmbeddableDiscriminatorMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableMappingType.ConcreteEmbeddableType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.jspecify.annotations.Nullable;

/**
 * Takes embeddables apart and puts them together. One with subclasses has the attributes of them all, and after those one
 * more for its class, which is stored as its discriminator value.
 */
public final class Embeddables {
    private Embeddables() {}

    /** Null for an attribute that only another subclass has. */
    public static @Nullable Object part(EmbeddableMappingType type, Object instance, int position) {
        if (!type.isPolymorphic()) {
            return type.getValue(instance, position);
        }
        if (position == type.getNumberOfAttributeMappings()) {
            return instance.getClass();
        }
        return subtype(type, instance.getClass()).declaresAttribute(position)
                ? type.getValue(instance, position)
                : null;
    }

    /** Whether some attribute at any depth, other than an embeddable, passes a test. */
    static boolean anyPart(EmbeddableMappingType type, Predicate<AttributeMapping> test) {
        return IntStream.range(0, type.getNumberOfAttributeMappings())
                .mapToObj(type::getAttributeMapping)
                .anyMatch(part -> part instanceof EmbeddableValuedModelPart inner
                        ? anyPart(inner.getEmbeddableTypeDescriptor(), test)
                        : test.test(part));
    }

    public static ModelPart mappingOf(EmbeddableMappingType type, int position) {
        return position == type.getNumberOfAttributeMappings()
                ? type.getDiscriminatorMapping()
                : type.getAttributeMapping(position);
    }

    /** As in Hibernate, an instance of a subclass is null if all its attributes are. Its dirty check takes the two for equal. */
    public static @Nullable Object instantiate(EmbeddableMappingType type, Object[] parts) {
        if (!type.isPolymorphic()) {
            return type.getRepresentationStrategy().getInstantiator().instantiate(() -> parts);
        }
        if (!(parts[parts.length - 1] instanceof Class<?> stored)) {
            throw new IllegalArgumentException("it does not say which subclass of "
                    + type.getMappedJavaType().getTypeName() + " it is");
        }
        ConcreteEmbeddableType subtype = subtype(type, stored);
        Object[] own = new Object[parts.length - 1];
        Arrays.setAll(own, i -> subtype.declaresAttribute(i) ? parts[i] : null);
        return Stream.of(own).allMatch(Objects::isNull)
                ? null
                : subtype.getInstantiator().instantiate(() -> own);
    }

    private static ConcreteEmbeddableType subtype(EmbeddableMappingType type, Class<?> javaType) {
        ConcreteEmbeddableType subtype = type.findSubtypeBySubclass(javaType.getName());
        if (subtype == null) {
            throw new PersistenceException(
                    "%s is no embeddable of this unit. Mark it @Embeddable, and add it to the unit's classes."
                            .formatted(javaType.getName()));
        }
        return subtype;
    }

    /** The attribute for the class. What was stored before there were subclasses is of the root class. */
    static Attribute classAttribute(EmbeddableMappingType type, boolean indexed, SessionFactoryImplementor factory) {
        EmbeddableDiscriminatorMapping discriminator = type.getDiscriminatorMapping();
        BasicCodec column = BasicCodecs.of(discriminator.getUnderlyingJdbcMapping(), factory);
        Map<Class<?>, Object> values = new LinkedHashMap<>();
        for (ConcreteEmbeddableType subtype : type.getConcreteEmbeddableTypes()) {
            Object value = subtype.getDiscriminatorValue();
            values.put(classOf(type, subtype), requireNonNull(column.toStored().apply(value)));
        }
        Map<Object, Class<?>> classes = new HashMap<>();
        values.forEach((javaType, value) -> classes.put(value, javaType));
        BasicCodec codec = new BasicCodec(column.storedType(), values::get, stored -> {
            if (stored != null && !classes.containsKey(stored)) {
                throw new IllegalArgumentException(
                        "its discriminator is " + stored + ", which none of this unit's embeddables has");
            }
            return classes.get(stored);
        });
        Set<Trait> traits = AttributeReader.traits(indexed);
        traits.addAll(Set.of(Trait.INSERTABLE, Trait.UPDATABLE, Trait.OPAQUE));
        Object root = values.get(type.getMappedJavaType().getJavaTypeClass());
        return new Attribute(
                EntityDiscriminatorMapping.DISCRIMINATOR_ROLE_NAME,
                new Link.ByProperty(KindModel.CLASS_PROPERTY),
                new ValueModel.Basic(codec, null, root, ColumnRules.NONE),
                null,
                traits);
    }

    static List<Class<?>> classesOf(EmbeddableMappingType type, Class<?> javaType) {
        return type.isPolymorphic()
                ? type.getConcreteEmbeddableTypes().stream()
                        .<Class<?>>map(subtype -> classOf(type, subtype))
                        .toList()
                : List.of(javaType);
    }

    /** The stored discriminator values of a class and its subclasses. */
    public static List<Object> valuesOf(EmbeddableMappingType type, ValueModel.Embedded model, Class<?> javaType) {
        BasicCodec codec =
                ((ValueModel.Basic) Attribute.last(model.attributes()).value()).codec();
        return type.getConcreteEmbeddableTypes().stream()
                .map(subtype -> classOf(type, subtype))
                .filter(javaType::isAssignableFrom)
                .map(each -> requireNonNull(codec.toStored().apply(each)))
                .toList();
    }

    @SuppressWarnings("unchecked") // the converter is given its own values
    private static Class<?> classOf(EmbeddableMappingType type, ConcreteEmbeddableType subtype) {
        return ((DiscriminatorConverter<Class<?>, Object>)
                        type.getDiscriminatorMapping().getValueConverter())
                .toDomainValue(subtype.getDiscriminatorValue());
    }
}
