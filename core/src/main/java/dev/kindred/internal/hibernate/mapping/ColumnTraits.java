package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.ColumnDefinition;
import jakarta.persistence.Column;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.OneToOne;
import java.util.List;
import java.util.Set;
import org.hibernate.metamodel.mapping.AttributeMapping;

/** Reads what an attribute's columns say of it: whether it is written, required or unique. */
record ColumnTraits(Mapping mapping, BootMapping boot, ColumnTable columns) {
    static void add(AttributeMapping attribute, Annotations annotations, Set<Trait> traits) {
        attribute.forEachSelectable((index, column) -> {
            if (column.isInsertable() && attribute.getAttributeMetadata().isInsertable()) {
                traits.add(Trait.INSERTABLE);
            }
            if (column.isUpdateable() && attribute.getAttributeMetadata().isUpdatable()) {
                traits.add(Trait.UPDATABLE);
            }
        });
        boolean notNull = annotations
                .all()
                .anyMatch(annotation -> (annotation instanceof Column column && !column.nullable())
                        || (annotation instanceof JoinColumn join && !join.nullable())
                        || (annotation instanceof jakarta.persistence.Basic basic && !basic.optional())
                        || (annotation instanceof jakarta.persistence.ManyToOne many && !many.optional())
                        || (annotation instanceof OneToOne one && !one.optional()));
        if (notNull && traits.contains(Trait.INSERTABLE)) {
            traits.add(Trait.REQUIRED);
        }
    }

    /** Only the boot model has a column as it stands after any override. */
    void applyOverrides(AttributeContext context, Attribute attribute, boolean primitive) {
        if (context.inElement() || !attribute.is(Trait.INSERTABLE)) {
            return;
        }
        List<org.hibernate.mapping.Column> mapped =
                boot.columns(mapping.of(context.entity()).persister(), context.prefix() + attribute.name());
        if (mapped.size() == 1 && mapped.get(0).isUnique()) {
            columns.markUnique(attribute);
        }
        if (mapped.stream().anyMatch(column -> !column.isNullable()) && !primitive) {
            attribute.traits().add(Trait.REQUIRED);
        } else if (!context.prefix().isEmpty()) {
            attribute.traits().remove(Trait.REQUIRED);
        }
    }

    /** Adds the constraints that Hibernate leaves to the DDL. */
    void applyConstraints(AttributeContext context, Attribute attribute, boolean notNull, boolean unique) {
        boolean neverMissing = attribute.is(Trait.INSERTABLE)
                || (attribute.value() instanceof ValueModel.Basic basic && basic.whenMissing() != null);
        if (notNull && neverMissing) {
            attribute.traits().add(Trait.REQUIRED);
        }
        if (unique && context.inElement()) {
            throw new BootException(
                    context.describe(attribute.name())
                            + " has a unique constraint, which is not on its collection's whole element. Make the elements entities.");
        }
        if (unique) {
            columns.markUnique(attribute);
        }
    }

    /** Of a to-one relation. */
    void applyJoinColumns(AttributeContext context, Attribute attribute, Annotations annotations) {
        List<ColumnDefinition> definitions = DeclaredColumn.ofJoins(annotations);
        for (ColumnDefinition sql : definitions) {
            if (sql.key() || sql.byDefault() != null || sql.onUpdate() != null) {
                throw new BootException(
                        context.describe(attribute.name())
                                + " is a relation whose column has an SQL default or is declared as a key. Remove the clause, and set the relation in Java.");
            }
            if (sql.unique() && definitions.size() > 1) {
                throw new BootException(context.describe(attribute.name())
                        + " has 'unique' in the SQL of one of its join columns. Declare a @UniqueConstraint instead.");
            }
            applyConstraints(context, attribute, sql.notNull(), sql.unique());
        }
    }
}
