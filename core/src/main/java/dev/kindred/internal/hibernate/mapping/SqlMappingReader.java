package dev.kindred.internal.hibernate.mapping;

import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.RemovedElements;
import dev.kindred.internal.rules.StoredNames;
import java.util.List;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.metamodel.mapping.SoftDeleteMapping;

/** Reads the SQL that Hibernate would add to the statements for a class or a collection. */
record SqlMappingReader(Mapping mapping, BootMapping boot, RowColumns columns, Fragments fragments) {
    void read(ClassBinding binding) {
        ClassModel type = binding.model();
        PersistentClass entity = boot.entity(binding.persister().getEntityName());
        RowConditions conditions = SoftDeletes.notDeleted(type.kind())
                .and(fragments.conditions(type.name(), entity.getWhere(), entity.getFilters(), () -> columns.of(type)));
        if (!conditions.isEmpty()) {
            mapping.sql().classes.put(type, conditions);
        }
    }

    /** Hibernate has put the restriction of the elements' class into the collection's own. Their filters do not apply. */
    void read(Mapping.CollectionBinding binding) {
        Collection collection = boot.collection(binding.persister().getRole());
        String where = binding.owner().model() + "." + binding.attribute();
        ClassModel target = binding.attribute().target();
        SoftDeleteMapping flag = binding.persister().getAttributeMapping().getSoftDeleteMapping();
        String property = Attribute.dottedProperty(binding.path());
        if (flag != null && property != null) {
            mapping.sql()
                    .removed
                    .put(
                            binding.attribute(),
                            new RemovedElements(
                                    StoredNames.hidden(property) + "$removed",
                                    binding.plural(),
                                    SoftDeletes.read(flag, fragments.factory())));
        }
        if (flag != null || (target != null && target.kind().softDeletion() != null)) {
            mapping.sql().withSoftDeletion.add(binding.attribute());
        }
        RowConditions table =
                fragments.conditions(where, collection.getWhere(), collection.getFilters(), () -> columns.of(binding));
        RowConditions targets = target == null
                ? RowConditions.NONE
                : SoftDeletes.notDeleted(target.kind())
                        .and(fragments.conditions(
                                where,
                                collection.getManyToManyWhere(),
                                collection.getManyToManyFilters(),
                                () -> columns.of(target)));
        String order = collection.getManyToManyOrdering() != null
                ? collection.getManyToManyOrdering()
                : collection.getOrderBy();
        CollectionSql sql = new CollectionSql(
                table,
                targets,
                order == null || order.isBlank() || !binding.plural().orderBy().isEmpty()
                        ? List.of()
                        : fragments.order(where, order, columns.ordering(binding)));
        if (!sql.isEmpty()) {
            mapping.sql().collections.put(binding.attribute(), sql);
        }
    }
}
