package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.internal.fragment.Fragment;
import dev.kindred.internal.fragment.FragmentRow;
import dev.kindred.internal.fragment.Operand;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.plan.Access;
import dev.kindred.internal.plan.BooleanExpr;
import dev.kindred.internal.plan.Constant;
import dev.kindred.internal.plan.Expr;
import dev.kindred.internal.plan.Folding;
import dev.kindred.internal.plan.function.ScalarFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.hibernate.metamodel.mapping.DiscriminatorValue;
import org.hibernate.metamodel.mapping.EntityDiscriminatorMapping;
import org.hibernate.metamodel.mapping.PluralAttributeMapping;
import org.hibernate.persister.entity.EntityPersister;

/** The columns that a fragment of SQL may name, each as an expression over what Kindred stores. */
record RowColumns(Mapping mapping, ColumnTable columns) {
    /** Those of a class's tables, where a subclass's column is null for other classes. */
    Map<String, Operand> of(ClassModel type) {
        Map<String, Operand> found = new LinkedHashMap<>();
        KindModel kind = type.kind();
        EntityPersister persister = mapping.of(type).persister();
        for (ClassModel each = type; each != null; each = each.superclass()) {
            addReference(
                    found,
                    ColumnTable.of(mapping.of(each).persister().getIdentifierMapping()),
                    kind,
                    row -> new Access.ReferenceAccess(row.entity(), kind));
        }
        addAttributes(found, type, columns.leaves(type));
        Set<String> own = Set.copyOf(found.keySet());
        for (ClassModel other : kind.classes()) {
            Map<String, Operand> theirs = new LinkedHashMap<>();
            addAttributes(theirs, other, columns.leaves(other));
            theirs.keySet().removeAll(own);
            theirs.forEach((name, column) -> found.merge(
                    name,
                    column.with(row ->
                            new Expr.Guarded(isOf(other, row), column.value().at(row))),
                    (first, next) -> first.with(row -> new Expr.Coalesce(
                            List.of(first.value().at(row), next.value().at(row))))));
        }
        EntityDiscriminatorMapping discriminator = persister.getDiscriminatorMapping();
        if (discriminator != null && discriminator.hasPhysicalColumn()) {
            found.putIfAbsent(ColumnTable.TableColumn.of(discriminator).name(), discriminator(kind));
        }
        return typed(
                found,
                table -> table.model().type().kind().equals(kind)
                        && table.model().collection().isEmpty());
    }

    /** Gives the columns the types that they have in those of the unit's tables. */
    private Map<String, Operand> typed(Map<String, Operand> found, Predicate<MappedTable> among) {
        List<EntityTable> tables =
                mapping.tables.stream().filter(among).map(MappedTable::table).toList();
        found.replaceAll((name, column) -> column.shownAs(tables.stream()
                .filter(table -> table.positionOf(name) >= 0)
                .map(table -> table.columns().get(table.positionOf(name)).type())
                .findFirst()
                .orElse(null)));
        return found;
    }

    private static Expr isOf(ClassModel type, FragmentRow row) {
        return BooleanExpr.equal(new Access.ClassName(row.entity(), type.kind()), new Constant(type.name()));
    }

    private Operand discriminator(KindModel kind) {
        Map<ClassModel, Object> values = new LinkedHashMap<>();
        for (ClassModel type : kind.classes()) {
            if (mapping.of(type).persister().getDiscriminatorValue() instanceof DiscriminatorValue.Literal literal) {
                values.put(
                        type,
                        literal.value() instanceof Number number
                                ? (Object) number.longValue()
                                : literal.value().toString());
            }
        }
        return new Operand(
                row -> {
                    List<Expr> branches = new ArrayList<>();
                    values.forEach((type, value) -> branches.addAll(List.of(isOf(type, row), new Constant(value))));
                    branches.add(Constant.NULL);
                    return new Expr.Case(branches);
                },
                values.values().stream().anyMatch(Long.class::isInstance) ? Long.class : String.class);
    }

