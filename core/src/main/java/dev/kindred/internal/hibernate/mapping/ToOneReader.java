package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.hibernate.compat.Internals;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.Attribute.Trait;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.ownership.Ownership;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import jakarta.persistence.PrimaryKeyJoinColumn;
import jakarta.persistence.PrimaryKeyJoinColumns;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.hibernate.annotations.NotFound;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.hibernate.engine.FetchTiming;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ManagedMappingType;
import org.hibernate.metamodel.mapping.SelectableMapping;

/** Reads the attributes that lead to one entity. */
record ToOneReader(Mapping mapping, BootMapping boot, ColumnTable columns) {
    Attribute read(
            AttributeContext context, EntityAssociationMapping association, Annotations annotations, boolean indexed) {
        String name = association.getPartName();
        ValueModel.Reference value = reference(association.getAssociatedEntityMappingType(), annotations);
        Ownership.OwnedKind asChild =
                boot.ownership().of(context.entity().kind().name());
        Ownership.OwnedKind asOwner = boot.ownership().of(value.target().kind().name());
        boolean owns = asOwner != null && context.isAmong(asOwner.down(), name);
        String mappedBy = annotations.mappedBy();
        Set<Trait> traits = AttributeReader.traits(indexed);
        // Hibernate cannot make a proxy without the target's id, so programs count on having the target itself.
        if (association.asAttributeMapping().getMappedFetchOptions().getTiming() == FetchTiming.IMMEDIATE
                || !association.isReferenceToPrimaryKey()) {
            traits.add(Trait.EAGER);
        }
        List<SelectableMapping> key =
                ValueColumns.selectables(association.getForeignKeyDescriptor().getKeyPart());
        if (key.stream().anyMatch(SelectableMapping::isFormula)) {
            if (!mappedBy.isEmpty()
                    || !association.isReferenceToPrimaryKey()
                    || key.stream()
                            .anyMatch(part -> !part.isFormula() && (part.isInsertable() || part.isUpdateable()))) {
                throw byFormula(context.describe(name));
            }
            if (annotations.ignoresMissingTarget()) {
                traits.add(Trait.IGNORES_MISSING_TARGET);
            }
            return new Attribute(
                    name, context.computed(name, key), new ValueModel.Reference(value.target(), true), null, traits);
        }
        Link link = mappedBy.isEmpty()
                ? new Link.ByProperty(propertyName(association))
                : owns ? new Link.Children() : referrers(association.getAssociatedEntityMappingType(), mappedBy);
        if (asChild != null && context.isAmong(asChild.up(), name)) {
            link = new Link.Parent();
        }
        if (!mappedBy.isEmpty()) {
            return new Attribute(name, link, value, null, traits);
        }
        boolean sharesIdIfAny = annotations.has(OneToOne.class, OneToOne::optional)
                && (annotations.has(PrimaryKeyJoinColumn.class)
                        || annotations.has(PrimaryKeyJoinColumns.class)
                        || (Internals.joinsByIds(association) && !annotations.has(Id.class)))
                && !annotations.has(MapsId.class);
        boolean hasOwnColumns = Internals.hasJoinTable(association)
                || (association.getSideNature() == ForeignKeyDescriptor.Nature.KEY && !sharesIdIfAny);
        if (Internals.hasJoinTable(association)) {
            traits.addAll(Set.of(Trait.INSERTABLE, Trait.UPDATABLE));
        } else if (hasOwnColumns) {
            ColumnTraits.add(association.asAttributeMapping(), annotations, traits);
        } else {
            // It shares the entity's id, and whether there is a target shows only by looking.
            value = new ValueModel.Reference(value.target(), true);
        }
        if (!hasOwnColumns || annotations.ignoresMissingTarget()) {
            traits.addAll(Set.of(Trait.IGNORES_MISSING_TARGET, Trait.EAGER));
        }
        if (owns) {
            traits.add(Trait.PLACES_TARGETS);
        }
        addOnDelete(annotations, traits);
        if (annotations.has(JoinTable.class) && traits.remove(Trait.DELETED_WITH_TARGET)) {
            // A database deletes the row of the join table, and not the entity.
            traits.add(Trait.CLEARED_WITH_TARGET);
        }
        Attribute read = new Attribute(name, link, value, null, traits);
        if (!Internals.hasJoinTable(association)) {
            columns.add(
                    read,
                    hasOwnColumns
                            ? association
                            : mapping.of(context.entity()).persister().getIdentifierMapping());
        }
        boolean partOfId = annotations.has(MapsId.class) || annotations.has(Id.class);
        // In a join table the column is never null: an absent reference has no row there.
        if (hasOwnColumns && !annotations.has(JoinTable.class) && !partOfId) {
            new ColumnTraits(mapping, boot, columns).applyOverrides(context, read, false);
        }
        if (!association.isReferenceToPrimaryKey()) {
            columns.markNotById(read, association.getForeignKeyDescriptor().getTargetPart());
            if (!value.mayDangle()) {
                columns.addReferenced(
                        value.target(), association.getForeignKeyDescriptor().getTargetPart());
            }
        }
        boolean unique = annotations.has(OneToOne.class) || annotations.has(JoinColumn.class, JoinColumn::unique);
        if (unique && traits.contains(Trait.INSERTABLE) && !partOfId) {
            columns.markUnique(read);
        }
        return read;
    }

    static BootException byFormula(String where) {
        return new BootException(
                where
                        + " is joined by a formula. Kindred follows one only from the side that has it, to its target's id, and beside no column that it writes. Use a query.");
    }

    /** A relation gives way to a basic attribute whose column has its name. */
    private String propertyName(EntityAssociationMapping association) {
        String name = association.getPartName();
        ManagedMappingType holder = association.asAttributeMapping().getDeclaringType();
        Class<?> holderClass = holder.getMappedJavaType().getJavaTypeClass();
        boolean taken = IntStream.range(0, holder.getNumberOfAttributeMappings())
                .mapToObj(holder::getAttributeMapping)
                .filter(BasicValuedModelPart.class::isInstance)
                .map(AttributeMapping::getAttributeName)
                .anyMatch(other ->
                        boot.annotations(holderClass, other).propertyName(other).equals(name));
        return taken ? name + "$" : name;
    }

    /** The link of a relation that the target's to-one attribute maps. */
    Link referrers(EntityMappingType target, String mappedBy) {
        String above = mappedBy.substring(0, mappedBy.lastIndexOf('.') + 1);
        return new Link.Referrers(
                target.findByPath(mappedBy) instanceof EntityAssociationMapping other
                        ? above + propertyName(other)
                        : mappedBy);
    }

    ValueModel.Reference reference(EntityMappingType target, Annotations annotations) {
        return new ValueModel.Reference(
                mapping.of(target.getEntityName()).model(),
                annotations.has(NotFound.class)
                        || annotations.hasNoConstraint()
                        || mapping.of(target.getEntityName()).model().kind().isSubselect());
    }

    static void addOnDelete(Annotations annotations, Set<Trait> traits) {
        OnDelete onDelete = annotations.get(OnDelete.class);
        if (onDelete != null && onDelete.action() == OnDeleteAction.CASCADE) {
            traits.add(Trait.DELETED_WITH_TARGET);
        } else if (onDelete != null
                && (onDelete.action() == OnDeleteAction.SET_NULL || onDelete.action() == OnDeleteAction.SET_DEFAULT)) {
            traits.add(Trait.CLEARED_WITH_TARGET);
        }
    }
}
