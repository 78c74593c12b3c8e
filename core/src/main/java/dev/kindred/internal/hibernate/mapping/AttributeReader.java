package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.Expando;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Unindexed;
import dev.kindred.annotations.WhenMissing;
import dev.kindred.datastore.Collation;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.DefaultText;
import dev.kindred.internal.rules.AnnotationRules;
import jakarta.persistence.Lob;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.MapsId;
import jakarta.persistence.Version;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.Any;
import org.hibernate.annotations.ColumnTransformer;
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
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.jspecify.annotations.Nullable;

/** Reads attributes: basic values and embeddables itself, and relations and collections through their readers. */
final class AttributeReader {
    private static final Map<Class<?>, Object> FIRST_VERSIONS = Map.of(
            Long.class, 0L,
            Instant.class, Instant.EPOCH,
            LocalDateTime.class, LocalDate.EPOCH.atStartOfDay(),
            OffsetDateTime.class, Instant.EPOCH.atOffset(ZoneOffset.UTC),
            ZonedDateTime.class, Instant.EPOCH.atZone(ZoneOffset.UTC));

    private final Mapping mapping;
    private final BootMapping boot;
    private final SessionFactoryImplementor factory;
    private final ColumnTable columns;
    private final Collation unitCollation;
    private final ColumnTraits constraints;
    private final ToOneReader toOnes;
    private final CollectionReader collections;

    AttributeReader(Mapping mapping, BootMapping boot, SessionFactoryImplementor factory, ColumnTable columns) {
        this.mapping = mapping;
        this.boot = boot;
        this.factory = factory;
        this.columns = columns;
        this.unitCollation = Collations.ofUnit(factory, boot.refusals);
        this.constraints = new ColumnTraits(mapping, boot, columns);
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
        KindModel kind = binding.model().kind();

        BasicCodec codec = kind.ids().parts().get(0);
        DeclaredColumn column =
                DeclaredColumn.of(annotations, context.overrides().of(name));
        ColumnRules rules =
                new ColumnRulesReader(context.describe(name), column, id.getSingleJdbcMapping(), codec).ofId();
        Collation collation = Collations.ofId(
                context,
                name,
                annotations,
                column,
                id.getSingleJdbcMapping(),
                codec,
                !binding.persister().getGenerator().allowAssignedIdentifiers()
                        || boot.annotations(binding.model().kind().root().javaType())
                                .has(org.hibernate.annotations.Subselect.class));
        // A key is exact, so an id with a collation is compared through a copy.
        boolean inKeyOnly = kind.ids().form() != IdForm.TEXT && collation == Collation.BINARY;
        Attribute attribute = new Attribute(
                name,
                inKeyOnly ? new Link.ById() : new Link.ByProperty(annotations.propertyName(name)),
                new ValueModel.Basic(codec, null, null, rules, collation),
                null,
                traits(indexed || collation != Collation.BINARY));
        columns.add(attribute, id);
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
        return basic(context, attribute, annotations, indexed);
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

    private Attribute basic(
            AttributeContext context, AttributeMapping attribute, Annotations annotations, boolean indexed) {
        String name = attribute.getAttributeName();
        BasicCodec codec = codec(context, name, attribute);
        if (attribute instanceof SelectableMapping formula && formula.isFormula()) {
            Collation collation = Collations.of(
                    context, name, annotations, DeclaredColumn.NONE, attribute.getSingleJdbcMapping(), codec);
            return new Attribute(
                    name,
                    context.computed(name, List.of(formula)),
                    new ValueModel.Basic(codec, null, null, ColumnRules.NONE, collation),
                    null,
                    traits(false));
        }
        DeclaredColumn column = context.part() == AttributeContext.Part.DOCUMENT
                ? DeclaredColumn.NONE
                : DeclaredColumn.of(annotations, context.overrides().of(name));
        ColumnRulesReader reader =
                new ColumnRulesReader(context.describe(name), column, attribute.getSingleJdbcMapping(), codec);
        Class<?> declared = attribute.getPropertyAccess().getGetter().getReturnTypeClass();
        Object fallback = null;
        if (declared.isPrimitive()) {
            fallback = codec.toStored()
                    .apply(java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(declared, 1), 0));
        } else if (annotations.has(Version.class)) {
            // Without a version, Hibernate would take an entity from before the attribute for a new one.
            fallback = FIRST_VERSIONS.get(codec.storedType());
        }
        WhenMissing given = annotations.get(WhenMissing.class);
        boolean searchable =
                (codec.storedType() != List.class || annotations.has(Indexed.class)) && !annotations.has(Lob.class);
        Set<Trait> traits = traits(indexed && searchable);
        ColumnTraits.add(attribute, annotations, traits);
        if (annotations.has(ColumnTransformer.class, sql -> !sql.read().isBlank())) {
            traits.add(Trait.TRANSFORMS_READS);
        }
        if (annotations.has(ColumnTransformer.class, sql -> !AnnotationRules.writesAsItIs(sql.write()))) {
            traits.add(Trait.TRANSFORMS_WRITES);
        }
        if (traits.contains(Trait.TRANSFORMS_READS)
                && !column.definition().type().isEmpty()) {
            throw new BootException(
                    context.describe(name)
                            + " has a @ColumnTransformer and a column type of its own, but Kindred stores the attribute's type. Remove the type, or use an AttributeConverter.");
        }
        if (BasicCodecs.isOpaque(attribute.getSingleJdbcMapping())) {
            traits.add(Trait.OPAQUE);
        }
        boolean inId = context.part() == AttributeContext.Part.ID;
        Object stated = given != null
                ? whenMissing(context.describe(name), given.value(), declared, codec)
                : inId ? null : reader.whenMissing();
        Object whenMissing = stated == null ? fallback : stated;
        ColumnRules rules;
        if (inId) {
            rules = reader.ofId();
        } else if (context.inElement()) {
            rules = reader.inElement(traits.contains(Trait.INSERTABLE));
        } else {
            rules = annotations.has(Version.class) ? reader.ofVersion() : reader.ofAttribute();
        }
        Attribute read = new Attribute(
                name,
                new Link.ByProperty(annotations.propertyName(name)),
                new ValueModel.Basic(
                        codec,
                        fallback == null || boot.isOfSubclass(context.holder(), name) ? null : whenMissing,
                        whenMissing,
                        rules,
                        Collations.of(context, name, annotations, column, attribute.getSingleJdbcMapping(), codec)),
                null,
                traits);
        columns.add(read, attribute);
        constraints.applyOverrides(context, read, declared.isPrimitive());
        constraints.applyConstraints(
                context,
                read,
                column.definition().notNull() || (context.inElement() && column.notNull()),
                column.definition().unique() || (context.inElement() && column.unique()));
        return read;
    }