    /** An attribute that writes a column goes before one that only reads it. */
    private void addAttributes(Map<String, Operand> found, ClassModel type, List<List<Attribute>> leaves) {
        leaves.stream()
                .sorted(Comparator.comparing(path -> !Attribute.last(path).is(Attribute.Trait.INSERTABLE)))
                .forEach(path -> {
                    Attribute leaf = Attribute.last(path);
                    ClassModel target = leaf.target();
                    if (leaf.plural() == null && !columns.isNotById(leaf)) {
                        add(
                                found,
                                columns.of(leaf),
                                leaf.value(),
                                row -> leaf.link() instanceof Link.Parent && target != null
                                        ? new Access.OwnerAccess(row.entity(), target.kind())
                                        : new Access.PropertyAccess(row.entity(), type.kind(), path));
                    }
                });
    }

    /** The way to each attribute of a class that a formula gives. */
    Stream<List<Attribute>> computed(ClassModel type) {
        return columns.leaves(type).stream().filter(path -> Attribute.last(path).link() instanceof Link.Computed);
    }

    /** Those of a collection's own table, or else of its elements. */
    Map<String, Operand> of(Mapping.CollectionBinding collection) {
        Attribute attribute = collection.attribute();
        if (collection.persister().isOneToMany()) {
            return of(requireNonNull(attribute.target()));
        }
        Map<String, Operand> found = new LinkedHashMap<>();
        PluralAttributeMapping plural = collection.persister().getAttributeMapping();
        if (collection.persister().getCollectionType().useLHSPrimaryKey()) {
            addReference(
                    found,
                    ColumnTable.of(plural.getKeyDescriptor().getKeyPart()),
                    collection.owner().model().kind(),
                    FragmentRow::owner);
        }
        add(found, ColumnTable.of(plural.getElementDescriptor()), attribute.value(), FragmentRow::element);
        ValueModel key = collection.plural().key();
        if (collection.plural().shape() == Plural.Shape.LIST) {
            found.put(
                    ColumnTable.of(plural.getIndexDescriptor()).get(0).name(),
                    new Operand(
                            row -> Expr.call("+", row.key(), new Constant(collection.firstPosition())), Long.class));
        } else if (key != null && collection.plural().hasEntries()) {
            add(found, ColumnTable.of(plural.getIndexDescriptor()), key, FragmentRow::key);
        }
        return typed(found, table -> table.model().collection().equals(collection.path()));
    }

    /** What the order of a collection may name: the columns of its elements, and their attributes by name. */
    Map<String, Operand> ordering(Mapping.CollectionBinding collection) {
        Attribute attribute = collection.attribute();
        ClassModel target = attribute.target();
        Map<String, Operand> found = new LinkedHashMap<>(of(collection));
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
                    : null;
            if (part.link() instanceof Link.Computed && part.value() instanceof ValueModel.Basic basic) {
                column = new Operand(mapping.sql().formula(part), basic.codec().storedType());
            }
            if (column != null) {
                found.putIfAbsent(part.name().toLowerCase(Locale.ROOT), column);
            }
        }
        return found;
    }

    private void add(
            Map<String, Operand> found, List<ColumnTable.TableColumn> mapped, ValueModel model, Fragment value) {
        if (model instanceof ValueModel.Embedded embedded) {
            embedded.attributes()
                    .forEach(part ->
                            add(found, columns.of(part), part.value(), row -> new Expr.Field(value.at(row), part)));
        } else if (model instanceof ValueModel.Reference reference) {
            addReference(found, mapped, reference.target().kind(), value);
        } else if (mapped.size() == 1) {
            found.putIfAbsent(
                    mapped.get(0).name(),
                    new Operand(value, ((ValueModel.Basic) model).codec().storedType(), Folding.of(model), null));
        }
    }

    private static void addReference(
            Map<String, Operand> found, List<ColumnTable.TableColumn> mapped, KindModel kind, Fragment reference) {
        List<BasicCodec> parts = kind.ids().parts();
        for (int i = 0; i < mapped.size() && mapped.size() == parts.size(); i++) {
            int index = i;
            ScalarFunction part = new ScalarFunction(
                    "part " + i + " of " + kind,
                    true,
                    key -> kind.ids().partsOf((Key) key.get(0)).get(index));
            found.putIfAbsent(
                    mapped.get(i).name(),
                    new Operand(
                            row -> parts.size() == 1
                                    ? new Expr.Id(reference.at(row), kind)
                                    : new Expr.Call(part, List.of(reference.at(row))),
                            parts.get(i).storedType()));
        }
    }
}
