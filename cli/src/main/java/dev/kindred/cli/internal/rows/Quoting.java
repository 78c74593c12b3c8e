package dev.kindred.cli.internal.rows;

import java.io.IOException;
import java.io.Reader;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.io.input.ProxyReader;
import org.jspecify.annotations.Nullable;

/**
 * How a table sets its cells apart. Spreadsheets, pandas and R put quotes around a cell that needs them. The dumps of MySQL and
 * PostgreSQL put a backslash before such characters, and write {@code \N} for null.
 *
 * @param nullText the cell that stands for null; null if the file does not show one
 * @param quotesAllText whether the header is in quotes, as R writes it, so that a null is told from text by having none
 */
record Quoting(boolean quotes, boolean escapes, @Nullable String nullText, boolean quotesAllText) {
    static final String DUMP_NULL = "\\N";
    static final Quoting STANDARD = new Quoting(true, false, null, false);
    static final Quoting NONE = new Quoting(false, false, null, false);

    /** Stands for an escaped backslash, since the parser would give the same for a null and for the text {@code \N}. */
    private static final char BACKSLASH = '\uFFFE';

    CSVFormat.Builder format() {
        return CSVFormat.RFC4180
                .builder()
                .setQuote(quotes ? Character.valueOf('"') : null)
                .setEscape(escapes ? Character.valueOf('\\') : null)
                .setNullString(nullText)
                .setQuoteMode(quotesAllText ? QuoteMode.ALL_NON_NULL : null);
    }

    /** The text for the parser. */
    Reader prepared(Reader text) {
        return !escapes
                ? text
                : new ProxyReader(text) {
                    private boolean escaped;

                    @Override
                    public int read(char[] buffer, int start, int length) throws IOException {
                        int count = super.read(buffer, start, length);
                        for (int i = start; i < start + count; i++) {
                            if (escaped && buffer[i] == '\\') {
                                buffer[i] = BACKSLASH;
                            }
                            escaped = buffer[i] == '\\';
                        }
                        return count;
                    }
                };
    }

    /** Undoes the escapes that the parser leaves. */
    String unescaped(String cell) {
        return escapes && cell.indexOf('\\') >= 0
                ? cell.replace("\\0", "\0").replace("\\v", "\13").replace("\\" + BACKSLASH, "\\")
                : cell;
    }
}
