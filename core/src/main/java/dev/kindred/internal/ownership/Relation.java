package dev.kindred.internal.ownership;

import java.util.Set;

/**
 * An attribute that leads to an entity.
 *
 * @param holder the entity class that has the attribute
 * @param attribute its name, dotted if it lies in an embeddable
 * @param holderKind the kind of the holder's hierarchy
 * @param target the entity class that it leads to
 * @param mappedBy the target's attribute that this one mirrors, or the empty string
 * @param removes whether it cascades REMOVE or removes orphans
 */
public record Relation(
        String holder,
        String attribute,
        String holderKind,
        String target,
        String targetKind,
        Cardinality cardinality,
        String mappedBy,
        boolean removes,
        Set<Mark> marks) {
    /** The JPA annotation on the attribute. */
    public enum Cardinality {
        ONE_TO_ONE,
        ONE_TO_MANY,
        MANY_TO_ONE,
        MANY_TO_MANY
    }

    /** Kindred's annotations on the attribute. */
    public enum Mark {
        OWNED,
        UNOWNED,
        PARENT
    }

    boolean has(Mark mark) {
        return marks.contains(mark);
    }

    /** Whether the two are the sides of one two-way relation. */
    boolean isOtherSideOf(Relation other) {
        return !equals(other)
                && holderKind.equals(other.targetKind)
                && targetKind.equals(other.holderKind)
                && (mappedBy.equals(other.attribute) || other.mappedBy.equals(attribute));
    }

    @Override
    public String toString() {
        return holder + "." + attribute;
    }
}
