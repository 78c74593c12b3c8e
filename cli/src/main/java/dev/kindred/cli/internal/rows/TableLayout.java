package dev.kindred.cli.internal.rows;

import dev.kindred.cli.internal.rows.CsvLines.CsvLine;
import dev.kindred.datastore.Query;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds a table's delimiter and header in its first lines. */
final class TableLayout {
    private static final Pattern DECLARED_DELIMITER = Pattern.compile("(?i)\"?sep=(.)\"?[\r\n]");
    private static final Pattern NUMERIC = Pattern.compile("\\s*-?[0-9][0-9.,:/TZ+ -]*");

    private TableLayout() {}

    static CsvLines dialect(TextFile file, ImportOptions options, List<String> notes) throws IOException {
        char delimiter = delimiter(file, options);
        Quoting quoting = QuotingSurvey.of(file, delimiter, options, notes);
        List<CsvLine> sample = new CsvLines(file, delimiter, false, quoting).sample();
        // Spaces are part of a cell, unless one follows every delimiter.
        boolean spaced = sample.stream()
                        .allMatch(line ->
                                line.cells().stream().skip(1).allMatch(cell -> cell.isEmpty() || cell.startsWith(" ")))
                || sample.stream()
                        .limit(1)
                        .anyMatch(line -> line.cells().size() > 1
                                && line.cells().stream().skip(1).allMatch(cell -> cell.matches(" \\S(.*\\S)?")));
        return new CsvLines(
                file,
                delimiter,
                spaced && sample.stream().anyMatch(line -> line.cells().size() > 1),
                quoting);
    }

    private static char delimiter(TextFile file, ImportOptions options) throws IOException {
        if (options.delimiter != null) {
            String given = options.delimiter.equalsIgnoreCase("tab") || options.delimiter.equals("\\t")
                    ? "\t"
                    : options.delimiter;
            if (given.length() != 1) {
                throw new IllegalArgumentException("--delimiter takes one character, or 'tab'.");
            }
            return given.charAt(0);
        }
        Matcher declared = DECLARED_DELIMITER.matcher(file.start());
        if (declared.lookingAt()) {
            return declared.group(1).charAt(0);
        }
        char best = ',';
        long bestScore = 0;
        // In a tie the rarer character wins: commas also stand in text and in numbers.
        for (char candidate : new char[] {'\t', ';', ',', '|'}) {
            long score = score(new CsvLines(file, candidate, true, Quoting.STANDARD).sample());
            if (score == 0 || candidate == '\t') {
                Quoting other = candidate == '\t' ? Quoting.NONE : new Quoting(true, true, null, false);
                List<CsvLine> sample = new CsvLines(file, candidate, true, other).sample();
                // Tabs inside the quoted cells of a CSV file are not in its header.
                score = sample.isEmpty() || sample.get(0).cells().size() == 1 ? score : Math.max(score, score(sample));
            }
            if (score > bestScore) {
                best = candidate;
                bestScore = score;
            }
        }
        return best;
    }

    /** The most lines that have the same number of cells, if they are not just a few in a single column. */
    private static long score(List<CsvLine> sample) {
        Map<Integer, Long> linesByWidth = sample.stream()
                .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()));
        long single = Objects.requireNonNullElse(linesByWidth.remove(1), 0L);
        long most =
                linesByWidth.values().stream().mapToLong(count -> count).max().orElse(0);
        return most > single
                        || (most > 1 && sample.get(sample.size() - 1).cells().size() > 1)
                ? most
                : 0;
    }

    static CsvLine header(CsvLines lines, ImportOptions options) throws IOException {
        if (options.columns != null) {
            return new CsvLine(
                    Objects.requireNonNullElse(options.headerLine, 0L), List.of(options.columns.split(",", -1)));
        }
        if (options.headerLine != null) {
            return lineAt(lines, options.headerLine);
        }
        List<CsvLine> sample = new ArrayList<>(lines.sample());
        if (DECLARED_DELIMITER.matcher(lines.file().start()).lookingAt() && !sample.isEmpty()) {
            sample.remove(0);
        }
        if (sample.isEmpty()) {
            lines.read(line -> false);
            throw new IllegalArgumentException("The file is empty. Its first line must name the columns.");
        }
        int typical = sample.stream().mapToInt(CsvLine::filled).sorted().toArray()[sample.size() / 2];
        String key = ColumnNames.fold(Objects.requireNonNullElse(options.key, Query.KEY));
        Optional<CsvLine> withKey = sample.stream()
                .filter(line -> line.filled() >= Math.min(2, typical)
                        && line.cells().stream()
                                .anyMatch(cell -> ColumnNames.fold(cell).equals(key)))
                .findFirst();
        if (withKey.isPresent()) {
            return withKey.get();
        }
        int titles = titleLines(sample, typical);
        CsvLine header = sample.get(titles);
        // A spreadsheet that separates by semicolons puts no quotes around "Smith, John".
        if (titles == 1
                && options.delimiter == null
                && lines.delimiter() == ','
                && lines.spaced()
                && sample.get(0).cells().size() == 1
                && header.number() == sample.get(0).number() + 1) {
            throw RowSource.error(
                    sample.get(0).number(),
                    "This may be a title, or the name of a single column with commas in its cells. For a title give --header-line %d, and else --delimiter ';'."
                            .formatted(header.number()));
        }
        for (String cell : header.cells()) {
            if (NUMERIC.matcher(cell).matches() || cell.equals(CsvLines.NULL)) {
                throw RowSource.error(
                        header.number(),
                        "This should name the columns, but has '"
                                + (cell.equals(CsvLines.NULL) ? lines.quoting().nullText() : cell.strip())
                                + "'. Name them with --columns, or say where the header is with --header-line.");
            }
        }
        return header;
    }

    /** A title has one cell. A label with its value has two, and counts only if an empty line sets the table off. */
    private static int titleLines(List<CsvLine> sample, int typical) {
        int count = 0;
        for (int i = 0; i < sample.size() - 1 && sample.get(i).filled() <= 2; i++) {
            boolean setOff = sample.get(i + 1).number() > sample.get(i).number() + 1;
            if (sample.get(i).filled() + (sample.get(i).lacksFirst() ? 1 : 0) < typical
                    && (setOff || (count == i && sample.get(i).filled() == 1))) {
                count = i + 1;
            }
        }
        return count;
    }

    private static CsvLine lineAt(CsvLines lines, long number) throws IOException {
        List<CsvLine> found = new ArrayList<>();
        lines.read(line -> {
            if (line.number() == number) {
                found.add(line);
            }
            return line.number() < number;
        });
        if (found.isEmpty()) {
            throw RowSource.error(
                    number, "There is no header here. Give --header-line the line with the names of the columns.");
        }
        return found.get(0);
    }
}
