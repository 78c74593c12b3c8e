package dev.kindred.internal.hibernate.tables;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.TableColumn;
import dev.kindred.internal.ddl.TableName;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.EntityDraft;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableModel;
import dev.kindred.internal.model.TableModel.TableRole;
import dev.kindred.internal.model.ValueModel;
import jakarta.persistence.PersistenceException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one SELECT that brings all that the entities of a base table need, or the elements of a collection. It joins their other tables, the rows of owners that refer to them, and the targets of foreign keys to other columns than ids. So a row is made into an entity with no further read and nothing kept in memory, whatever the order of the tables. */
final class EntitySelect {
    /** A table in the select, with the position in the result of each column that is read. */
    private record Joined(CopiedTable table, String alias, Map<Integer, Integer> positions) {
        @Nullable
        Object[] valuesIn(ResultSet row) throws SQLException {
            @Nullable Object[] values = new Object[table.columns().size()];
            for (Map.Entry<Integer, Integer> column : positions.entrySet()) {
                values[column.getKey()] = table.column(column.getKey()).read(row, column.getValue());
            }
            return values;
        }
    }

    private final CopiedTables tables;
    private final List<String> selected = new ArrayList<>();
    private final StringBuilder from = new StringBuilder();
    private final Joined main;
    private final List<Joined> parts = new ArrayList<>();
    private final List<Joined> owners = new ArrayList<>();
    private final Map<EntityTable, List<Joined>> targets = new HashMap<>();

    EntitySelect(CopiedTables tables, CopiedTable table) {
        this.tables = tables;
        this.main = select(table, table.present());
        from.append(table.sql()).append(' ').append(main.alias);
        if (table.is(TableRole.BASE)) {
            joinParts();
            joinOwners();
        } else {
            joinTargets(main, table.model().holder());
        }
        for (Joined part : Stream.concat(Stream.of(main), parts.stream()).toList()) {
            part.table.groups().forEach(group -> joinTargets(part, group));
        }
    }

    private Joined select(CopiedTable table, List<Integer> columns) {
        String alias = "t" + selected.size();
        Map<Integer, Integer> positions = new LinkedHashMap<>();
        for (int column : columns) {
            selected.addAll(table.sql(alias + ".", List.of(column)));
            positions.put(column, selected.size());
        }
        return new Joined(table, alias, positions);
    }

    private Joined join(
            CopiedTable table, List<Integer> read, List<Integer> columns, Joined other, List<Integer> otherColumns) {
        Joined joined = select(table, read);
        from.append(" LEFT JOIN ")
                .append(table.sql())
                .append(' ')
                .append(joined.alias)
                .append(" ON ")
                .append(equal(
                        table.sql(joined.alias + ".", columns), other.table.sql(other.alias + ".", otherColumns)));
        return joined;
    }

