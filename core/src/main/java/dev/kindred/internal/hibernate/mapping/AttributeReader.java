package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.Expando;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Unindexed;
import dev.kindred.annotations.WhenMissing;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.IdScheme;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.DefaultText;
import jakarta.persistence.Lob;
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
import org.hibernate.engine.spi.CascadeStyle;
import org.hibernate.engine.spi.CascadingActions;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.CompositeIdentifierMapping;
import org.hibernate.metamodel.mapping.EmbeddableMappingType;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.metamodel.mapping.internal.EntityCollectionPart;
import org.hibernate.metamodel.mapping.internal.ToOneAttributeMapping;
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
    private final ToOneReader toOnes;
    private final CollectionReader collections;

    AttributeReader(Mapping mapping, BootMapping boot, SessionFactoryImplementor factory, ColumnTable columns) {
        this.mapping = mapping;
        this.boot = boot;
        this.factory = factory;
        this.columns = columns;
        this.toOnes = new ToOneReader(mapping, boot, columns);
        this.collections = new CollectionReader(this, toOnes, boot, columns);
    }

    CollectionReader collections() {
        return collections;
    }

    private Site siteOf(ClassModel entity) {
        return new Site(entity, entity.javaType(), "", !isUnindexed(entity.javaType()), false);
    }

    private static boolean isUnindexed(@Nullable Class<?> type) {
        return type != null && (type.isAnnotationPresent(Unindexed.class) || isUnindexed(type.getSuperclass()));
    }

    List<Attribute> idAttributes(ClassBinding binding) {
        EntityIdentifierMapping id = binding.persister().getIdentifierMapping();
        Site site = siteOf(binding.model());
        if (id instanceof NonAggregatedIdentifierMapping parts) {
            List<Attribute> attributes = new ArrayList<>();
            parts.getVirtualIdEmbeddable().forEachAttributeMapping(part -> attributes.add(attribute(site, part)));
            return attributes;
        }
        String name = id.getAttributeName();
        Annotations annotations = boot.annotations(site.holder(), name);
        boolean indexed = isIndexed(site, annotations);
        if (id instanceof CompositeIdentifierMapping composite) {
            return List.of(embedded(site, name, composite.getMappedIdEmbeddableTypeDescriptor(), indexed));
        }
        KindModel kind = binding.model().kind();
        boolean inKeyOnly = kind.ids().form() != IdScheme.Form.TEXT;
        Attribute attribute = new Attribute(
                name,
                inKeyOnly ? new Link.Id() : new Link.Property(annotations.propertyName(name)),
                new ValueModel.Basic(kind.ids().parts().get(0), null),
                null,
                traits(indexed));
        columns.add(attribute, id);
        columns.addFormerNames(attribute, annotations.formerNames());
        return List.of(attribute);
    }

    Attribute attribute(ClassModel entity, AttributeMapping attribute) {
        return attribute(siteOf(entity), attribute);
    }

    private Attribute attribute(Site site, AttributeMapping attribute) {
        Annotations annotations = boot.annotations(site.holder(), attribute.getAttributeName());
        Attribute read = attribute(site, attribute, annotations);
        columns.addFormerNames(read, annotations.formerNames());
        return read;
    }

    private Attribute attribute(Site site, AttributeMapping attribute, Annotations annotations) {
        String name = attribute.getAttributeName();
        boolean indexed = isIndexed(site, annotations);
        if (annotations.has(Expando.class)) {
            return expando(attribute, indexed);
        }
        if (attribute instanceof PluralAttributeMapping plural) {
            return withCascades(collections.read(site, plural, annotations, indexed), attribute);
        }
        if (attribute instanceof ToOneAttributeMapping association) {
            return withCascades(toOnes.read(site, association, annotations, indexed), attribute);
        }
        if (attribute instanceof EmbeddableValuedModelPart embedded) {
            return embedded(site, name, embedded.getEmbeddableTypeDescriptor(), indexed);
        }
        BasicCodec codec = codec(site, name, attribute);
        Class<?> declared = attribute.getPropertyAccess().getGetter().getReturnTypeClass();
        Object fallback = null;
        if (declared.isPrimitive()) {
            fallback = codec.toStored()
                    .apply(java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(declared, 1), 0));
        } else if (annotations.has(jakarta.persistence.Version.class)) {
            // Without a version, Hibernate would take an entity from before the attribute for a new one.
            fallback = FIRST_VERSIONS.get(codec.storedType());
        }
        WhenMissing given = annotations.get(WhenMissing.class);
        Object whenMissing =
                given == null ? fallback : whenMissing(site.describe(name), given.value(), declared, codec);
        boolean searchable = codec.storedType() != List.class && !annotations.has(Lob.class);
        Set<Trait> traits = traits(indexed && searchable);
        ColumnTraits.add(attribute, annotations, traits);
        Attribute read = new Attribute(
                name,
                new Link.Property(annotations.propertyName(name)),
                new ValueModel.Basic(codec, fallback == null ? null : whenMissing, whenMissing),
                null,
                traits);
        columns.add(read, attribute);
        new ColumnTraits(mapping, boot, columns).applyOverrides(site, read, declared.isPrimitive());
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
        if (read.target() != null && cascade != null && cascade.doCascade(CascadingActions.REFRESH)) {
            read.traits().add(Trait.CASCADES_REFRESH);
        }
        return read;
    }

    private static boolean isIndexed(Site site, Annotations annotations) {
        return annotations.has(Indexed.class) || (site.indexed() && !annotations.has(Unindexed.class));
    }

    static Set<Trait> traits(boolean indexed) {
        return indexed ? EnumSet.of(Trait.INDEXED) : EnumSet.noneOf(Trait.class);
    }

    private BasicCodec codec(Site site, String name, ModelPart part) {
        try {
            return BasicCodecs.of(part.getSingleJdbcMapping(), factory);
        } catch (IllegalArgumentException e) {
            throw new BootException(
                    site.describe(name) + " cannot be stored: " + e.getMessage() + ". Give it an AttributeConverter.",
                    e);
        }
    }

    /** The embedded entity itself is always marked as indexed, so that each of its attributes decides for itself. */
    private Attribute embedded(Site site, String name, EmbeddableMappingType type, boolean indexed) {
        return new Attribute(
                name,
                new Link.Property(name),
                embeddable(site, name, type, indexed, false),
                null,
                EnumSet.of(Trait.INDEXED, Trait.INSERTABLE, Trait.UPDATABLE));
    }

    private ValueModel.Embedded embeddable(
            Site site, String name, EmbeddableMappingType type, boolean indexed, boolean isElement) {
        Class<?> javaType = type.getMappedJavaType().getJavaTypeClass();
        Site inside = site.within(name, javaType, indexed && !isUnindexed(javaType), isElement);
        List<Attribute> attributes = new ArrayList<>();
        type.forEachAttributeMapping(attribute -> attributes.add(attribute(inside, attribute)));
        ValueModel.Embedded embedded = new ValueModel.Embedded(javaType, attributes);
        mapping.embeddables.put(embedded, type);
        return embedded;
    }

    /** What each element or key of a collection is. */
    ValueModel element(Site site, String name, CollectionPart part, Annotations annotations, boolean indexed) {
        if (part instanceof EntityCollectionPart entity) {
            return toOnes.reference(entity.getEntityMappingType(), annotations);
        }
        return part instanceof EmbeddableValuedModelPart embedded
                ? embeddable(site, name, embedded.getEmbeddableTypeDescriptor(), indexed, true)
                : new ValueModel.Basic(codec(site, name, part), null);
    }
}
