package dev.kindred.cli.internal.view;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One page of a query's results, with only as much of each entity as is shown.
 * @param columns those that are shown, from {@code firstColumn} of {@code allColumns} on
 * @param next where the following page starts, if there is one
 * @param before how many results the earlier pages had
 */
public record Grid(
        List<String> columns,
        int firstColumn,
        int allColumns,
        @Nullable Cursor start,
        List<Line> lines,
        long before,
        @Nullable Cursor next,
        Explanation explanation) {
    private static final int LINES = 50;
    public static final int COLUMNS = 50;

    /** One entity. */
    public record Line(Key key, Map<String, Cell> cells) {}

    public static Grid of(Datastore datastore, Query query, @Nullable Cursor start, long before, int firstColumn) {
        Query page = (start == null ? query : query.startAt(start).offset(0))
                .limit(Math.max(0, Math.min(query.limit() - before, LINES + 1)));
        Set<String> seen = new HashSet<>();
        Set<String> columns = new LinkedHashSet<>();
        List<Line> lines = new ArrayList<>();
        try (Results results = datastore.run(page)) {
            while (lines.size() < LINES && results.hasNext()) {
                Entity entity = results.next();
                Map<String, Cell> cells = new HashMap<>();
                entity.properties().forEach((name, value) -> {
                    if ((seen.add(name) && seen.size() > firstColumn && columns.size() < COLUMNS)
                            || columns.contains(name)) {
                        columns.add(name);
                        cells.put(name, Cell.brief(value));
                    }
                });
                lines.add(new Line(entity.key(), cells));
            }
            Cursor end = results.cursor();
            return new Grid(
                    List.copyOf(columns),
                    firstColumn,
                    seen.size(),
                    start,
                    lines,
                    before,
                    results.hasNext() ? end : null,
                    results.explain());
        }
    }

    /** Whether a column holds nothing but numbers, and is set to the right. */
    public boolean isNumeric(String column) {
        return lines.stream()
                .map(line -> line.cells().get(column))
                .filter(Objects::nonNull)
                .allMatch(cell -> cell.type().matches("integer|double|decimal|null"));
    }
}
