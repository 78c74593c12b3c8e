package dev.kindred.hibernate.mapping;

import java.lang.annotation.Annotation;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.hibernate.annotations.ColumnDefault;

/** Hibernate does much inside its SQL, where Kindred would drop it silently. So only listed annotations are taken. */
final class SupportedAnnotations {
    private static final String PACKAGE = "org.hibernate.annotations";

    /** Those that work, and those that only tune SQL or its schema and so change no result. */
    private static final Set<String> SUPPORTED = Set.of("""
            Array AttributeAccessor Bag BatchSize Cache Cascade Comment Comments ConverterRegistration
            ConverterRegistrations CreationTimestamp CurrentTimestamp DiscriminatorOptions DynamicInsert DynamicUpdate
            EmbeddableInstantiator EmbeddableInstantiatorRegistration EmbeddableInstantiatorRegistrations
            EmbeddedColumnNaming EmbeddedTable Fetch FractionalSeconds GenericGenerator GenericGenerators Immutable
            Imported Instantiator JavaType JavaTypeRegistration JavaTypeRegistrations JdbcType JdbcTypeCode LazyGroup
            ListIndexBase MapKeyJavaType MapKeyJdbcType MapKeyJdbcTypeCode MapKeyMutability Mutability NamedEntityGraph
            NamedEntityGraphs NamedQueries NamedQuery Nationalized NativeGenerator NaturalId NaturalIdCache
            NaturalIdClass NotFound OnDelete OptimisticLock PartitionKey QueryCacheLayout SecondaryRow SecondaryRows
            SortComparator SortNatural TargetEmbeddable UpdateTimestamp UuidGenerator ColumnDefault
            """.strip().split("\\s+"));

    private static final Map<String, String> WAYS_OUT = Map.ofEntries(
            Map.entry(
                    "Formula", "Compute the value in a getter, or store it in a @PrePersist and @PreUpdate callback."),
            Map.entry("Generated", "Set the value in a @PrePersist callback."),
            Map.entry("SQLRestriction", "Put the condition in your queries."),
            Map.entry("Filter", "Put the condition in your queries."),
            Map.entry("SoftDelete", "Map the flag as an attribute, and put the condition in your queries."),
            Map.entry("SQLOrder", "Use @OrderBy."),
            Map.entry("ColumnTransformer", "Use an AttributeConverter."),
            Map.entry("Type", "Use an AttributeConverter or an embeddable."),
            Map.entry("Check", "Use Bean Validation."),
            Map.entry("Any", "Store a Key, which names its kind."),
            Map.entry("OptimisticLocking", "Remove it: Kindred loses no update, with or without a version."));

    private SupportedAnnotations() {}

    static void check(Annotations annotations, String where) {
        for (Annotation annotation : annotations.all().toList()) {
            Class<?> type = annotation.annotationType();
            if (type.getPackageName().equals(PACKAGE) && !SUPPORTED.contains(type.getSimpleName())) {
                throw refusal(where, type.getSimpleName());
            }
            if ((annotation instanceof jakarta.persistence.Table table && table.check().length > 0)
                    || (annotation instanceof jakarta.persistence.Column column && column.check().length > 0)) {
                throw new BootException(where + " has a @CheckConstraint, which is SQL. Use Bean Validation.");
            }
        }
        jakarta.persistence.Column column = annotations.get(jakarta.persistence.Column.class);
        if (column != null
                && !column.insertable()
                && (annotations.has(ColumnDefault.class)
                        || column.columnDefinition().toLowerCase(Locale.ROOT).contains("default"))) {
            throw new BootException(where + " takes its value from an SQL default. Initialize the field instead.");
        }
    }

    private static BootException refusal(String where, String name) {
        return new BootException("%s has @%s, which Kindred does not support. %s"
                .formatted(
                        where,
                        name,
                        WAYS_OUT.getOrDefault(name, "Remove it, or keep this entity in a plain Hibernate unit.")));
    }
}
