package dev.kindred.datastore.internal.reporting;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.table.ColumnAccess;
import dev.kindred.datastore.internal.table.ColumnSource;
import dev.kindred.datastore.internal.table.EntityTable;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.h2.tools.SimpleResultSet;
import org.jspecify.annotations.Nullable;

/** Primary and foreign keys as JDBC lists them. A foreign key is a set of columns that hold the id in one reference. */
final class TableKeys {
    private static final Set<String> NUMBERS = Set.of("KEY_SEQ", "UPDATE_RULE", "DELETE_RULE", "DEFERRABILITY");

    private final List<EntityTable> tables;
    private final DatabaseMetaData engine;
    private final String catalog;

    TableKeys(List<EntityTable> tables, Connection connection) throws SQLException {
        this.tables = tables.stream()
                .sorted(Comparator.comparing(EntityTable::toString, String.CASE_INSENSITIVE_ORDER))
                .toList();
        this.engine = connection.getMetaData();
        this.catalog = connection.getCatalog();
    }

    /** A null schema stands for any. */
    ResultSet primary(@Nullable String schema, String name) throws SQLException {
        SimpleResultSet rows = listing("TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME KEY_SEQ PK_NAME");
        for (EntityTable table : named(schema, name)) {
            List<Integer> key = table.primaryKey();
            for (int column : key.stream()
                    .sorted(Comparator.comparing(
                            each -> table.columns().get(each).name()))
                    .toList()) {
                rows.addRow(
                        catalog,
                        schemaOf(table),
                        folded(table.name()),
                        nameOf(table, column),
                        (short) (key.indexOf(column) + 1),
                        primaryKeyName(table));
            }
        }
        return rows;
    }

    /** A null schema or table stands for any. */
    ResultSet foreign(
            @Nullable String targetSchema, @Nullable String targetName, @Nullable String schema, @Nullable String name)
            throws SQLException {
        SimpleResultSet rows = listing(
                "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME KEY_SEQ UPDATE_RULE DELETE_RULE FK_NAME PK_NAME DEFERRABILITY");
        for (EntityTable target : named(targetSchema, targetName)) {
            if (isRoot(target)) {
                for (EntityTable table : named(schema, name)) {
                    addForeign(rows, table, target);
                }
            }
        }
        return rows;
    }

    private void addForeign(SimpleResultSet rows, EntityTable table, EntityTable target) throws SQLException {
        Map<ColumnSource, String> names = new HashMap<>();
        for (int column = 0; column < table.columns().size(); column++) {
            ColumnSource.IdPart id = idIn(table, column);
            boolean ownId = id != null && id.reference() instanceof ColumnSource.OwnKey && isRoot(table);
            int referenced = id == null
                            || ownId
                            || !id.format().kind().equals(target.rows().kind())
                    ? -1
                    : ownId(target, id.part());
            if (id != null && referenced >= 0) {
                names.putIfAbsent(
                        id.reference(),
                        folded(table.name() + "_" + table.columns().get(column).name() + "_FK"));
                rows.addRow(
                        catalog,
                        schemaOf(target),
                        folded(target.name()),
                        nameOf(target, referenced),
                        catalog,
                        schemaOf(table),
                        folded(table.name()),
                        nameOf(table, column),
                        (short) (id.part() + 1),
                        (short) DatabaseMetaData.importedKeyNoAction,
                        (short) DatabaseMetaData.importedKeyNoAction,
                        names.get(id.reference()),
                        primaryKeyName(target),
                        (short) DatabaseMetaData.importedKeyNotDeferrable);
            }
        }
    }

    /** Whether a table has a row for every entity of its kind. */
    private static boolean isRoot(EntityTable table) {
        return table.rows().areEntities() && table.rows().classes().isEmpty();
    }

    private static ColumnSource.@Nullable IdPart idIn(EntityTable table, int column) {
        return ColumnAccess.of(table, column).id();
    }

    private static int ownId(EntityTable table, int part) {
        return table.primaryKey().stream()
                .filter(column -> {
                    ColumnAccess access = ColumnAccess.of(table, column);
                    return access.isOwnId() && requireNonNull(access.id()).part() == part;
                })
                .findFirst()
                .orElse(-1);
    }

    private List<EntityTable> named(@Nullable String schema, @Nullable String name) throws SQLException {
        List<EntityTable> found = new ArrayList<>();
        for (EntityTable table : tables) {
            if ((name == null || name.equalsIgnoreCase(table.name()))
                    && (schema == null || schema.isEmpty() || schema.equalsIgnoreCase(schemaOf(table)))) {
                found.add(table);
            }
        }
        return found;
    }

    private String schemaOf(EntityTable table) throws SQLException {
        return !table.schema().isEmpty() ? folded(table.schema()) : folded("PUBLIC");
    }

    private String nameOf(EntityTable table, int column) throws SQLException {
        return folded(table.columns().get(column).name());
    }

    private String primaryKeyName(EntityTable table) throws SQLException {
        return folded(table.name()) + "_PRIMARY_KEY";
    }

    private String folded(String name) throws SQLException {
        return engine.storesUpperCaseIdentifiers()
                ? name.toUpperCase(Locale.ROOT)
                : engine.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private static SimpleResultSet listing(String columns) {
        SimpleResultSet rows = new SimpleResultSet();
        for (String column : columns.split(" ", -1)) {
            rows.addColumn(column, NUMBERS.contains(column) ? Types.SMALLINT : Types.VARCHAR, 0, 0);
        }
        return rows;
    }
}
