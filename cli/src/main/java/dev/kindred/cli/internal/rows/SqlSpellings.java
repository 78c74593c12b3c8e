package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.ScalarType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** What databases write for values of a known type, and what would not show that type by itself. */
final class SqlSpellings {
    private static final Pattern HEX = Pattern.compile("\\\\x(?:\\p{XDigit}{2})*+|0x(?:[0-9A-F]{2})++");
    private static final Pattern INTERVAL = Pattern.compile(
            "(?:(-?[0-9]{1,9}) days?,? ?)?(?:([-+]?)([0-9]{1,9}):([0-5][0-9]):([0-5][0-9](?:\\.[0-9]{1,9})?))?");
    private static final CSVFormat ARRAY = CSVFormat.RFC4180
            .builder()
            .setEscape('\\')
            .setNullString("NULL")
            .setQuoteMode(QuoteMode.ALL_NON_NULL)
            .get();

    private SqlSpellings() {}

    /** The value, or null if the text is no such spelling. */
    static @Nullable Object read(String text, ScalarType type) {
        return switch (type) {
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    // MySQL writes a bit(1) as its byte.
                    case "t", "y", "yes", "\1" -> true;
                    case "f", "n", "no", "\0" -> false;
                    default -> null;
                };
            case BYTES ->
                HEX.matcher(text).matches() ? Bytes.copyOf(HexFormat.of().parseHex(text.substring(2))) : null;
            case TIME, OFFSET_TIME -> TimeFormats.timeOfDay(text);
            case DURATION -> interval(text);
            default -> null;
        };
    }

    private static @Nullable Duration interval(String text) {
        Matcher parts = INTERVAL.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        Duration days = Duration.ofDays(parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)));
        return parts.group(3) == null
                ? days
                : days.plus(Duration.parse(
                        "%sPT%sH%sM%sS".formatted(parts.group(2), parts.group(3), parts.group(4), parts.group(5))));
    }

    /** Whether it is an array as PostgreSQL writes one, such as {@code {a,"b c"}}. */
    static boolean isArray(String text) {
        return text.startsWith("{") && text.endsWith("}") && !text.contains("\":");
    }

    static List<@Nullable String> elements(String array) {
        try (CSVParser parser = CSVParser.parse(array.substring(1, array.length() - 1), ARRAY)) {
            if (array.startsWith("{{")) {
                throw new IOException("It has several dimensions.");
            }
            return parser.stream().flatMap(CSVRecord::stream).toList();
        } catch (IOException | UncheckedIOException e) {
            throw new IllegalArgumentException(
                    "'" + TypeInference.shown(array) + "' is no plain array. Write it as JSON.", e);
        }
    }
}
