package dev.kindred.internal.hibernate.boot;

import dev.kindred.internal.hibernate.adapter.Coordinators;
import dev.kindred.internal.hibernate.mapping.BootMapping;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.internal.hibernate.write.IdGenerator;
import dev.kindred.internal.ownership.Relation;
import java.util.Set;
import org.hibernate.annotations.OnDeleteAction;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.GeneratorCreator;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.RootClass;
import org.hibernate.mapping.SimpleValue;
import org.hibernate.mapping.Value;

/** Points Hibernate's boot model at Kindred's writers and id generators, before persisters are made from it. */
final class BootTweaks {
    private BootTweaks() {}

    static void apply(MetadataImplementor metadata, BootMapping mapping) {
        for (PersistentClass entity : metadata.getEntityBindings()) {
            if (entity instanceof RootClass root) {
                root.setStateManagementType(Coordinators.class);
                replaceGenerators(root.getIdentifier(), root);
            }
        }
        // A row id only spares a database the search by id, and the entities' tables have none.
        metadata.collectTableMappings().forEach(table -> table.setRowId(null));
        // The SQL engine need not know the type that a column's values are cast to.
        metadata.collectTableMappings()
                .forEach(table -> table.getColumns().stream()
                        .filter(BootMapping::writesAsItIs)
                        .forEach(column -> column.setCustomWrite(null)));
        for (BootMapping.BootRelation association : mapping.associations()) {
            Property property = association.property();
            Set<Relation.Mark> marks = association.relation().marks();
            if (marks.contains(Relation.Mark.OWNED) && !association.relation().removes()) {
                property.setCascade(property.getCascade() == null ? "delete" : property.getCascade() + ",delete");
            }
            // Hibernate then accepts that a managed child still points to its removed parent.
            if (marks.contains(Relation.Mark.PARENT) && property.getValue() instanceof SimpleValue value) {
                value.setOnDeleteAction(OnDeleteAction.CASCADE);
            }
        }
    }

    private static void replaceGenerators(Value id, RootClass root) {
        if (id instanceof Component composite) {
            composite.getProperties().forEach(part -> replaceGenerators(part.getValue(), root));
        } else if (id instanceof SimpleValue simple && simple.getCustomIdGeneratorCreator() != null) {
            GeneratorCreator standard = simple.getCustomIdGeneratorCreator();
            if (!standard.isAssigned()) {
                simple.setCustomIdGeneratorCreator(context -> IdGenerator.replacing(
                        standard.createGenerator(context),
                        context.getServiceRegistry().requireService(Unit.class),
                        root,
                        simple));
            }
        }
    }
}
