package dev.kindred.internal.hibernate.mapping;

import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.WhenMissing;
import dev.kindred.datastore.Collation;
import dev.kindred.datastore.internal.table.IdForm;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.DefaultText;
import dev.kindred.internal.rules.AnnotationRules;
import jakarta.persistence.Lob;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.Version;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.CollectionPart;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.jspecify.annotations.Nullable;

/** Reads basic values: attributes, simple ids, and the elements and keys of collections. */
record BasicReader(BootMapping boot, SessionFactoryImplementor factory, ColumnTable columns, ColumnTraits constraints) {
    private static final Map<Class<?>, Object> FIRST_VERSIONS = Map.of(
            Long.class, 0L,
            Instant.class, Instant.EPOCH,
            LocalDateTime.class, LocalDate.EPOCH.atStartOfDay(),
            OffsetDateTime.class, Instant.EPOCH.atOffset(ZoneOffset.UTC),
            ZonedDateTime.class, Instant.EPOCH.atZone(ZoneOffset.UTC));

    Attribute id(AttributeContext context, ClassBinding binding, Annotations annotations, boolean indexed) {
        EntityIdentifierMapping id = binding.persister().getIdentifierMapping();
        String name = id.getAttributeName();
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
                AttributeReader.traits(indexed || collation != Collation.BINARY));
        columns.add(attribute, id);
        return attribute;
    }

    ValueModel element(
            AttributeContext context,
            String name,
            CollectionPart part,
            Annotations declared,
            ColumnOverrides overrides) {
        boolean isKey = part.getNature() == CollectionPart.Nature.INDEX;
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

    Attribute read(AttributeContext context, AttributeMapping attribute, Annotations annotations, boolean indexed) {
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
                    AttributeReader.traits(false));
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
        Set<Trait> traits = AttributeReader.traits(indexed && searchable);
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
}