    static String equal(List<String> left, List<String> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> left.get(i) + " = " + right.get(i))
                .collect(joining(" AND "));
    }

    /** A superclass's table comes first, and the secondary ones when the class is known. */
    private void joinParts() {
        KindModel kind = main.table.kind();
        List<ClassModel> classes = List.copyOf(kind.classes());
        tables.of(kind, TableRole.SUBCLASS, TableRole.SECONDARY).stream()
                .sorted(Comparator.comparing((CopiedTable part) -> part.is(TableRole.SECONDARY))
                        .thenComparing(part -> classes.indexOf(part.model().type())))
                .forEach(part -> parts.add(join(
                        part,
                        part.present(),
                        part.model().holder().columns(),
                        main,
                        referredTo(part.model().holder()))));
    }

    /** The owner of a one-to-one has the foreign key. */
    private void joinOwners() {
        for (CopiedTable owner : tables.all()) {
            for (ColumnGroup group : owner.groups()) {
                if (!owner.is(TableRole.COLLECTION)
                        && group.value() instanceof ValueModel.Reference reference
                        && reference.target().kind().equals(main.table.kind())
                        && Attribute.last(group.path()).is(Attribute.Trait.PLACES_TARGETS)) {
                    owners.add(join(owner, owner.model().holder().columns(), group.columns(), main, referredTo(group)));
                }
            }
        }
    }

    private List<Integer> referredTo(ColumnGroup key) {
        return columnsOf(main.table, key).orElseThrow(() -> unjoinable(key));
    }

    /** The columns in a table of the target's that a foreign key refers to. */
    static Optional<List<Integer>> columnsOf(CopiedTable target, ColumnGroup key) {
        EntityTable referenced = key.referenced();
        if (referenced == null) {
            return Optional.of(target.model().holder().columns());
        }
        List<TableColumn> columns = target.table().columns();
        List<Integer> found = referenced.columns().stream()
                .map(wanted -> IntStream.range(0, columns.size())
                        .filter(i -> columns.get(i).source().equals(wanted.source())
                                || (columns.get(i).source() instanceof ColumnSource.ByClass byClass
                                        && byClass.sources().containsValue(wanted.source())))
                        .findFirst()
                        .orElse(-1))
                .toList();
        return found.contains(-1) ? Optional.empty() : Optional.of(found);
    }

    private void joinTargets(Joined holder, ColumnGroup key) {
        EntityTable referenced = key.referenced();
        if (referenced != null && holder.positions.keySet().containsAll(key.columns())) {
            List<Joined> joined = targets.computeIfAbsent(referenced, unused -> new ArrayList<>());
            for (CopiedTable target : tables.of(
                    ((ValueModel.Reference) key.value()).target().kind(),
                    TableRole.BASE,
                    TableRole.SUBCLASS,
                    TableRole.SECONDARY)) {
                columnsOf(target, key)
                        .ifPresent(columns -> joined.add(join(
                                target,
                                Stream.concat(target.model().holder().columns().stream(), columns.stream())
                                        .distinct()
                                        .toList(),
                                columns,
                                holder,
                                key.columns())));
            }
        }
    }

    private PersistenceException unjoinable(ColumnGroup key) {
        return new PersistenceException("A foreign key refers to columns of " + key.referenced()
                + " that are not in its first table. Refer to its id before you import.");
    }

    /** The rows of one collection come together, and as a plain select would give them. */
    String sql() {
        List<String> order = new ArrayList<>();
        if (main.table.is(TableRole.COLLECTION)) {
            order.addAll(
                    main.table.sql(main.alias + ".", main.table.model().holder().columns()));
            TableName name = main.table.real().name();
            if (!name.product().position().isEmpty() && !name.isView()) {
                order.add(main.alias + "." + name.product().position());
            }
        }
        return "SELECT " + String.join(", ", selected) + " FROM " + from
                + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    }

    /** The entity in a row of a base table. */
    EntityDraft entityIn(ResultSet row) throws SQLException {
        TableModel model = main.table.model();
        @Nullable Object[] values = main.valuesIn(row);
        ColumnGroup.Targets found = targetsIn(row);
        EntityDraft draft = new EntityDraft(model.classIn(values), holderIn(main, values, found));
        IdentityHashMap<TableModel, @Nullable Object[]> rows = new IdentityHashMap<>();
        for (Joined part : parts) {
            @Nullable Object[] more = part.valuesIn(row);
            TableModel table = part.table.model();
            if (more[table.holder().columns().get(0)] != null) {
                rows.put(table, more);
                if (part.table.is(TableRole.SUBCLASS) && table.type().isA(draft.type())) {
                    draft.setType(table.type());
                }
            }
        }
        draft.apply(model, values, found);
        for (Joined part : parts) {
            TableModel table = part.table.model();
            if (!table.valuesOf(draft.type()).isEmpty()) {
                draft.apply(
                        table,
                        rows.getOrDefault(table, new Object[part.table.columns().size()]),
                        found);
            }
        }
        for (Joined owner : owners) {
            if (owner.table.model().holder().valueIn(owner.valuesIn(row), found) instanceof Key key) {
                draft.setOwner(key);
            }
        }
        return draft;
    }

    /** A row of a collection's table. */
    record Element(Key holder, int index, @Nullable Object value) {}

    Element elementIn(ResultSet row) throws SQLException {
        TableModel model = main.table.model();
        @Nullable Object[] values = main.valuesIn(row);
        ColumnGroup.Targets found = targetsIn(row);
        Key holder = holderIn(main, values, found);
        return TableDigest.isBlank(model, values)
                ? new Element(holder, -1, null)
                : new Element(holder, model.indexIn(values), model.elementIn(values, null, found));
    }

    private static Key holderIn(Joined joined, @Nullable Object[] values, ColumnGroup.Targets found) {
        if (!(joined.table.model().holder().valueIn(values, found) instanceof Key key)) {
            throw new PersistenceException("A row of " + joined.table.name() + " lacks the id of its "
                    + joined.table.model().type() + ". Delete it.");
        }
        return key;
    }

    private ColumnGroup.Targets targetsIn(ResultSet row) throws SQLException {
        Map<List<Object>, Key> found = new HashMap<>();
        for (Map.Entry<EntityTable, List<Joined>> key : targets.entrySet()) {
            for (Joined target : key.getValue()) {
                @Nullable Object[] values = target.valuesIn(row);
                ColumnGroup holder = target.table.model().holder();
                if (values[holder.columns().get(0)] != null) {
                    ColumnGroup to = new ColumnGroup(List.of(), holder.value(), List.of(), key.getKey());
                    found.put(
                            List.of(
                                    key.getKey(),
                                    columnsOf(target.table, to).orElseThrow().stream()
                                            .map(i -> values[i])
                                            .toList()),
                            holderIn(target, values, (referenced, parts) -> {
                                throw unjoinable(holder);
                            }));
                }
            }
        }
        return (referenced, values) -> {
            Key key = found.get(List.of(referenced, values));
            if (key == null) {
                throw new PersistenceException(
                        "A row of %s refers to the %s with %s, and there is none. Correct or delete the row."
                                .formatted(main.table.name(), referenced.rows().kind(), values));
            }
            return key;
        };
    }
}
