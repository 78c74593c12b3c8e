package dev.kindred.internal.rules;

import static dev.kindred.internal.rules.Annotated.HIBERNATE;
import static dev.kindred.internal.rules.Annotated.JPA;
import static dev.kindred.internal.rules.Annotated.KINDRED;

import dev.kindred.internal.ownership.Relation;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the annotations on a relation tell {@link dev.kindred.internal.ownership.Ownership}. */
public final class RelationRules {
    private static final Map<Relation.Mark, String> MARKS =
            Map.of(Relation.Mark.OWNED, "Owned", Relation.Mark.UNOWNED, "Unowned", Relation.Mark.PARENT, "Parent");

    private RelationRules() {}

    /** The marks that are written out. */
    public static Set<Relation.Mark> marks(Annotated annotated) {
        return MARKS.entrySet().stream()
                .filter(mark -> annotated.has(KINDRED + mark.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** @param removes whether it cascades REMOVE or removes orphans */
    public static Relation describe(
            MappedAttribute attribute, String holderKind, String target, String targetKind, boolean removes) {
        Annotated annotated = attribute.annotated();
        boolean toOne = attribute.form() == MappedAttribute.AttributeForm.TO_ONE;
        Set<Relation.Mark> marks = marks(annotated);
        Relation.Cardinality cardinality = toOne
                ? annotated.has(JPA + "OneToOne") ? Relation.Cardinality.ONE_TO_ONE : Relation.Cardinality.MANY_TO_ONE
                : annotated.has(JPA + "ManyToMany")
                        ? Relation.Cardinality.MANY_TO_MANY
                        : Relation.Cardinality.ONE_TO_MANY;
        return new Relation(
                attribute.entity(),
                attribute.path(),
                holderKind,
                target,
                targetKind,
                cardinality,
                mappedBy(annotated),
                removes,
                marks.isEmpty() && toOne && outlivesItsTarget(annotated) ? Set.of(Relation.Mark.UNOWNED) : marks);
    }

    /** A reference that may dangle, or be cleared, does not die with its target as a child's key would. */
    private static boolean outlivesItsTarget(Annotated annotated) {
        return hasNoConstraint(annotated)
                || (annotated.has(JPA + "PrimaryKeyJoinColumn")
                        && annotated.has(JPA + "OneToOne", one -> one.flag("optional")))
                || annotated.has(HIBERNATE + "NotFound")
                || annotated.has(
                        HIBERNATE + "OnDelete",
                        onDelete -> onDelete.text("action").equals("SET_NULL"));
    }

    /** The other side's attribute if this is the inverse side of a relation, and else the empty string. */
    public static String mappedBy(Annotated annotated) {
        return Stream.of("OneToMany", "ManyToMany", "OneToOne")
                .flatMap(relation -> annotated.text(JPA + relation, "mappedBy").stream())
                .findFirst()
                .orElse("");
    }

    /** Whether the mapping opts out of a foreign key. */
    public static boolean hasNoConstraint(Annotated annotated) {
        Optional<AnnotationUse> table = annotated.find(JPA + "JoinTable");
        Stream<AnnotationUse> holders = Stream.of(
                        annotated.each(JPA + "JoinColumn"),
                        annotated.find(JPA + "JoinColumns").stream(),
                        table.stream().flatMap(use -> use.nested("inverseJoinColumns")))
                .flatMap(Function.identity());
        return Stream.concat(
                        holders.flatMap(use -> use.nested("foreignKey")),
                        table.stream().flatMap(use -> use.nested("inverseForeignKey")))
                .anyMatch(key -> key.text("value").equals("NO_CONSTRAINT"));
    }
}
