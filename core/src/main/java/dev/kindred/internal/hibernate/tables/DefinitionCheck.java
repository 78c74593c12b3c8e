package dev.kindred.internal.hibernate.tables;

import static java.util.stream.Collectors.joining;

import dev.kindred.TableCopy;
import dev.kindred.internal.ddl.Product;
import dev.kindred.internal.ddl.TableDefinition;
import dev.kindred.internal.hibernate.mapping.MappedTable;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.Link;
import dev.kindred.internal.model.TableModel.TableRole;
import dev.kindred.internal.model.ValueModel;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.mapping.CheckConstraint;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Table;

/** Finds what the tables' definitions have and the mapping lacks. Kindred keeps only the rules that the mapping states. */
final class DefinitionCheck {
    private final CopiedTables tables;
    private final List<TableCopy.Finding> findings = new ArrayList<>();

    DefinitionCheck(CopiedTables tables) {
        this.tables = tables;
    }

    List<TableCopy.Finding> findings(Set<String> kinds) throws SQLException {
        for (MappedTable table : tables.mapped()) {
            if (kinds.contains(table.table().rows().kind())
                    && tables.find(table).isEmpty()) {
                findings.add(new TableCopy.Finding(
                        table.table().toString(), "the database has no such table", "It is taken to be empty.", false));
            }
        }
        ColumnCheck columns = new ColumnCheck(tables, findings);
        for (CopiedTable table : tables.all()) {
            if (kinds.contains(table.kind().name())) {
                checkTable(table);
                columns.check(table);
                table.real().indexes().forEach(index -> checkIndex(table, index));
                table.real().checks().forEach((name, condition) -> checkCondition(table, name, condition));
                checkReferences(table);
            }
        }
        columns.finish();
        return List.copyOf(findings);
    }

    private void add(CopiedTable table, boolean stops, String problem, String remedy) {
        findings.add(new TableCopy.Finding(table.name(), problem, remedy, stops));
    }

    private void checkTable(CopiedTable table) {
        ClassModel type = table.model().type();
        if (table.real().name().isView()) {
            add(
                    table,
                    true,
                    "it is a view, and a copy would no longer follow its tables",
                    "Map " + type + " with @Subselect.");
        }
        if (table.is(TableRole.BASE) && !table.kind().namesakes().isEmpty()) {
            add(
                    table,
                    true,
                    "only " + table.kind() + " would get its rows",
                    KindModel.sharingNoData(
                            table.kind().name(), table.kind().namesakes().get(0)));
        }
        table.real()
                .triggers()
                .forEach(trigger -> add(
                        table,
                        true,
                        "the trigger " + trigger + " would no longer run",
                        "Do its work in a @PrePersist, @PreUpdate or @PreRemove method of " + type + "."));
        for (TableDefinition.ForeignKey key : table.real().referrers()) {
            if (tables.all().stream()
                    .noneMatch(other -> other.real().name().name().equals(key.table()))) {
                add(
                        table,
                        true,
                        "the table " + key.table() + ", which no class maps, has the foreign key " + key.name()
                                + " to it, and could refer to no new entity",
                        "Drop that key, or map the table.");
            }
        }
    }

    private void checkIndex(CopiedTable table, TableDefinition.DefinedIndex index) {
        Table expected = table.expected();
        String columns = String.join(", ", index.columns());
        List<Set<String>> unique = Stream.of(
                        Stream.ofNullable(expected.getPrimaryKey()).map(key -> namesOf(key.getColumns())),
                        expected.getUniqueKeys().values().stream().map(key -> namesOf(key.getColumns())),
                        expected.getColumns().stream()
                                .filter(column -> column.isUnique() || mentions(sqlOf(column), "unique"))
                                .map(column -> namesOf(List.of(column))),
                        expected.getIndexes().values().stream()
                                .filter(org.hibernate.mapping.Index::isUnique)
                                .map(each -> namesOf(each.getSelectables())))
                .flatMap(keys -> keys)
                .toList();
        boolean known = unique.stream().anyMatch(index.columns()::containsAll)
                || expected.getIndexes().keySet().stream().anyMatch(index.name()::equalsIgnoreCase);
        if (index.unique() && !known) {
            add(
                    table,
                    true,
                    "the unique key " + index.name() + " on (" + columns + ") would no longer hold",
                    table.is(TableRole.COLLECTION)
                            ? "Make " + table.model().type() + "."
                                    + Attribute.last(table.model().collection())
                                    + " a Set, or give its table a @UniqueConstraint."
                            : index.condition() != null
                                            || !table.real().columns().keySet().containsAll(index.columns())
                                    ? "Keep what must be unique in an attribute with @Column(unique = true), which is null where the key does not apply."
                                    : "Add @Table(uniqueConstraints = @UniqueConstraint(columnNames = {"
                                            + index.columns().stream()
                                                    .map(name -> '"' + name + '"')
                                                    .collect(joining(", "))
                                            + "})) to " + table.model().type() + ".");
        } else if (!known
                && index.columns().size() > 1
                && !table.is(TableRole.COLLECTION)
                && expected.getIndexes().values().stream()
                        .noneMatch(each -> namesOf(each.getSelectables()).containsAll(index.columns()))) {
            add(
                    table,
                    false,
                    "the index " + index.name() + " would be missing",
                    "Add @Table(indexes = @Index(columnList = \"" + columns + "\")) to "
                            + table.model().type() + ".");
        }
    }

