package dev.kindred.internal.hibernate.mapping;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.ColumnType;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.datastore.internal.table.TableRow;
import dev.kindred.datastore.internal.table.TableRows;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Plural;
import dev.kindred.internal.model.RemovedElements;
import dev.kindred.internal.model.SoftDeletion;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.ValueModel;
import dev.kindred.internal.rules.StoredNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Table;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.SelectableMapping;
import org.hibernate.metamodel.mapping.SoftDeleteMapping;
import org.jspecify.annotations.Nullable;

/** Collects what the classes of one kind keep in one table. */
final class TableDraft {
    final Table definition;
    /** The highest class that has rows here. */
    final ClassModel type;

    private final TableModel.TableRole role;
    private final List<Column> columns;
    private final Map<ClassModel, Map<Integer, ColumnValue>> values = new LinkedHashMap<>();
    private final Map<Integer, ColumnSource> copies = new HashMap<>();
    private final Map<ClassModel, List<ValueColumns.Leaf>> leaves = new LinkedHashMap<>();
    private ValueColumns.@Nullable Leaf holder;
    /** The columns of which one must have a value for there to be a row; null for all that are no key. */
    private @Nullable Set<Integer> anyOf = Set.of();

    private List<Attribute> collection = List.of();
    private int discriminator = -1;
    private int position = -1;
    private int mark = -1;
    private @Nullable RemovedElements removed;

    TableDraft(Table definition, List<Column> columns, ClassModel type, TableModel.TableRole role) {
        this.definition = definition;
        this.columns = columns;
        this.type = type;
        this.role = role;
    }

    /** -1 for a formula, and for whatever else the table lacks. */
    private int positionOf(SelectableMapping selectable) {
        String name = StoredNames.unquoted(selectable.getSelectionExpression());
        int found = -1;
        for (int i = 0; i < columns.size() && !selectable.isFormula(); i++) {
            if (columns.get(i).getName().equals(name)
                    || (found < 0 && columns.get(i).getName().equalsIgnoreCase(name))) {
                found = i;
            }
        }
        return found;
    }

    private List<Integer> positionsOf(ValueColumns.Leaf leaf) {
        return leaf.columns().stream()
                .map(column -> positionOf(column.selectable()))
                .toList();
    }

    /** The first value for a column is its source, and the second a copy. */
    private int add(ClassModel holding, ColumnValue value) {
        int at = positionOf(value.selectable());
        if (at >= 0
                && values.computeIfAbsent(holding, unused -> new HashMap<>()).putIfAbsent(at, value) != null
                && holding.equals(type)
                && collection.isEmpty()) {
            copies.putIfAbsent(at, value.source());
        }
        return at;
    }

    boolean has(ClassModel holding) {
        return values.containsKey(holding);
    }

    /** Says that a class has rows here, and which columns name their entity. */
    void addHolder(ClassModel holding, ValueColumns.Leaf key) {
        holder = holder == null ? key : holder;
        key.columns().forEach(column -> add(holding, column));
    }

    void addDiscriminator(ClassModel holding, ColumnValue value) {
        discriminator = add(holding, value);
    }

    void addPosition(ColumnValue value) {
        position = add(type, value);
    }

    /** Adds the column of a collection's soft deletion, if it has that. */
    void addMark(Mapping.CollectionBinding binding) {
        SoftDeleteMapping column = binding.persister().getAttributeMapping().getSoftDeleteMapping();
        if (column != null) {
            SoftDeletion deletion = SoftDeletes.read(column, binding.persister().getFactory());
            ColumnValue value = new ColumnValue(
                    column,
                    new ColumnSource.Mark(deletion.present()),
                    ((ValueModel.Basic) deletion.flag().value()).codec());
            List.copyOf(values.keySet()).forEach(holding -> mark = add(holding, value));
            removed = SoftDeletes.removed(binding);
        }
    }

    /** @param written false for a value that follows from others */
    void addValue(ClassModel holding, ValueColumns.Leaf leaf, boolean written) {
        leaf.columns().forEach(column -> add(holding, column));
        if (written && !positionsOf(leaf).contains(-1)) {
            leaves.computeIfAbsent(holding, unused -> new ArrayList<>()).add(leaf);
        }
    }

    void setCollection(List<Attribute> path) {
        collection = path;
    }

    /** Has a row exist only where it has a value. */
    void setOptional() {
        anyOf = null;
    }

    /** Has a row exist only where it has this value. */
    void setPresentWith(ModelPart part) {
        anyOf = Set.of(positionOf(ValueColumns.selectables(part).get(0)));
    }

