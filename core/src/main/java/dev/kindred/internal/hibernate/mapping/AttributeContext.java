package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Collation;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.ownership.Relation;
import java.util.List;
import java.util.stream.Collectors;
import org.hibernate.metamodel.mapping.SelectableMapping;

/**
 * Where an attribute is declared.
 *
 * @param holder the entity class or embeddable that has it
 * @param prefix the dotted way from the entity to the holder
 * @param indexed whether its attributes are indexed unless they say otherwise
 * @param collation that of its attributes' text, unless they say otherwise
 * @param inElement whether the holder lies in a collection
 * @param overrides those that reach the holder
 * @param part what the holder is, or lies in
 */
record AttributeContext(
        ClassModel entity,
        Class<?> holder,
        String prefix,
        boolean indexed,
        Collation collation,
        boolean inElement,
        ColumnOverrides overrides,
        Part part) {
    /** Which of a column's rules apply depends on this. */
    enum Part {
        COLUMNS,
        ID,
        /** An embeddable that is one JSON or XML value, so that its attributes have no columns. */
        DOCUMENT
    }

    AttributeContext within(
            String attribute,
            Class<?> embeddable,
            boolean indexedThere,
            Collation collationThere,
            boolean isElement,
            ColumnOverrides reaching) {
        return new AttributeContext(
                entity,
                embeddable,
                prefix + attribute + ".",
                indexedThere,
                collationThere,
                inElement || isElement,
                reaching,
                part);
    }

    AttributeContext in(Part other) {
        return new AttributeContext(entity, holder, prefix, indexed, collation, inElement, overrides, other);
    }

    Link computed(String attribute, List<SelectableMapping> formulas) {
        if (inElement || part != Part.COLUMNS) {
            throw new BootException(
                    describe(attribute)
                            + " has a formula inside a collection, an id or a document, which Kindred does not support. Compute it in a getter.");
        }
        return new Link.Computed(
                formulas.stream().map(SelectableMapping::getSelectionExpression).collect(Collectors.joining(", ")));
    }

    String describe(String attribute) {
        return entity + "." + prefix + attribute;
    }

    boolean isAmong(List<Relation> relations, String attribute) {
        return relations.stream()
                .anyMatch(relation -> relation.holder().equals(entity.name())
                        && relation.attribute().equals(prefix + attribute));
    }
}
