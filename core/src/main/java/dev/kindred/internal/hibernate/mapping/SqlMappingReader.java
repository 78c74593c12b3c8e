package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.internal.fragment.CollectionSql;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.Operand;
import dev.kindred.internal.fragment.RowCheck;
import dev.kindred.internal.fragment.RowConditions;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.RemovedElements;
import dev.kindred.internal.model.ValueModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.hibernate.mapping.CheckConstraint;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SoftDeleteMapping;

/** Reads the SQL that Hibernate would add to the statements for a class or a collection. */
record SqlMappingReader(Mapping mapping, BootMapping boot, RowColumns columns, Fragments fragments) {
    private static final Pattern WINDOW = Pattern.compile("(?i)\\bover\\s*\\(");

    void read(ClassBinding binding) {
        ClassModel type = binding.model();
        PersistentClass entity = boot.entity(binding.persister().getEntityName());
        RowConditions conditions = SoftDeletes.notDeleted(type.kind())
                .and(fragments.conditions(type.name(), entity.getWhere(), entity.getFilters(), () -> columns.of(type)));
        if (!conditions.isEmpty()) {
            mapping.sql().classes.put(type, conditions);
        }
        if (entity.getCustomSQLDelete() != null) {
            mapping.sql().withOwnDelete.add(type.kind());
        }
        columns.computed(type).forEach(path -> readFormula(binding, path));
        type.attributes().forEach(attribute -> readTransformer(binding, attribute));
        addChecks(type, new DeclaredChecks(boot).of(entity), type.name(), List.of(), () -> columns.of(type));
    }

    /** A subclass shares the attributes that it inherits. */
    private void readFormula(ClassBinding binding, List<Attribute> path) {
        String name = Attribute.dottedName(path);
        Attribute attribute = Attribute.last(path);
        if (WINDOW.matcher(((Link.Computed) attribute.link()).sql()).find()) {
            mapping.sql().withWindows.add(binding.model().kind());
        }
        ModelPart part = binding.persister().findByPath(name);
        mapping.sql()
                .formulas
                .computeIfAbsent(
                        attribute,
                        unused -> fragments.formula(
                                binding.model() + "." + name,
                                attribute,
                                ValueColumns.selectables(
                                        part instanceof EntityAssociationMapping relation
                                                ? relation.getForeignKeyDescriptor()
                                                        .getKeyPart()
                                                : part),
                                columns.of(binding.model())));
    }

    private void readTransformer(ClassBinding binding, Attribute attribute) {
        boolean reads = attribute.is(Attribute.Trait.TRANSFORMS_READS);
        boolean writes = attribute.is(Attribute.Trait.TRANSFORMS_WRITES);
        if (!reads && !writes) {
            return;
        }
        ClassModel type = binding.model();
        String where = type + "." + attribute;
        org.hibernate.mapping.Column sql =
                boot.columns(binding.persister(), attribute.name()).get(0);
        ColumnValue column = new ColumnValue(
                ValueColumns.selectables(binding.persister().findByPath(attribute.name()))
                        .get(0),
                new ColumnSource.Constant(null),
                ((ValueModel.Basic) attribute.value()).codec());
        if (reads) {
            mapping.sql()
                    .formulas
                    .computeIfAbsent(
                            attribute,
                            unused -> fragments.reading(where, sql.getCustomRead(), column, columns.of(type)));
        }
        if (writes) {
            mapping.sql()
                    .writes
                    .computeIfAbsent(attribute, unused -> fragments.writing(where, sql.getCustomWrite(), column));
        }
    }

    private void addChecks(
            ClassModel type,
            List<CheckConstraint> checks,
            String where,
            List<Attribute> collection,
            Supplier<Map<String, Operand>> row) {
        for (CheckConstraint check : checks) {
            mapping.sql()
                    .checks
                    .computeIfAbsent(type, unused -> new ArrayList<>())
                    .add(new RowCheck(
                            check.getName() == null || check.getName().isEmpty() ? null : check.getName(),
                            check.getConstraint(),
                            fragments
                                    .check(where, check.getConstraint(), row.get())
                                    .at(FragmentRow.ALONE),
                            collection));
        }
    }

    /** Hibernate has put the restriction of the elements' class into the collection's own. Their filters do not apply. */
    void read(Mapping.CollectionBinding binding) {
        Collection collection = boot.collection(binding.persister().getRole());
        String where = binding.owner().model() + "." + binding.attribute();
        ClassModel target = binding.attribute().target();
        SoftDeleteMapping flag = binding.persister().getAttributeMapping().getSoftDeleteMapping();
        RemovedElements removed = SoftDeletes.removed(binding);
        if (removed != null) {
            mapping.sql().removed.put(binding.attribute(), removed);
        }
        if (flag != null || (target != null && target.kind().softDeletion() != null)) {
            mapping.sql().withSoftDeletion.add(binding.attribute());
        }
        if (!collection.isOneToMany() && !collection.isInverse()) {
            List<CheckConstraint> checks = new DeclaredChecks(boot).of(collection.getCollectionTable());
            if (binding.attribute().isKeptByTargets() && !checks.isEmpty()) {
                throw new BootException(
                        where
                                + " owns its elements, and has a check constraint on its join table. Put the constraint on their class.");
            }
            binding.owner()
                    .model()
                    .withSubclasses()
                    .forEach(type -> addChecks(type, checks, where, binding.path(), () -> columns.of(binding)));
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