    MappedTable build(ColumnTypes types) {
        List<TableColumn> described = new ArrayList<>();
        List<MappedTable.MappedColumn> mapped = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            int at = i;
            Column column = columns.get(i);
            ColumnValue first = values.values().stream()
                    .map(own -> own.get(at))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            described.add(
                    first == null
                            ? new TableColumn(
                                    column.getName(),
                                    ColumnType.of(ScalarType.STRING),
                                    true,
                                    new ColumnSource.Constant(null))
                            : new TableColumn(
                                    column.getName(),
                                    types.of(first, column),
                                    column.isNullable(),
                                    sourceOf(i),
                                    first.copy() != null ? first.copy() : copies.get(i)));
            mapped.add(new MappedTable.MappedColumn(
                    column, first == null ? null : first.selectable(), first == null ? null : first.codec()));
        }
        ColumnGroup key = group(requireNonNull(holder), described);
        EntityTable table = new EntityTable(
                Objects.requireNonNullElse(definition.getSchema(), ""),
                definition.getName(),
                rows(described, key),
                List.copyOf(described),
                definition.hasPrimaryKey()
                        ? positionsOf(definition.getPrimaryKey().getColumns())
                        : List.of(),
                uniqueKeys());
        Map<ClassModel, List<ColumnGroup>> groups = new HashMap<>();
        leaves.forEach((holding, own) -> groups.put(
                holding, own.stream().map(leaf -> group(leaf, described)).toList()));
        return new MappedTable(
                new TableModel(table, role, type, key, groups, discriminator, collection, position, mark, removed),
                definition,
                mapped);
    }

    private ColumnSource sourceOf(int column) {
        Map<String, ColumnSource> sources = new HashMap<>();
        Set<@Nullable ColumnSource> distinct = new HashSet<>();
        values.forEach((holding, own) -> {
            ColumnValue value = own.get(column);
            distinct.add(value == null ? null : value.source());
            if (value != null) {
                storedNames(holding).forEach(name -> sources.put(name, value.source()));
            }
        });
        return distinct.size() == 1 && column != discriminator
                ? sources.values().iterator().next()
                : new ColumnSource.ByClass(sources);
    }

    private static Stream<String> storedNames(ClassModel holding) {
        return Stream.concat(
                        holding.superclass() == null ? Stream.of(TableRow.ROOT_CLASS) : Stream.empty(),
                        holding.names().stream())
                .distinct();
    }

    private TableRows rows(List<TableColumn> described, ColumnGroup key) {
        Collection<ClassModel> holding =
                collection.isEmpty() ? values.keySet() : type.withSubclasses().toList();
        List<ColumnSource> present = IntStream.range(0, described.size())
                .filter(i -> anyOf == null ? !key.columns().contains(i) : anyOf.contains(i))
                .mapToObj(i -> described.get(i).source())
                .toList();
        if (!collection.isEmpty()
                && requireNonNull(Attribute.last(collection).plural()).hasEntries()) {
            present = List.of(new ColumnSource.Element(List.of(Plural.ENTRY_VALUE), null));
        }
        return new TableRows(
                type.kind().name(),
                type.kind().isLocated(),
                holding.size() == type.kind().classes().size()
                        ? List.of()
                        : holding.stream().flatMap(TableDraft::storedNames).toList(),
                collection.stream().map(Attribute::storedName).toList(),
                removed == null ? "" : removed.property(),
                present);
    }

    private ColumnGroup group(ValueColumns.Leaf leaf, List<TableColumn> described) {
        List<Integer> positions = positionsOf(leaf);
        EntityTable referenced = null;
        if (leaf.byOtherColumns()) {
            KindModel kind = ((ValueModel.Reference) leaf.value()).target().kind();
            List<TableColumn> targets = new ArrayList<>();
            for (int i = 0; i < positions.size(); i++) {
                TableColumn own = described.get(positions.get(i));
                ColumnSource source = leaf.columns().get(i).source();
                targets.add(new TableColumn(
                        own.name(),
                        own.type(),
                        true,
                        source instanceof ColumnSource.TargetValue followed ? followed.inTarget() : source));
            }
            referenced = new EntityTable(
                    "", kind.name(), TableRows.of(kind.name(), kind.isLocated()), targets, List.of(), List.of());
        }
        return new ColumnGroup(leaf.path(), leaf.value(), positions, referenced);
    }

    private List<Integer> positionsOf(List<Column> key) {
        return key.stream().map(columns::indexOf).toList();
    }

    private List<List<Integer>> uniqueKeys() {
        return Stream.concat(
                        columns.stream().filter(Column::isUnique).map(List::of),
                        definition.getUniqueKeys().values().stream().map(org.hibernate.mapping.UniqueKey::getColumns))
                .map(this::positionsOf)
                .filter(key -> !key.isEmpty() && !key.contains(-1))
                .distinct()
                .toList();
    }
}
