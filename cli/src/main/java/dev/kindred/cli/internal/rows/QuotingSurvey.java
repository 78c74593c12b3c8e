package dev.kindred.cli.internal.rows;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a table's {@link Quoting}. Its only quote or backslash may be in the last row, so this looks at every line. */
final class QuotingSurvey {
    private static final Pattern WHOLE_QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\"");
    private static final Pattern TEXT_AFTER_QUOTE = Pattern.compile("\"(?:[^\"]++|\"\")*+\"\\s*+\\S");
    private static final Pattern BARE_TEXT = Pattern.compile("(?:^|\t)(?=[^\"\t]*+(?:\t|$))[^\t]*?\\p{L}{2}");
    private static final Pattern WINDOWS_PATH = Pattern.compile("\\b[A-Z]:\\\\[a-z]");

    private final TextFile file;
    private final char delimiter;
    private final Pattern cells;
    private boolean quotedHeader;
    private @Nullable String bareNull;
    private boolean hasDumpNull;
    private long firstEscapeLine;
    private boolean hasOtherBackslash;
    private boolean hasEscapedQuote;
    private boolean hasLetterEscape;
    private boolean hasLeadingQuote;
    private boolean hasQuotedCell;
    private boolean hasTextAfterQuote;
    private boolean hasNeedlessQuotes;
    private boolean hasBareText;
    private boolean continuesCell;

    private QuotingSurvey(TextFile file, char delimiter) {
        this.file = file;
        this.delimiter = delimiter;
        this.cells = Pattern.compile(String.valueOf(delimiter), Pattern.LITERAL);
    }

    static Quoting of(TextFile file, char delimiter, ImportOptions options, List<String> notes) throws IOException {
        QuotingSurvey survey = new QuotingSurvey(file, delimiter);
        try (BufferedReader in = new BufferedReader(file.open())) {
            long number = 1;
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                survey.inspect(line, number, options.columns == null && number == 1);
                file.startRow(++number);
            }
        }
        return survey.choose(options, notes);
    }

    private void inspect(String line, long number, boolean isHeader) {
        if (isHeader) {
            quotedHeader = cells.splitAsStream(line).allMatch(WHOLE_QUOTED.asMatchPredicate()) && !line.isEmpty();
        } else if (quotedHeader && bareNull == null) {
            bareNull = hasCell(line, "NA") ? "NA" : hasCell(line, "NULL") ? "NULL" : null;
        }
        if (delimiter == '\t' && !isHeader && !hasBareText && !continuesCell && !line.contains("\\\t")) {
            hasBareText = BARE_TEXT.matcher(line).find();
        }
        continuesCell = line.endsWith("\\");
        if (line.indexOf('\\') >= 0 && !line.equals(CsvLines.END_OF_COPY)) {
            inspectBackslashes(line, number);
        }
        if (line.indexOf('"') >= 0 && (delimiter == '\t' || !hasQuotedCell)) {
            for (String cell : cells.split(line, -1)) {
                if (cell.startsWith("\"")) {
                    hasLeadingQuote = true;
                    hasQuotedCell |= WHOLE_QUOTED.matcher(cell).matches();
                    hasNeedlessQuotes |= cell.length() > 1 && cell.indexOf('"', 1) == cell.length() - 1;
                    hasTextAfterQuote |= TEXT_AFTER_QUOTE.matcher(cell).lookingAt();
                }
            }
        }
    }

    private boolean hasCell(String line, String cell) {
        return line.contains(cell) && (delimiter + line + delimiter).contains(delimiter + cell + delimiter);
    }

    private void inspectBackslashes(String line, long number) {
        hasDumpNull = hasDumpNull || hasCell(line, Quoting.DUMP_NULL);
        hasOtherBackslash = hasOtherBackslash || WINDOWS_PATH.matcher(line).find();
        for (int at = line.indexOf('\\'); at >= 0; at = line.indexOf('\\', at + 2)) {
            char next = at + 1 < line.length() ? line.charAt(at + 1) : '\n';
            if (next == 'N') {
                hasOtherBackslash |= (at > 0 && line.charAt(at - 1) != delimiter)
                        || (at + 2 < line.length() && line.charAt(at + 2) != delimiter);
            } else if (next == delimiter || "\\\"\n0bfnrtv".indexOf(next) >= 0) {
                firstEscapeLine = firstEscapeLine == 0 ? number : firstEscapeLine;
                hasEscapedQuote |= next == '"';
                hasLetterEscape |= Character.isLetter(next);
            } else {
                hasOtherBackslash = true;
            }
        }
    }

    private Quoting choose(ImportOptions options, List<String> notes) throws IOException {
        boolean escapes = options.escapes != null ? options.escapes : escapes();
        boolean quotes = options.quotes != null ? options.quotes : quotes(escapes);
        if (escapes && firstEscapeLine > 0 && options.escapes == null) {
            notes.add("Backslashes are read as the escapes of a database dump, first in line " + firstEscapeLine + ".");
        }
        if (!quotes && hasLeadingQuote && options.quotes == null) {
            notes.add("Quotes are read as part of the text.");
        }
        if (options.nullText != null || escapes || hasDumpNull) {
            return new Quoting(
                    quotes,
                    escapes,
                    Objects.requireNonNullElse(options.nullText, Quoting.DUMP_NULL),
                    quotes && options.nullText == null);
        }
        return new Quoting(quotes, false, bareNull, quotes && bareNull != null);
    }

    private boolean escapes() throws IOException {
        if (firstEscapeLine == 0 || hasOtherBackslash) {
            return false;
        }
        if (hasEscapedQuote) {
            // Only MySQL escapes quotes, and only inside quotes.
            return !reads(Quoting.STANDARD) && reads(new Quoting(true, true, null, false));
        }
        if (delimiter != '\t') {
            // A dump that has quotes writes no letters for tabs and line ends.
            return hasDumpNull && !(hasQuotedCell && hasLetterEscape);
        }
        if (hasDumpNull || quotedHeader) {
            return hasDumpNull;
        }
        throw RowSource.error(
                firstEscapeLine,
                "A backslash here may be an escape, as in a database dump, or text. Give --escapes true or --escapes false.");
    }

    /** Only files with tabs are commonly written without regard to quotes. */
    private boolean quotes(boolean escapes) throws IOException {
        if (delimiter != '\t' || !hasLeadingQuote || quotedHeader || (escapes && hasEscapedQuote)) {
            return true;
        }
        if (hasDumpNull && hasNeedlessQuotes && hasBareText) {
            // A dump puts quotes around all text or none.
            return false;
        }
        if (reads(new Quoting(true, escapes, null, false))) {
            // Where every line is a whole row, two stray quotes must not join those between them.
            return !(escapes && hasLetterEscape)
                    && (hasQuotedCell || !isRectangular(new Quoting(false, escapes, null, false)));
        }
        // A file with quotes that was cut short is still refused.
        return hasQuotedCell && !hasTextAfterQuote && !hasDumpNull;
    }

    private boolean reads(Quoting quoting) throws IOException {
        try {
            new CsvLines(file, delimiter, false, quoting).read(line -> true);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private boolean isRectangular(Quoting quoting) throws IOException {
        Set<Integer> widths = new HashSet<>();
        new CsvLines(file, delimiter, false, quoting).read(line -> {
            widths.add(line.cells().size());
            return widths.size() == 1;
        });
        return widths.size() == 1 && !widths.contains(1);
    }
}
