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
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file, under the names in its header. Empty cells are left out, unless the file has its own mark for null. */
final class TableRows implements RowSource {
    private static final Pattern TOTAL = Pattern.compile("(?i)((grand )?totals?|sum|summe|gesamt):?");

    private static final Pattern OBJECT_ID = Pattern.compile("ObjectId\\(\"?(\\p{XDigit}{24})\"?\\)");

    /** The name for the row labels that pandas and R write without one. */
    private static final String LABELS = "index";

    private final CsvLines lines;
    private final boolean skipsFirstCell;
    private final boolean keepsEmptyCells;
    private final CsvLine header;
    private final List<String> names;
    private final boolean writtenByKindred;
    private final @Nullable Long toLine;

    TableRows(TextFile file, ImportOptions options, List<String> notes) throws IOException {
        this.lines = TableLayout.dialect(file, options, notes);
        this.keepsEmptyCells = Quoting.DUMP_NULL.equals(lines.quoting().nullText());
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
        boolean labelled = hasRowLabels(all);
        String labels = Stream.iterate(LABELS, name -> "row_" + name)
                .filter(name -> !all.contains(name))
                .findFirst()
                .orElseThrow();
        this.skipsFirstCell = labelled && !labels.equals(options.key) && firstCellsCountRows();
        if (labelled) {
            if (!all.get(0).isEmpty()) {
                all.add(0, "");
            }
            all.set(0, skipsFirstCell ? "" : labels);
            notes.add(
                    skipsFirstCell
                            ? "The first column has no name and only counts the rows, so it is left out."
                            : "The first column has no name, and is read as '" + labels + "'.");
        }
        while (!all.isEmpty() && all.get(all.size() - 1).isEmpty()) {
            all.remove(all.size() - 1);
        }
        this.names = all;
        if (header.number() > 1) {
            notes.add("Line " + header.number() + " is the header; what stands above it is left out.");
        }
    }

    /** The header has an empty cell above them or, from R's write.table, none. */
    private boolean hasRowLabels(List<String> named) throws IOException {
        List<CsvLine> rows = lines.sample().stream().filter(this::isRow).toList();
        if (rows.isEmpty() || rows.stream().anyMatch(row -> row.cells().get(0).isBlank())) {
            return false;
        }
        return named.get(0).isEmpty()
                || (lines.file().start().startsWith("\"")
                        && rows.stream().allMatch(row -> row.cells().size() == named.size() + 1)
                        && rows.stream()
                                .anyMatch(row -> !row.cells().get(named.size()).isBlank()));
    }

    private boolean firstCellsCountRows() throws IOException {
        var count = new Predicate<CsvLine>() {
            long next = -1;
            boolean holds = true;

            @Override
            public boolean test(CsvLine line) {
                if (isRow(line)) {
                    String label = line.cells().get(0).strip();
                    next = next >= 0 ? next : label.equals("0") ? 0 : 1;
                    holds = label.equals(Long.toString(next++));
                }
                return holds;
            }
        };
        lines.read(count);
        return count.holds;
    }

    private boolean isRow(CsvLine line) {
        boolean repeatsHeader = line.cells().equals(header.cells()) && header.filled() > 1;
        return line.number() > header.number() && !repeatsHeader;
    }

    @Override
    public boolean marksNulls() {
        return writtenByKindred || lines.quoting().nullText() != null;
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
            if (isRow(line)) {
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
                    "The row has %d of the %d cells that %s names. Complete it, or stop before it with --to-line."
                            .formatted(line.cells().size(), names.size(), origin()));
        }
        List<String> filled = new ArrayList<>(names.size());
        List<@Nullable Object> cells = new ArrayList<>(names.size());
        for (int i = skipsFirstCell ? 1 : 0; i < line.cells().size(); i++) {
            String cell = line.cells().get(i);
            boolean unnamed = i >= names.size() || names.get(i).isEmpty();
            if (cell.isBlank() && (unnamed || !keepsEmptyCells)) {
                continue;
            }
            if (unnamed) {
                throw RowSource.error(
                        line.number(),
                        "Cell %d has no name in %s. Name the column, quote any cell with '%s' in it, or give --header-line or --delimiter."
                                .formatted(i + 1, origin(), lines.delimiter()));
            }
            filled.add(names.get(i));
            cells.add(cell.equals(CsvLines.NULL) ? null : text(cell, line));
        }
        return new Row(line.number(), filled, cells);
    }

    private String origin() {
        return header.number() == 0 ? "--columns" : "the header in line " + header.number();
    }

    private String text(String cell, CsvLine line) {
        lines.file().checked(cell, line.number());
        if (cell.startsWith("ObjectId(")
                && !writtenByKindred
                && OBJECT_ID.matcher(cell).matches()) {
            return OBJECT_ID.matcher(cell).replaceFirst("$1");
        }
        return writtenByKindred ? Formulas.restore(cell) : cell;
    }
}
