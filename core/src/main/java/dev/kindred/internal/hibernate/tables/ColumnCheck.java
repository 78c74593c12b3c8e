package dev.kindred.internal.hibernate.tables;

import static java.util.stream.Collectors.joining;

import dev.kindred.TableCopy;
import dev.kindred.datastore.Collation;
import dev.kindred.internal.ddl.TableDefinition.DefinedColumn;
import dev.kindred.internal.model.Attribute;
import dev.kindred.internal.model.ClassModel;
import dev.kindred.internal.model.ColumnGroup;
import dev.kindred.internal.model.ColumnRules;
import dev.kindred.internal.model.KindModel;
import dev.kindred.internal.model.TableModel.TableRole;
import dev.kindred.internal.model.ValueModel;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The part of the {@link DefinitionCheck} that concerns single columns. */
final class ColumnCheck {
    private static final int NAMED_COLUMNS = 5;
    private final CopiedTables tables;
    private final List<TableCopy.Finding> findings;
    /** By the name of the collation that their columns have. */
    private final Map<String, List<TableCopy.Finding>> collations = new TreeMap<>();

    /** The attributes whose columns compare exactly, as they do themselves. */
    private final List<String> exact = new ArrayList<>();

    ColumnCheck(CopiedTables tables, List<TableCopy.Finding> findings) {
        this.tables = tables;
        this.findings = findings;
    }

    private void add(CopiedTable table, boolean stops, String problem, String remedy) {
        findings.add(new TableCopy.Finding(table.name(), problem, remedy, stops));
    }

    void check(CopiedTable table) throws SQLException {
        Set<DefinedColumn> copied = table.present().stream()
                .map(position -> table.column(position).defined)
                .collect(Collectors.toSet());
        for (DefinedColumn column : table.real().columns().values()) {
            if (!copied.contains(column)) {
                boolean filled = tables.database.exists("FROM " + table.sql() + " WHERE "
                        + tables.database.product().quoted(column.name()) + " IS NOT NULL");
                add(
                        table,
                        filled,
                        "no attribute has the column " + column.name()
                                + (filled ? ", whose values would be left behind" : ", which is empty"),
                        "Add one with @Column(name = \"" + column.name() + "\") to "
                                + table.model().type() + ".");
            }
        }
        for (ColumnGroup group : table.groups()) {
            for (int position : group.columns()) {
                ColumnBinding column = table.columns().get(position);
                if (column == null) {
                    add(
                            table,
                            true,
                            "it lacks the column "
                                    + table.table().columns().get(position).name() + ", so " + table.attributeOf(group)
                                    + " would be empty",
                            "Correct the name in the mapping, if it is not new.");
                } else {
                    checkNotNull(table, group, column);
                    if (group.value() instanceof ValueModel.Basic basic) {
                        checkFilling(table, group, basic, column.defined);
                        checkSize(table, group, column);
                        checkCollation(table, table.attributeOf(group), basic.collation(), column);
                    }
                }
            }
        }
        if (table.is(TableRole.BASE)) {
            checkIdCollation(table);
        }
    }

    private void checkIdCollation(CopiedTable table) {
        ClassModel type = table.kind().root();
        List<Attribute> id = type.idAttributes();
        if (id.size() == 1 && id.get(0).value() instanceof ValueModel.Basic basic) {
            if (tables.unit.persister(type).getGenerator().allowAssignedIdentifiers()) {
                checkCollation(
                        table,
                        type + "." + id.get(0).name(),
                        basic.collation(),
                        table.column(table.model().holder().columns().get(0)));
            }
            return;
        }
        List<Integer> columns = table.model().holder().columns();
        for (KindModel.IdAttribute part : table.kind().idLeaves()) {
            if (Attribute.last(part.path()).value() instanceof ValueModel.Basic basic) {
                checkCollation(
                        table,
                        type + "." + part.path().stream().map(Attribute::name).collect(joining(".")),
                        basic.collation(),
                        table.column(columns.get(part.first())));
            }
        }
    }

    private void checkNotNull(CopiedTable table, ColumnGroup group, ColumnBinding column) {
        boolean required = !column.expected.isNullable()
                || group.path().isEmpty()
                || Attribute.last(group.path()).is(Attribute.Trait.REQUIRED)
                || Attribute.last(group.path()).equals(table.model().type().version())
                || (group.value() instanceof ValueModel.Basic basic && basic.fallback() != null);
        if (!column.defined.nullable() && !required && column.defined.filledBy() == null) {
            add(
                    table,
                    true,
                    "the column " + column.defined.name() + " is NOT NULL",
                    "Add " + (group.value() instanceof ValueModel.Reference ? "@JoinColumn" : "@Column")
                            + "(nullable = false) to " + table.attributeOf(group) + ".");
        }
    }

