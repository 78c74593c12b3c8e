package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.HIBERNATE;
import static dev.kindred.internal.rules.Annotated.JPA;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Refuses the SQL in table and column annotations that Kindred would otherwise drop silently. */
final class TableRules {
    /** The members of an annotation that hold further tables or columns. */
    private static final Map<String, List<String>> NESTED = Map.ofEntries(
            Map.entry("AttributeOverride", List.of("column")),
            Map.entry("AssociationOverride", List.of("joinColumns", "joinTable")),
            Map.entry("CollectionTable", List.of("joinColumns")),
            Map.entry("JoinTable", List.of("joinColumns", "inverseJoinColumns")),
            Map.entry("SecondaryTable", List.of("pkJoinColumns")));

    private static final Set<String> WITH_CHECKS =
            Set.of("Table", "SecondaryTable", "JoinTable", "Column", "JoinColumn");
    private static final Set<String> CONTAINERS = Set.of(
            "AttributeOverrides",
            "AssociationOverrides",
            "JoinColumns",
            "MapKeyJoinColumns",
            "PrimaryKeyJoinColumns",
            "SecondaryTables");

    private TableRules() {}

    static void check(String where, AnnotationUse annotation, Consumer<String> refuse) {
        withNested(annotation).forEach(use -> definition(where, use, refuse));
        boolean overrides = name(annotation).startsWith("AssociationOverride");
        if ((overrides || name(annotation).equals("JoinTable")) && joinsWithConstraint(annotation, overrides)) {
            refuse.accept(constraintOnJoin(where));
        }
    }

    /** The conditions of the check constraints in an annotation, other than those in a column's SQL. */
    static Stream<String> checks(AnnotationUse annotation) {
        if (annotation.type().equals(HIBERNATE + "Checks")) {
            return annotation.nested("value").flatMap(TableRules::checks);
        }
        return annotation.type().equals(HIBERNATE + "Check")
                ? Stream.of(annotation.text("constraints"))
                : withNested(annotation)
                        .filter(use -> WITH_CHECKS.contains(name(use)))
                        .flatMap(use -> use.nested("check"))
                        .map(check -> check.text("constraint"));
    }

    /** A collection's join columns belong to no attribute that could take their constraints. */
    static void checkOnCollection(String where, AnnotationUse annotation, Consumer<String> refuse) {
        String name = name(annotation);
        if ((name.contains("JoinColumn") || name.equals("CollectionTable"))
                && joinsWithConstraint(annotation, name.startsWith("JoinColumn"))) {
            refuse.accept(constraintOnJoin(where));
        }
    }

    /** @param mayBeNull false for the columns of a collection's own table, where {@code not null} holds anyway */
    private static boolean joinsWithConstraint(AnnotationUse annotation, boolean mayBeNull) {
        return withNested(annotation)
                .flatMap(use -> definition("", use, refusal -> {}).stream())
                .anyMatch(sql -> sql.unique() || (mayBeNull && sql.notNull()));
    }

    private static String constraintOnJoin(String where) {
        return where
                + " has 'unique' or 'not null' in the SQL of a join column, which Kindred cannot apply there. Use unique = true or nullable = false.";
    }

    private static Optional<ColumnDefinition> definition(String where, AnnotationUse use, Consumer<String> refuse) {
        return name(use).endsWith("Column")
                ? parse(where, use.text("columnDefinition"), use.text("options"), refuse)
                : Optional.empty();
    }

    static Optional<ColumnDefinition> parse(String where, String definition, String clauses, Consumer<String> refuse) {
        try {
            return Optional.of(ColumnDefinition.parse(definition, clauses));
        } catch (IllegalArgumentException e) {
            refuse.accept(where + " " + e.getMessage());
            return Optional.empty();
        }
    }

    private static Stream<AnnotationUse> withNested(AnnotationUse use) {
        List<String> members =
                CONTAINERS.contains(name(use)) ? List.of("value") : NESTED.getOrDefault(name(use), List.of());
        return Stream.concat(
                Stream.of(use), members.stream().flatMap(use::nested).flatMap(TableRules::withNested));
    }

    /** Empty for an annotation that is not JPA's. */
    private static String name(AnnotationUse use) {
        return use.type().startsWith(JPA) ? use.type().substring(JPA.length()) : "";
    }
}
