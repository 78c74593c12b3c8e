package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableRow;
import dev.kindred.internal.fragment.Fragment;
import dev.kindred.internal.fragment.Operand;
import dev.kindred.internal.fragment.SubselectRows;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.MappingExpr;
import dev.kindred.internal.work.UnitOfWork;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a fragment of SQL may name, which are those of the unit's tables. One that is just an attribute or an id
 * becomes the expression that JPQL has for it, so that indexes serve it. Any other is read as the tables read it.
 */
record RowColumns(Mapping mapping, ColumnTable columns) {
    /** Those of a hierarchy's tables. A column is null for an entity that has no row in a table with it. */
    Map<String, Operand> of(ClassModel type) {
        List<TableModel> tables = mapping.tables.stream()
                .map(MappedTable::model)
                .filter(table ->
                        table.type().kind().equals(type.kind()) && table.role() != TableModel.TableRole.COLLECTION)
                .sorted(Comparator.comparing((TableModel table) -> !type.isA(table.type()))
                        .thenComparing(TableModel::role))
                .toList();
        SubselectRows subselect = mapping.sql().subselects.get(type.kind().name());
        List<EntityTable> shown =
                subselect == null ? tables.stream().map(TableModel::table).toList() : List.of(subselect.table());
        Map<String, Operand> found = new HashMap<>();
        tables.forEach(table -> addPlain(found, table, type));
        for (EntityTable table : shown) {
            table.columns()
                    .forEach(column -> found.putIfAbsent(
                            key(column.name()), new Operand(inAny(shown, column.name()), column.type())));
        }
        return found;
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private void addPlain(Map<String, Operand> found, TableModel table, ClassModel type) {
        KindModel kind = type.kind();
        if (table.role() == TableModel.TableRole.BASE) {
            addPlain(found, table, table.holder(), row -> new Access.ReferenceAccess(row.entity(), kind));
        }
        List<List<Attribute>> own = columns.leaves(type);
        table.values().values().stream()
                .flatMap(List::stream)
                .filter(group -> own.contains(group.path()))
                .forEach(group -> addPlain(
                        found,
                        table,
                        group,
                        row -> Attribute.last(group.path()).link() instanceof Link.Parent
                                        && group.value() instanceof ValueModel.Reference owner
                                ? new Access.OwnerAccess(
                                        row.entity(), owner.target().kind())
                                : new Access.PropertyAccess(row.entity(), kind, group.path())));
    }

    private static void addPlain(Map<String, Operand> found, TableModel table, ColumnGroup group, Fragment value) {
        if (group.columns().size() == 1 && group.referenced() == null) {
            TableColumn column = table.table().columns().get(group.columns().get(0));
            found.putIfAbsent(
                    key(column.name()),
                    new Operand(
                            group.value() instanceof ValueModel.Reference reference
                                    ? row -> new Expr.Id(
                                            value.at(row), reference.target().kind())
                                    : value,
                            column.type()));
        }
    }

    private static Fragment inAny(List<EntityTable> tables, String name) {
        return row -> new MappingExpr.InTransaction(
                (values, work) -> values[0] instanceof Entity entity ? inAny(tables, name, entity, work) : null,
                List.of(new Access.Slot(row.entity())));
    }

    private static @Nullable Object inAny(List<EntityTable> tables, String name, Entity entity, UnitOfWork work) {
        for (EntityTable table : tables) {
            int position = table.positionOf(name);
            List<TableRow> rows = position < 0 ? List.of() : table.rows().in(entity, work.reader());
            if (!rows.isEmpty()) {
                return rows.get(0).get(table.columns().get(position));
            }
        }
        return null;
    }

    /** Those of a collection's own table, or else of its elements. */
    Map<String, Operand> of(Mapping.CollectionBinding collection) {
        String name =
                collection.persister().getAttributeMapping().getKeyDescriptor().getKeyTable();
        TableModel table = mapping.tables.stream()
                .filter(each -> each.definition()
                        .getQualifiedName(collection.persister().getFactory().getSqlStringGenerationContext())
                        .equals(name))
                .map(MappedTable::model)
                .filter(each -> each.role() == TableModel.TableRole.COLLECTION)
                .findFirst()
                .orElse(null);
        ClassModel target = collection.attribute().target();
        if (table == null) {
            return target == null ? Map.of() : of(target);
        }
        Map<String, Operand> found = new HashMap<>();
        // The inverse side sees the rows of the other side's table.
        boolean inverse = collection.attribute().isKeptByTargets();
        for (TableColumn column : table.table().columns()) {
            found.put(
                    key(column.name()),
                    new Operand(
                            row -> new MappingExpr.InTransaction(
                                    (values, work) -> rowOf(table, values, work).get(column),
                                    inverse
                                            ? List.of(row.element(), row.owner(), row.key())
                                            : List.of(row.owner(), row.element(), row.key())),
                            column.type()));
        }
        return found;
    }

    /** @param values the reference to the list's owner, the element, and its position or map key */
    private static TableRow rowOf(TableModel table, @Nullable Object[] values, UnitOfWork work) {
        Key owner = (Key) requireNonNull(values[0]);
        Entity holder = table.holder().referenced() == null
                ? Entity.builder(owner).build()
                : requireNonNull(work.current(owner));
        return requireNonNull(Attribute.last(table.collection()).plural()).hasEntries()
                ? new TableRow(
                        work.reader(),
                        holder,
                        EmbeddedEntity.builder()
                                .set(Plural.ENTRY_KEY, values[2])
                                .set(Plural.ENTRY_VALUE, values[1])
                                .build(),
                        0)
                : new TableRow(
                        work.reader(), holder, values[1], values[2] instanceof Long position ? position.intValue() : 0);
    }

    /** What the order of a collection may name: the columns of its elements, and their attributes by name. */
    Map<String, Operand> ordering(Mapping.CollectionBinding collection) {
        Attribute attribute = collection.attribute();
        ClassModel target = attribute.target();
        Map<String, Operand> found = new HashMap<>(of(collection));
        List<Attribute> parts =
                attribute.value() instanceof ValueModel.Embedded embedded ? embedded.attributes() : List.of();
        if (target != null) {
            found.putAll(of(target));
            parts = Stream.concat(target.idAttributes().stream(), target.attributes().stream())
                    .toList();
        }
        for (Attribute part : parts) {
            Operand column = columns.of(part).size() == 1
                    ? found.get(columns.of(part).get(0).name())
                    : mapping.sql().formulas.get(part);
            if (part.is(Attribute.Trait.TRANSFORMS_READS)) {
                found.put(key(part.name()), mapping.sql().formulas.get(part));
            } else if (column != null) {
                found.putIfAbsent(key(part.name()), column);
            }
        }
        return found;
    }

    /** The way to each attribute of a class that a formula gives. */
    Stream<List<Attribute>> computed(ClassModel type) {
        return columns.leaves(type).stream().filter(path -> Attribute.last(path).link() instanceof Link.Computed);
    }
}
