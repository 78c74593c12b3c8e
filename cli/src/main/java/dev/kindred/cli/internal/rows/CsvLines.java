package dev.kindred.cli.internal.rows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The records of a table in one dialect, each with the line that it starts on. */
record CsvLines(TextFile file, char delimiter, boolean spaced, Quoting quoting) {
    /** The line with which PostgreSQL ends a table's rows. */
    static final String END_OF_COPY = "\\.";

    /** The cell that the file marks as null. Unicode keeps the character for such uses. */
    static final String NULL = "\uFDD0";

    private static final int SAMPLE_LINES = 100;

    record CsvLine(long number, List<String> cells) {
        int filled() {
            return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        /** Whether only the first cell is empty, as in a header over row labels. */
        boolean lacksFirst() {
            return cells.get(0).isBlank() && filled() == cells.size() - 1;
        }

        boolean isEmpty() {
            for (String cell : cells) {
                if (!cell.isBlank()) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Gives each line that is not empty to {@code goesOn}, until that says false. */
    void read(Predicate<CsvLine> goesOn) throws IOException {
        long number = 1;
        CSVFormat format = quoting.format()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(spaced)
                .get();
        try (CSVParser parser = format.parse(quoting.prepared(file.open()))) {
            for (CSVRecord record : parser) {
                String[] cells = record.values();
                for (int i = 0; i < cells.length; i++) {
                    cells[i] = cells[i] != null ? quoting.unescaped(cells[i]) : quoting.nullText() == null ? "" : NULL;
                }
                CsvLine line = new CsvLine(number, Arrays.asList(cells));
                boolean endsCopy = cells.length == 1 && cells[0].equals(END_OF_COPY);
                if (!line.isEmpty() && !endsCopy && !goesOn.test(line)) {
                    return;
                }
                number = parser.getCurrentLineNumber() + 1;
                file.startRow(number);
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw RowSource.error(
                        number,
                        "A quote is not closed, or text follows a closing quote. A quote inside a quoted cell must be doubled. If quotes are just text in this file, give --quotes false.");
            }
            throw e;
        }
    }

    /** The first lines, as far as they can be read in this dialect. */
    List<CsvLine> sample() throws IOException {
        List<CsvLine> lines = new ArrayList<>();
        try {
            read(line -> lines.add(line) && lines.size() < SAMPLE_LINES);
            return lines;
        } catch (IllegalArgumentException e) {
            // In the right dialect, the full reading reports it.
            return lines;
        }
    }
}
