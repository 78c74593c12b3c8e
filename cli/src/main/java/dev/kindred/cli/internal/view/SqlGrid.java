package dev.kindred.cli.internal.view;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.SqlRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a query in SQL.
 *
 * @param cut whether the query has more
 */
public record SqlGrid(List<String> columns, List<List<Value>> rows, boolean cut) {
    private static final int ROWS = 500;
    private static final int TIMEOUT_SECONDS = 60;
    private static final int CELL_LENGTH = 200;
    private static final int LONE_CELL_LENGTH = 5_000;

    /** @param type its class in the style sheet */
    public record Value(String text, String type) {}

    public static SqlGrid of(Admin admin, String sql, String namespace) {
        List<String> columns = new ArrayList<>();
        List<List<Value>> rows = new ArrayList<>();
        long count = admin.sql(
                new SqlRequest(sql, null, namespace, null, ROWS + 1, TIMEOUT_SECONDS), new SqlRequest.Results() {
                    @Override
                    public void columns(List<String> names) {
                        columns.addAll(names);
                    }

                    @Override
                    public void row(List<@Nullable Object> values) {
                        rows.add(values.stream()
                                .map(value -> new Value(
                                        Display.cell(value, values.size() == 1 ? LONE_CELL_LENGTH : CELL_LENGTH),
                                        value == null ? "null" : value instanceof Number ? "number" : "string"))
                                .toList());
                    }
                });
        return new SqlGrid(columns, rows.subList(0, Math.min(ROWS, rows.size())), count > ROWS);
    }

    public boolean isNumeric(int column) {
        return rows.stream().anyMatch(row -> row.get(column).type().equals("number"));
    }
}