    private static Set<String> namesOf(List<? extends org.hibernate.mapping.Selectable> columns) {
        return columns.stream()
                .map(column -> TableDefinition.folded(column.getText()))
                .collect(Collectors.toSet());
    }

    /** What a columnDefinition adds. */
    private static String sqlOf(Column column) {
        return column.getSqlType() + " " + column.getOptions();
    }

    private static boolean mentions(String sql, String word) {
        return Pattern.compile("(?i)(?<![\\w$])" + Pattern.quote(word) + "(?![\\w$])")
                .matcher(sql)
                .find();
    }

    /** A database rewrites a condition, so one of the mapping's on the same columns is taken to be the same. */
    private void checkCondition(CopiedTable table, String name, String condition) {
        Table expected = table.expected();
        List<Column> checked = expected.getColumns().stream()
                .filter(column -> mentions(condition, column.getName()))
                .toList();
        String stated = Stream.concat(
                        expected.getChecks().stream(),
                        expected.getColumns().stream().flatMap(column -> column.getCheckConstraints().stream()))
                .map(CheckConstraint::getConstraint)
                .collect(joining(" "));
        if (!mentions(condition, "json_valid")
                && !checked.stream()
                        .allMatch(column -> mentions(stated, column.getName()) || mentions(sqlOf(column), "check"))) {
            add(
                    table,
                    true,
                    "the check " + name + " would no longer hold",
                    "Add @Table(check = @CheckConstraint(constraint = \""
                            + condition.replace("\"", "").replace("`", "").replaceFirst("^CHECK ", "") + "\")) to "
                            + table.model().type() + ".");
        }
    }

    private void checkReferences(CopiedTable table) throws SQLException {
        for (ColumnGroup group : table.groups()) {
            if (group.value() instanceof ValueModel.Reference reference
                    && table.present().containsAll(group.columns())) {
                Set<String> columns = namesOf(group.columns().stream()
                        .map(position -> table.column(position).expected)
                        .toList());
                TableDefinition.ForeignKey key = table.real().foreignKeys().stream()
                        .filter(each -> Set.copyOf(each.columns()).equals(columns))
                        .findFirst()
                        .orElse(null);
                Attribute attribute =
                        Attribute.last(group.path().isEmpty() ? table.model().collection() : group.path());
                if (key != null
                        && key.onDelete() != null
                        && !(attribute.link() instanceof Link.Parent
                                && key.onDelete().equals("CASCADE"))
                        && table.expected().getForeignKeyCollection().stream()
                                .noneMatch(each -> namesOf(each.getColumns()).equals(columns)
                                        && each.getOnDeleteAction() != null
                                        && each.getOnDeleteAction()
                                                .toSqlString()
                                                .equalsIgnoreCase(key.onDelete()))) {
                    add(
                            table,
                            true,
                            "the foreign key " + key.name() + " has ON DELETE " + key.onDelete(),
                            "Add @OnDelete(action = OnDeleteAction."
                                    + key.onDelete().replace(' ', '_') + ") to " + table.attributeOf(group) + ".");
                }
                // A foreign key may take text of another case for its target's.
                if (!reference.mayDangle()
                        && (key == null
                                || group.columns().stream()
                                        .anyMatch(position ->
                                                table.column(position).defined.collation() != null))
                        && dangles(table, group, reference.target().kind())) {
                    add(
                            table,
                            true,
                            "some rows have a " + String.join(", ", columns) + " that no " + reference.target()
                                    + " has",
                            "Correct them, or add @NotFound(action = NotFoundAction.IGNORE) to "
                                    + table.attributeOf(group) + ".");
                }
            }
        }
    }

    private boolean dangles(CopiedTable table, ColumnGroup group, KindModel target) throws SQLException {
        List<String> own = table.sql("a.", group.columns());
        List<String> conditions = new ArrayList<>(
                own.stream().map(column -> column + " IS NOT NULL").toList());
        for (CopiedTable other : tables.of(target, TableRole.BASE, TableRole.SUBCLASS)) {
            EntitySelect.columnsOf(other, group).ifPresent(columns -> {
                List<String> theirs = other.sql("b.", columns);
                String exact = tables.database.product() == Product.MYSQL
                        ? " AND "
                                + EntitySelect.equal(
                                        own.stream()
                                                .map(column -> "CAST(" + column + " AS BINARY)")
                                                .toList(),
                                        theirs.stream()
                                                .map(column -> "CAST(" + column + " AS BINARY)")
                                                .toList())
                        : "";
                conditions.add("NOT EXISTS (SELECT 1 FROM " + other.sql() + " b WHERE "
                        + EntitySelect.equal(own, theirs) + exact + ")");
            });
        }
        return tables.database.exists("FROM " + table.sql() + " a WHERE " + String.join(" AND ", conditions));
    }
}
