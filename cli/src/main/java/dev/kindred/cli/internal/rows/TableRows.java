package dev.kindred.cli.internal.rows;

import dev.kindred.cli.internal.rows.CsvLines.CsvLine;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.spi.Row;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file, under the names in its header. Empty cells are left out. */
final class TableRows implements RowSource {
    private static final Pattern TOTAL = Pattern.compile("(?i)((grand )?totals?|sum|summe|gesamt):?");

    private final CsvLines lines;
    private final CsvLine header;
    private final List<String> names;
    private final boolean writtenByKindred;
    private final @Nullable Long toLine;

    TableRows(TextFile file, ImportOptions options, List<String> notes) throws IOException {
        this.lines = TableLayout.dialect(file, options);
        this.header = TableLayout.header(lines, options);
        this.toLine = options.toLine;
        this.writtenByKindred = header.cells().contains(Query.KEY);
        List<String> all = new ArrayList<>();
        for (String cell : header.cells()) {
            String name = text(cell, header).strip();
            if (!name.isEmpty() && all.contains(name)) {
                throw RowSource.error(
                        header.number(),
                        "Two columns are named '" + name
                                + "'. Rename one, or say where the header is with --header-line.");
            }
            all.add(name);
        }
        while (all.get(all.size() - 1).isEmpty()) {
            all.remove(all.size() - 1);
        }
        this.names = all;
        if (header.number() > 1) {
            notes.add("Line " + header.number() + " is the header; what stands above it is left out.");
        }
    }

    List<String> names() {
        return names.stream().filter(name -> !name.isEmpty()).toList();
    }

    @Override
    public Character delimiter() {
        return lines.delimiter();
    }

    @Override
    public void forEach(Consumer<Row> action) throws IOException {
        // Each row waits for the next, since the last one may be a line of totals.
        Deque<CsvLine> held = new ArrayDeque<>();
        lines.read(line -> {
            if (toLine != null && line.number() > toLine) {
                return false;
            }
            boolean repeatsHeader = names.size() > 1 && line.cells().equals(header.cells());
            if (line.number() > header.number() && !repeatsHeader) {
                if (!held.isEmpty()) {
                    action.accept(row(held.remove()));
                }
                held.add(line);
            }
            return toLine == null || line.number() < toLine;
        });
        for (CsvLine last : held) {
            String first = last.cells().stream()
                    .filter(cell -> !cell.isBlank())
                    .findFirst()
                    .orElseThrow()
                    .strip();
            if (toLine == null && TOTAL.matcher(first).matches()) {
                throw RowSource.error(
                        last.number(),
                        "This looks like a line of totals. Leave it out with --to-line %d, or keep it with --to-line %d."
                                .formatted(last.number() - 1, last.number()));
            }
            action.accept(row(last));
        }
    }

    private Row row(CsvLine line) {
        if (line.cells().size() < names.size()) {
            throw RowSource.error(
                    line.number(),
                    "The row has %d of the %d cells that the header in line %d names. Complete it, or stop before it with --to-line."
                            .formatted(line.cells().size(), names.size(), header.number()));
        }
        List<String> filled = new ArrayList<>(names.size());
        List<@Nullable Object> cells = new ArrayList<>(names.size());
        for (int i = 0; i < line.cells().size(); i++) {
            String cell = line.cells().get(i);
            if (cell.isBlank()) {
                continue;
            }
            if (i >= names.size() || names.get(i).isEmpty()) {
                throw RowSource.error(
                        line.number(),
                        "Cell %d has no name in the header, line %d. Name the column, quote any cell with '%s' in it, or give --header-line or --delimiter."
                                .formatted(i + 1, header.number(), lines.delimiter()));
            }
            filled.add(names.get(i));
            cells.add(text(cell, line));
        }
        return new Row(line.number(), filled, cells);
    }

    private String text(String cell, CsvLine line) {
        lines.file().checked(cell, line.number());
        return writtenByKindred ? Formulas.restore(cell) : cell;
    }
}
