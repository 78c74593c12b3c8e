package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.Expando;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Unindexed;
import dev.kindred.datastore.Collation;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.MapsId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hibernate.annotations.Any;
import org.hibernate.engine.FetchTiming;
import org.hibernate.engine.spi.CascadeStyle;
import org.hibernate.engine.spi.CascadingActions;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.DiscriminatedAssociationModelPart;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.EntityValuedModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.jspecify.annotations.Nullable;

/** Reads attributes: embeddables itself, and basic values, relations and collections through their readers. */
final class AttributeReader {

    private final Mapping mapping;
    private final BootMapping boot;
    private final SessionFactoryImplementor factory;
    private final ColumnTable columns;
    private final Collation unitCollation;
    private final ColumnTraits constraints;
    private final BasicReader basics;
    private final ToOneReader toOnes;
    private final CollectionReader collections;

    AttributeReader(Mapping mapping, BootMapping boot, SessionFactoryImplementor factory, ColumnTable columns) {
        this.mapping = mapping;
        this.boot = boot;
        this.factory = factory;
        this.columns = columns;
        this.unitCollation = Collations.ofUnit(factory, boot.refusals);
        this.constraints = new ColumnTraits(mapping, boot, columns);
        this.basics = new BasicReader(boot, factory, columns, constraints);
        this.toOnes = new ToOneReader(mapping, boot, columns);
        this.collections = new CollectionReader(this, toOnes, boot, columns);
    }

    CollectionReader collections() {
        return collections;
    }

    private AttributeContext siteOf(ClassModel entity) {
        Class<?> type = entity.javaType();
        return new AttributeContext(
                entity,
                type,
                "",
                !isUnindexed(type),
                Collations.ofClass(type, unitCollation),
                false,
                withOwn(ColumnOverrides.NONE, type),
                AttributeContext.Part.COLUMNS);
    }

    private ColumnOverrides withOwn(ColumnOverrides outer, @Nullable Class<?> type) {
        return type == null || type == Object.class
                ? outer
                : withOwn(outer.and(boot.annotations(type)), type.getSuperclass());
    }

    private static boolean isUnindexed(@Nullable Class<?> type) {
        return type != null && (type.isAnnotationPresent(Unindexed.class) || isUnindexed(type.getSuperclass()));
    }

    List<Attribute> idAttributes(ClassBinding binding) {
        EntityIdentifierMapping id = binding.persister().getIdentifierMapping();
        AttributeContext context = siteOf(binding.model()).in(AttributeContext.Part.ID);
        if (id instanceof NonAggregatedIdentifierMapping parts) {
            List<Attribute> attributes = new ArrayList<>();
            parts.getEmbeddableTypeDescriptor()
                    .forEachAttributeMapping(part -> attributes.add(attribute(context, part)));
            return attributes;
        }
        String name = id.getAttributeName();
        Annotations annotations = boot.annotations(context.holder(), name);
        boolean indexed = isIndexed(context, annotations);
        if (id instanceof CompositeIdentifierMapping composite) {
            Attribute parts =
                    embedded(context, name, composite.getMappedIdEmbeddableTypeDescriptor(), annotations, indexed);
            if (annotations.has(Indexed.class)) {
                columns.markIndexed(parts);
            }
            return List.of(parts);
        }
        Attribute attribute = basics.id(context, binding, annotations, indexed);
        addAnnotated(attribute, annotations);
        return List.of(attribute);
    }

    Attribute attribute(ClassModel entity, AttributeMapping attribute) {
        return attribute(siteOf(entity), attribute);
    }

    private Attribute attribute(AttributeContext context, AttributeMapping attribute) {
        Annotations annotations = boot.annotations(context.holder(), attribute.getAttributeName());
        Attribute read = attribute(context, attribute, annotations);
        addAnnotated(read, annotations);
        return read;
    }

    private void addAnnotated(Attribute attribute, Annotations annotations) {
        columns.addFormerNames(attribute, annotations.formerNames());
        if (annotations.has(Indexed.class)) {
            columns.markIndexed(attribute);
        }
    }

    private Attribute attribute(AttributeContext context, AttributeMapping attribute, Annotations annotations) {
        String name = attribute.getAttributeName();
        boolean indexed = isIndexed(context, annotations);
        if (annotations.has(Expando.class)) {
            return expando(attribute, indexed);
        }
        if (attribute instanceof PluralAttributeMapping plural) {
            Attribute read = collections.read(context, plural, annotations, indexed);
            mapping.elementMirrors.put(read, ReadOnlyElementColumns.of(context.entity(), read, plural, columns));
            return withCascades(read, attribute);
        }
        if (attribute instanceof EntityAssociationMapping association) {
            Attribute read = toOnes.read(context, association, annotations, indexed);
            if (context.part() == AttributeContext.Part.COLUMNS && !annotations.has(MapsId.class)) {
                constraints.applyJoinColumns(context, read, annotations);
            }
            return withCascades(read, attribute);
        }
        if (attribute instanceof DiscriminatedAssociationModelPart any) {
            return withCascades(any(context, name, any, annotations, indexed), attribute);
        }
        if (attribute instanceof EmbeddableValuedModelPart embedded) {
            return embedded(context, name, embedded.getEmbeddableTypeDescriptor(), annotations, indexed);
        }
        return basics.read(context, attribute, annotations, indexed);
    }

