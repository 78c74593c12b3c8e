package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.HIBERNATE;
import static dev.kindred.internal.rules.Annotated.JPA;

import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hibernate does much inside its SQL, where Kindred would drop it silently. So only listed annotations are taken. */
public final class AnnotationRules {
    /** Those that work, and those that only tune SQL or its schema and so change no result. */
    private static final Set<String> SUPPORTED = Set.of("""
            Array AttributeAccessor Bag BatchSize Cache Cascade Collate Comment Comments ConverterRegistration
            ConverterRegistrations CreationTimestamp CurrentTimestamp DiscriminatorOptions DynamicInsert DynamicUpdate
            EmbeddableInstantiator EmbeddableInstantiatorRegistration EmbeddableInstantiatorRegistrations
            EmbeddedColumnNaming EmbeddedTable Fetch FractionalSeconds GenericGenerator GenericGenerators Immutable
            Imported Instantiator JavaType JavaTypeRegistration JavaTypeRegistrations JdbcType JdbcTypeCode LazyGroup
            ListIndexBase MapKeyJavaType MapKeyJdbcType MapKeyJdbcTypeCode MapKeyMutability Mutability NamedEntityGraph
            NamedEntityGraphs NamedQueries NamedQuery Nationalized NativeGenerator NaturalId NaturalIdCache
            NaturalIdClass NotFound OnDelete OptimisticLock PartitionKey QueryCacheLayout SecondaryRow SecondaryRows
            SortComparator SortNatural TargetEmbeddable TimeZoneStorage UpdateTimestamp UuidGenerator ColumnDefault
            Filter Filters FilterDef FilterDefs FilterJoinTable FilterJoinTables SoftDelete SQLJoinTableRestriction
            CollectionId CollectionIdJavaClass CollectionIdJavaType CollectionIdJdbcType CollectionIdJdbcTypeCode
            CollectionIdMutability ConcreteProxy OptimisticLocking NamedNativeQuery NamedNativeQueries
            SQLOrder SQLRestriction Check Checks Formula JoinFormula JoinColumnOrFormula
            JoinColumnsOrFormulas SQLDelete SQLDeletes Subselect Synchronize
                CompositeType CompositeTypeRegistration CompositeTypeRegistrations MapKeyCompositeType MapKeyType Type
                TypeRegistration TypeRegistrations FetchProfile FetchProfiles FetchProfileOverride FetchProfileOverrides
                TenantId JdbcTypeRegistration JdbcTypeRegistrations Generated
            Any AnyDiscriminator AnyDiscriminatorImplicitValues AnyDiscriminatorValue AnyDiscriminatorValues AnyKeyJavaClass
            AnyKeyJavaType AnyKeyJdbcType AnyKeyJdbcTypeCode ManyToAny RowId TimeZoneColumn ColumnTransformer
            """.strip().split("\\s+"));

    public static final String USE_HISTORY =
            "Mark the class @History instead, and read its revisions with EntityHistory.";

    private static final Map<String, String> WAYS_OUT = Map.ofEntries(
            Map.entry("GeneratedColumn", "Make it a @Formula, or set it in a callback."),
            Map.entry("Audited", USE_HISTORY),
            Map.entry("Temporal", USE_HISTORY));

    /** How PostgreSQL's driver is told that a text is JSON or an enum's constant. */
    private static final Pattern CAST =
            Pattern.compile("(?i)\\s*(\\?\\s*::\\s*[\\w.]+|cast\\s*\\(\\s*\\?\\s+as\\s+[\\w.]+\\s*\\))\\s*");

    private AnnotationRules() {}

    /** @param where the class or attribute that has the annotations */
    public static void check(String where, Annotated annotated, Consumer<String> refuse) {
        for (AnnotationUse use : annotated.uses()) {
            String name = use.type().substring(use.type().lastIndexOf('.') + 1);
            if (use.type().equals(HIBERNATE + name) && !SUPPORTED.contains(name)) {
                refuse.accept("%s has @%s, which Kindred does not support. %s"
                        .formatted(
                                where,
                                name,
                                WAYS_OUT.getOrDefault(
                                        name, "Remove it, or keep this entity in a plain Hibernate unit.")));
            }
            if (use.type().equals("org.hibernate.envers.Audited")) {
                refuse.accept(
                        where + " has @Audited of Hibernate Envers, which Kindred does not support. " + USE_HISTORY);
            }

            if (use.type().equals(HIBERNATE + "SecondaryRow") && !use.flag("owned")) {
                refuse.accept(
                        where
                                + " has @SecondaryRow(owned = false), whose table nothing would fill. Make the row owned, or an entity.");
            }
            TableRules.check(where, use, refuse);
        }
        annotated
                .text(HIBERNATE + "ColumnDefault", "value")
                .ifPresent(value -> TableRules.parse(where, "", "default " + value, refuse));
        if (annotated.has(JPA + "OneToMany")
                || annotated.has(JPA + "ManyToMany")
                || annotated.has(JPA + "ElementCollection")) {
            annotated.uses().forEach(use -> TableRules.checkOnCollection(where, use, refuse));
            Stream.of(
                            "SQLDelete",
                            "JoinFormula",
                            "JoinColumnOrFormula",
                            "JoinColumnsOrFormulas",
                            "Formula",
                            "Subselect")
                    .filter(name -> annotated.has(HIBERNATE + name))
                    .forEach(
                            name -> refuse.accept(
                                    where + " has @" + name
                                            + ", which Kindred does not support on a collection. Remove it, or make the elements entities with a @ManyToOne."));
        }
    }

    /** Whether the SQL with which a {@code @ColumnTransformer} writes leaves the value as it is. */
    public static boolean writesAsItIs(String write) {
        return write.isBlank() || CAST.matcher(write).matches();
    }

    /** The conditions of the check constraints that the annotations declare. */
    public static Stream<String> checks(Annotated annotated) {
        return annotated.uses().stream().flatMap(TableRules::checks);
    }
}
