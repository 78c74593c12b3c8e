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
record CsvLines(TextFile file, char delimiter, boolean spaced) {
    private static final int SAMPLE_LINES = 100;

    record CsvLine(long number, List<String> cells) {
        int filled() {
            return (int) cells.stream().filter(cell -> !cell.isBlank()).count();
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
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(spaced)
                .get();
        try (CSVParser parser = format.parse(file.open())) {
            for (CSVRecord record : parser) {
                CsvLine line = new CsvLine(number, Arrays.asList(record.values()));
                if (!line.isEmpty() && !goesOn.test(line)) {
                    return;
                }
                number = parser.getCurrentLineNumber() + 1;
                file.startRow(number);
            }
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw RowSource.error(
                        number,
                        "A quote is not closed, or text follows a closing quote. A quote inside a quoted cell must be doubled.");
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
