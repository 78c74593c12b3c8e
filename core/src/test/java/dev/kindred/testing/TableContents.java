package dev.kindred.testing;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What SQL sees of a unit, as text that two providers agree on if they have the same tables and rows. */
public final class TableContents {
    private TableContents() {}

    /** The columns and the sorted rows of each table, but for those of id generators. */
    public static Map<String, List<String>> of(Connection connection, Predicate<String> wanted) throws SQLException {
        Map<String, List<String>> tables = new TreeMap<>();
        try (ResultSet names = connection.getMetaData().getTables(null, null, null, new String[] {"BASE TABLE"});
                Statement statement = connection.createStatement()) {
            while (names.next()) {
                String schema = names.getString("TABLE_SCHEM");
                String name = names.getString("TABLE_NAME");
                if (wanted.test(name.toUpperCase(Locale.ROOT))
                        && !schema.equalsIgnoreCase("information_schema")
                        && !name.matches("(?i)hibernate_sequences|HTE?_.*")) {
                    try (ResultSet rows = statement.executeQuery("select * from \"" + schema + "\".\"" + name + "\"")) {
                        List<String> lines = new ArrayList<>(rows(rows));
                        Collections.sort(lines);
                        List<String> columns = new ArrayList<>();
                        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                            columns.add(rows.getMetaData().getColumnName(i).toUpperCase(Locale.ROOT));
                        }
                        lines.add(0, columns.toString());
                        tables.put(name.toUpperCase(Locale.ROOT), lines);
                    }
                }
            }
        }
        return tables;
    }

    /** In the result's order. */
    public static List<String> rows(ResultSet rows) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner(" | ");
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                Object value = rows.getObject(i);
                line.add(
                        value instanceof BigDecimal decimal
                                ? decimal.stripTrailingZeros().toPlainString()
                                : value instanceof OffsetDateTime time
                                        ? time.toInstant().toString()
                                        : value instanceof byte[] || value instanceof java.sql.Blob
                                                ? HexFormat.of().formatHex(rows.getBytes(i))
                                                : String.valueOf(rows.getString(i)));
            }
            lines.add(line.toString());
        }
        return lines;
    }
}