    private Attribute any(
            AttributeContext context,
            String name,
            DiscriminatedAssociationModelPart part,
            Annotations annotations,
            boolean indexed) {
        if (context.part() != AttributeContext.Part.COLUMNS) {
            throw new BootException(context.describe(name)
                    + " is an @Any in an id or a document. Map its two columns as basic values.");
        }
        ValueModel.Embedded value =
                mapping.anyRelations().read(context.describe(name), part, indexed, columns, factory);
        Set<Trait> traits = traits(true);
        traits.addAll(Attribute.last(value.attributes()).traits());
        if (part.getMappedFetchOptions().getTiming() == FetchTiming.IMMEDIATE) {
            traits.add(Trait.EAGER);
        }
        if (traits.contains(Trait.INSERTABLE) && annotations.has(Any.class, any -> !any.optional())) {
            value.attributes().forEach(column -> column.traits().add(Trait.REQUIRED));
        }
        return new Attribute(name, new Link.ByProperty(name), value, null, traits);
    }

    /** The names that it must leave alone are filled in once every attribute is read. */
    private static Attribute expando(AttributeMapping attribute, boolean indexed) {
        Set<Trait> traits = traits(indexed);
        traits.addAll(Set.of(Trait.INSERTABLE, Trait.UPDATABLE));
        return new Attribute(
                attribute.getAttributeName(),
                new Link.Rest(new HashSet<>()),
                new ValueModel.Basic(BasicCodec.unchanged(Object.class), null),
                null,
                traits);
    }

    private static Attribute withCascades(Attribute read, AttributeMapping attribute) {
        CascadeStyle cascade = attribute.getAttributeMetadata().getCascadeStyle();
        if ((read.target() != null || read.value().any())
                && cascade != null
                && cascade.doCascade(CascadingActions.REFRESH)) {
            read.traits().add(Trait.CASCADES_REFRESH);
        }
        return read;
    }

    private static boolean isIndexed(AttributeContext context, Annotations annotations) {
        return annotations.has(Indexed.class) || (context.indexed() && !annotations.has(Unindexed.class));
    }

    static Set<Trait> traits(boolean indexed) {
        return indexed ? EnumSet.of(Trait.INDEXED) : EnumSet.noneOf(Trait.class);
    }

    /** The embedded entity itself is always marked as indexed, so that each of its attributes decides for itself. */
    private Attribute embedded(
            AttributeContext context,
            String name,
            EmbeddableMappingType type,
            Annotations annotations,
            boolean indexed) {
        if (type.getAggregateMapping() != null
                && DeclaredColumn.of(annotations, context.overrides().of(name))
                        .definition()
                        .hasRules()) {
            throw new BootException(
                    context.describe(name)
                            + " is an embeddable in one column, whose SQL has a default or a constraint. Leave only its type, and initialize the field.");
        }
        ColumnOverrides overrides = context.overrides().within(name).and(annotations);
        return new Attribute(
                name,
                new Link.ByProperty(name),
                embeddable(context, name, type, indexed, false, overrides),
                null,
                EnumSet.of(Trait.INDEXED, Trait.INSERTABLE, Trait.UPDATABLE));
    }

    private ValueModel.Embedded embeddable(
            AttributeContext context,
            String name,
            EmbeddableMappingType type,
            boolean indexed,
            boolean isElement,
            ColumnOverrides overrides) {
        Class<?> javaType = type.getMappedJavaType().getJavaTypeClass();
        Collation stated = Collations.stated(context.describe(name), boot.annotations(context.holder(), name));
        AttributeContext inside = context.within(
                        name,
                        javaType,
                        indexed && !isUnindexed(javaType),
                        stated != null ? stated : Collations.ofClass(javaType, context.collation()),
                        isElement,
                        withOwn(overrides, javaType))
                .in(type.getAggregateMapping() == null ? context.part() : AttributeContext.Part.DOCUMENT);
        List<Attribute> attributes = new ArrayList<>();
        type.forEachAttributeMapping(attribute -> attributes.add(attribute(inside, attribute)));
        if (type.isPolymorphic()) {
            if (context.part() == AttributeContext.Part.ID
                    || type.getDiscriminatorMapping().isFormula()) {
                throw new BootException(
                        context.describe(name)
                                + " is an embeddable with subclasses in an id, or with a formula for its discriminator. Use one class in an id, and a @DiscriminatorColumn elsewhere.");
            }
            attributes.add(Embeddables.classAttribute(type, inside.indexed(), factory));
            columns.add(Attribute.last(attributes), type.getDiscriminatorMapping());
        }
        ValueModel.Embedded embedded = new ValueModel.Embedded(
                javaType, attributes, type.getAggregateMapping() != null, false, Embeddables.classesOf(type, javaType));
        mapping.embeddables.put(embedded, type);
        return embedded;
    }

    /** What each element or key of a collection is. */
    ValueModel element(
            AttributeContext context, String name, CollectionPart part, Annotations annotations, boolean indexed) {
        if (part instanceof EntityValuedModelPart entity) {
            return toOnes.reference(entity.getEntityMappingType(), annotations);
        }
        if (part instanceof DiscriminatedAssociationModelPart any) {
            return mapping.anyRelations().read(context.describe(name), any, indexed, columns, factory);
        }
        Annotations declared = boot.annotations(context.holder(), name);
        ColumnOverrides overrides = context.overrides().within(name).and(declared);
        boolean isKey = part.getNature() == CollectionPart.Nature.INDEX;
        if (part instanceof EmbeddableValuedModelPart embedded) {
            return embeddable(
                    context,
                    name,
                    embedded.getEmbeddableTypeDescriptor(),
                    indexed,
                    true,
                    isKey ? overrides.within("key") : overrides.ofElements());
        }
        return basics.element(context, name, part, declared, overrides);
    }
}