    private void checkFilling(CopiedTable table, ColumnGroup group, ValueModel.Basic basic, DefinedColumn column) {
        String attribute = table.attributeOf(group);
        if ("ON UPDATE".equals(column.filledBy())) {
            if (basic.rules().onUpdate() == null) {
                add(
                        table,
                        true,
                        "the database sets the column " + column.name() + " on each update",
                        "Add @UpdateTimestamp to " + attribute + ".");
            }
        } else if (column.filledBy() != null) {
            add(
                    table,
                    true,
                    "the database computes the column " + column.name(),
                    "Set " + attribute + " in a @PrePersist and @PreUpdate method.");
        } else if (column.byDefault() != null && basic.rules().onInsert() == null) {
            // Hibernate's inserts name every column, so a default applies only where one is left out.
            boolean applies = !group.path().isEmpty()
                    && (!Attribute.last(group.path()).is(Attribute.Trait.INSERTABLE)
                            || tables.unit.persister(table.model().type()).isDynamicInsert());
            add(
                    table,
                    applies,
                    "the column " + column.name() + " has a default",
                    "Add @ColumnDefault(\"" + column.byDefault().replaceAll("::[\\w ]+$", "") + "\") to " + attribute
                            + ".");
        }
    }

    private void checkSize(CopiedTable table, ColumnGroup group, ColumnBinding column) {
        DefinedColumn defined = column.defined;
        boolean stated = ColumnRules.of(group.value()).fit() != null;
        if (!stated
                && column.isText
                && defined.type() == Types.VARCHAR
                && defined.size() < Objects.requireNonNullElse(column.size.getLength(), 0L)) {
            add(
                    table,
                    false,
                    "the column " + defined.name() + " takes " + defined.size() + " characters at most",
                    "Add @Column(length = " + defined.size() + ") to " + table.attributeOf(group) + ".");
        }
        if (!stated
                && (defined.type() == Types.DECIMAL || defined.type() == Types.NUMERIC)
                && defined.scale() > 0
                && defined.size() > 0) {
            add(
                    table,
                    defined.scale() != Objects.requireNonNullElse(column.size.getScale(), 2),
                    "the column " + defined.name() + " rounds to " + defined.scale() + " decimals",
                    "Add @Column(precision = " + defined.size() + ", scale = " + defined.scale() + ") to "
                            + table.attributeOf(group) + ".");
        }
    }

    private void checkCollation(CopiedTable table, String attribute, Collation mapped, ColumnBinding column) {
        if (!column.isText) {
            return;
        }
        Collation real = collationOf(column.defined);
        String problem = "the column " + column.defined.name();
        if (real == mapped) {
            if (real == Collation.BINARY) {
                exact.add(attribute);
            }
        } else if (EnumSet.of(real, mapped)
                .equals(EnumSet.of(Collation.IGNORE_CASE_AND_ACCENTS, Collation.IGNORE_CASE_ACCENTS_AND_PADDING))) {
            // Upgraded databases mix the two, and native SQL needs one collation for all columns.
            add(
                    table,
                    false,
                    problem + (mapped.covers(real) ? " counts" : " ignores") + " spaces at the end of a text, unlike "
                            + attribute,
                    "Trim what is stored and what is looked for.");
        } else {
            collations
                    .computeIfAbsent(nameOf(column.defined), unused -> new ArrayList<>())
                    .add(new TableCopy.Finding(
                            table.name(),
                            problem + " is compared " + (real == Collation.BINARY ? "exactly" : "without case"),
                            "Add "
                                    + switch (real) {
                                        case IGNORE_CASE -> "@IgnoreCase";
                                        case IGNORE_CASE_AND_ACCENTS -> "@IgnoreCase(accents = true)";
                                        default -> "@Collate(\"" + nameOf(column.defined) + "\")";
                                    }
                                    + " to " + attribute + ".",
                            true));
        }
    }

    private static Collation collationOf(DefinedColumn column) {
        return Collation.named(nameOf(column));
    }

    /** One that has a language's own rules counts as the nearest. */
    private static String nameOf(DefinedColumn column) {
        String name = Objects.requireNonNullElse(column.collation(), "binary");
        try {
            return Collation.named(name) == Collation.BINARY ? "binary" : name;
        } catch (IllegalArgumentException e) {
            return name.endsWith("_as_ci")
                    ? "ci"
                    : name.endsWith("_ai_ci") ? "ai_ci" : name.endsWith("_ci") ? "utf8mb4_unicode_ci" : "binary";
        }
    }

    /** Where most of a database ignores case, as MySQL's does, one setting says so. */
    void finish() {
        String commonest = collations.keySet().stream()
                .max(Comparator.comparing(
                        name -> Objects.requireNonNull(collations.get(name)).size()))
                .orElse("");
        collations.forEach((name, columns) -> {
            if (!name.equals(commonest) || name.equals("binary") || columns.size() <= Math.max(1, exact.size())) {
                findings.addAll(columns);
            } else {
                findings.add(new TableCopy.Finding(
                        columns.stream()
                                .map(TableCopy.Finding::table)
                                .distinct()
                                .limit(NAMED_COLUMNS)
                                .collect(joining(", ")),
                        columns.size() + " text columns are compared without case",
                        "Set kindred.collation=" + name
                                + (exact.isEmpty()
                                        ? ""
                                        : ", and add @Collate(\"binary\") to " + String.join(", ", exact))
                                + ".",
                        true));
            }
        });
    }
}
