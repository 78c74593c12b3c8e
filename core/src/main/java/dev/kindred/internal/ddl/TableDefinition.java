package dev.kindred.internal.ddl;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A table as its database describes it. Lists of columns have their names in lower case.
 *
 * @param columns by their names in lower case
 * @param checks the condition of each, by its name
 * @param foreignKeys its own
 * @param referrers those of any table that lead to it */
public record TableDefinition(
        TableName name,
        Map<String, DefinedColumn> columns,
        List<DefinedIndex> indexes,
        List<ForeignKey> foreignKeys,
        List<ForeignKey> referrers,
        Map<String, String> checks,
        List<String> triggers) {
    /** @param filledBy IDENTITY, GENERATED or ON UPDATE, if the database fills it in such a way */
    public record DefinedColumn(
            String name,
            int type,
            int size,
            int scale,
            boolean nullable,
            @Nullable String byDefault,
            @Nullable String collation,
            @Nullable String filledBy) {}
    /** @param columns a part that is an expression is in none of the table's
     * @param condition that of a partial index */
    public record DefinedIndex(
            String name,
            List<String> columns,
            boolean unique,
            @Nullable String condition) {}
    /** @param onDelete CASCADE or SET NULL, if it is one of them */
    public record ForeignKey(
            String name,
            String table,
            List<String> columns,
            @Nullable String onDelete) {}

    private record IndexColumn(
            String index,
            String column,
            boolean unique,
            @Nullable String condition) {}

    private record KeyPart(String name, String table, String column, int rule) {}

    private record Extras(
            String column,
            @Nullable String byDefault,
            @Nullable String collation,
            @Nullable String filledBy) {}

    public static TableDefinition read(SqlDatabase database, TableName table) throws SQLException {
        DatabaseMetaData jdbc = database.connection().getMetaData();
        boolean mySql = table.product() == Product.MYSQL;
        String catalog = mySql ? table.schema() : null;
        String schema = mySql ? null : table.schema();
        return new TableDefinition(
                table,
                columnsOf(database, table),
                indexesIn(jdbc.getIndexInfo(catalog, schema, table.name(), false, true)),
                keysIn(jdbc.getImportedKeys(catalog, schema, table.name())),
                keysIn(jdbc.getExportedKeys(catalog, schema, table.name())),
                checksOf(database, table),
                database.list(
                        "SELECT DISTINCT TRIGGER_NAME FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?",
                        row -> row.getString(1),
                        table.schema(),
                        table.name()));
    }

    private static Map<String, DefinedColumn> columnsOf(SqlDatabase database, TableName table) throws SQLException {
        Map<String, Extras> extras = new HashMap<>();
        database.list(
                        table.product().columns,
                        row -> new Extras(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                        table.schema(),
                        table.name())
                .forEach(found -> extras.put(found.column, found));
        Map<String, DefinedColumn> columns = new LinkedHashMap<>();
        try (java.sql.Statement statement = database.connection().createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table.sql() + " WHERE 1 = 0")) {
            java.sql.ResultSetMetaData shape = none.getMetaData();
            for (int i = 1; i <= shape.getColumnCount(); i++) {
                String name = shape.getColumnLabel(i);
                Extras more = extras.getOrDefault(name, new Extras(name, null, null, null));
                columns.put(
                        folded(name),
                        new DefinedColumn(
                                name,
                                shape.getColumnType(i),
                                shape.getPrecision(i),
                                shape.getScale(i),
                                shape.isNullable(i) != java.sql.ResultSetMetaData.columnNoNulls,
                                "NULL".equalsIgnoreCase(more.byDefault) ? null : more.byDefault,
                                more.collation,
                                more.filledBy));
            }
        }
        return columns;
    }

    private static List<DefinedIndex> indexesIn(ResultSet rows) throws SQLException {
        Map<String, List<IndexColumn>> parts = new TreeMap<>();
        SqlDatabase.all(
                        rows,
                        row -> new IndexColumn(
                                String.valueOf(row.getString("INDEX_NAME")),
                                folded(Objects.toString(row.getString("COLUMN_NAME"), "an expression")),
                                !row.getBoolean("NON_UNIQUE"),
                                row.getString("FILTER_CONDITION")))
                .forEach(part -> parts.computeIfAbsent(part.index, unused -> new ArrayList<>())
                        .add(part));
        return parts.values().stream()
                .map(all -> new DefinedIndex(
                        all.get(0).index,
                        all.stream().map(IndexColumn::column).toList(),
                        all.get(0).unique,
                        all.get(0).condition == null || all.get(0).condition.isEmpty() ? null : all.get(0).condition))
                .toList();
    }

    private static List<ForeignKey> keysIn(ResultSet rows) throws SQLException {
        Map<String, List<KeyPart>> parts = new TreeMap<>();
        SqlDatabase.all(
                        rows,
                        row -> new KeyPart(
                                row.getString("FK_NAME"),
                                row.getString("FKTABLE_NAME"),
                                folded(row.getString("FKCOLUMN_NAME")),
                                row.getInt("DELETE_RULE")))
                .forEach(part -> parts.computeIfAbsent(part.table + "." + part.name, unused -> new ArrayList<>())
                        .add(part));
        return parts.values().stream()
                .map(all -> new ForeignKey(
                        all.get(0).name,
                        all.get(0).table,
                        all.stream().map(KeyPart::column).toList(),
                        switch (all.get(0).rule) {
                            case DatabaseMetaData.importedKeyCascade -> "CASCADE";
                            case DatabaseMetaData.importedKeySetNull -> "SET NULL";
                            default -> null;
                        }))
                .toList();
    }

    /** MySQL before 8.0.16 has no checks, and no view of them. */
    private static Map<String, String> checksOf(SqlDatabase database, TableName table) throws SQLException {
        Map<String, String> checks = new TreeMap<>();
        DatabaseMetaData jdbc = database.connection().getMetaData();
        boolean maria = jdbc.getDatabaseProductVersion().contains("MariaDB");
        if (table.product() != Product.MYSQL || maria || jdbc.getDatabaseMajorVersion() >= 8) {
            // MariaDB names a check within its table, and MySQL within its schema.
            database.list(
                            table.product().checks + (maria ? " AND c.table_name = t.table_name" : ""),
                            row -> Map.entry(row.getString(1), row.getString(2)),
                            table.schema(),
                            table.name())
                    .forEach(check -> checks.put(check.getKey(), check.getValue()));
        }
        return checks;
    }

    public static String folded(String name) {
        return name.replace("\"", "").toLowerCase(Locale.ROOT);
    }
}