    private static @Nullable Object whenMissing(String where, String text, Class<?> type, BasicCodec codec) {
        List<?> constants = type.isEnum() ? List.of(type.getEnumConstants()) : List.of();
        List<String> names =
                constants.stream().map(constant -> ((Enum<?>) constant).name()).toList();
        try {
            Object value = DefaultText.parse(text, type.getName(), type.isEnum() ? names : null);
            return codec.toStored().apply(type.isEnum() ? constants.get(names.indexOf(text)) : value);
        } catch (IllegalArgumentException e) {
            throw new BootException(where + " " + e.getMessage(), e);
        }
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

    private BasicCodec codec(AttributeContext context, String name, ModelPart part) {
        try {
            return BasicCodecs.of(part.getSingleJdbcMapping(), factory);
        } catch (IllegalArgumentException e) {
            throw new BootException(
                    context.describe(name) + " cannot be stored: " + e.getMessage()
                            + ". Give it an AttributeConverter.",
                    e);
        }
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
        ValueModel.Embedded embedded =
                new ValueModel.Embedded(javaType, attributes, type.getAggregateMapping() != null);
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
        DeclaredColumn column = isKey
                ? DeclaredColumn.ofKeys(declared, overrides.of("key"))
                : DeclaredColumn.of(
                        declared,
                        overrides.of("value") != null
                                ? overrides.of("value")
                                : context.overrides().of(name));
        boolean inElements =
                part.getCollectionAttribute().getCollectionDescriptor().isOneToMany()
                        && declared.has(MapKeyColumn.class, MapKeyColumn::unique);
        if (column.definition().unique() || (isKey && column.unique() && !inElements)) {
            throw new BootException(
                    context.describe(name)
                            + " has a unique key, or 'unique' in its column's SQL. For whole elements use @Column(unique = true); else make them entities.");
        }
        BasicCodec codec = codec(context, name, part);
        boolean inEntry = isKey
                || Map.class.isAssignableFrom(
                        part.getCollectionAttribute().getJavaType().getJavaTypeClass());
        if (codec.storedType() == List.class && !inEntry) {
            throw new BootException(
                    context.describe(name) + " is a collection of arrays. Put each array in an embeddable.");
        }
        return new ValueModel.Basic(
                codec,
                null,
                null,
                new ColumnRulesReader(context.describe(name), column, part.getSingleJdbcMapping(), codec)
                        .inElement(true),
                Collations.of(context, name, declared, column, part.getSingleJdbcMapping(), codec));
    }
}
