package dev.kindred.cli.internal.rows;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way to write numbers, times or booleans. A column is read in the one that fits all its cells.
 *
 * @param option what a user would give to choose it
 * @param reader gives a cell's value, or null if it is not in this format
 */
record CellFormat(String option, Function<String, @Nullable Object> reader) {
    static final CellFormat POINT = numbers("point", '.', ',');
    static final CellFormat COMMA = numbers("comma", ',', '.');

    private static final String TIME = "[[ ]['T']H:mm[:ss]";
    private static final CellFormat BOOLEANS = new CellFormat(
            "",
            text -> (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) ? Boolean.valueOf(text) : null);
    private static final Pattern PLAIN_DATE = Pattern.compile("[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])");
    private static final CellFormat YEAR_FIRST = usual("yyyy-MM-dd", "uuuu-MM-dd", "uuuu/M/d");

    /** A formatter is slow for the commonest form of date. */
    private static final CellFormat ISO = new CellFormat(
            YEAR_FIRST.option,
            text -> PLAIN_DATE.matcher(text).matches()
                    ? LocalDate.of(
                            Integer.parseInt(text, 0, 4, 10),
                            Integer.parseInt(text, 5, 7, 10),
                            Integer.parseInt(text, 8, 10, 10))
                    : YEAR_FIRST.read(text));

    private static final List<CellFormat> LOCAL_DATES = List.of(
            usual("dd/MM/yyyy", "d/M/uuuu", "d.M.uuuu", "d-M-uuuu"),
            usual("MM/dd/yyyy", "M/d/uuuu", "M-d-uuuu"),
            usual("'d MMM yyyy'", "d MMM uuuu", "d MMMM uuuu", "d-MMM-uuuu", "MMM d, uuuu", "MMMM d, uuuu"));

    /** The formats that a file may use. */
    static List<CellFormat> allowedBy(ImportOptions options) {
        List<CellFormat> all = new ArrayList<>(
                switch (String.valueOf(options.decimalMark)) {
                    case "null" -> List.of(POINT, COMMA);
                    case "point", "." -> List.of(POINT);
                    case "comma", "," -> List.of(COMMA);
                    default -> throw new IllegalArgumentException("--decimal-mark takes 'point' or 'comma'.");
                });
        all.add(BOOLEANS);
        all.add(ISO);
        all.addAll(options.dateFormat == null ? LOCAL_DATES : List.of(given(options.dateFormat)));
        return all;
    }

    @Nullable
    Object read(String text) {
        return reader.apply(text);
    }

    /** Leading zeros, a plus sign and 12E3 are left to be text: they are codes more often than numbers. */
    private static CellFormat numbers(String name, char mark, char grouping) {
        String groups = "[" + grouping + "\u00A0\u202F]";
        Pattern plain = Pattern.compile(
                "-?(?:0|[1-9][0-9]{0,99})(?:[%1$c][0-9]{1,99}(?:[eE][-+]?[0-9]{1,3})?|[eE][-+][0-9]{1,3})?"
                        .formatted(mark));
        Pattern grouped =
                Pattern.compile("-?[1-9][0-9]{0,2}(?:(?:%1$s[0-9]{3}){1,2}|(?:%1$s[0-9]{3}){1,9}[%2$c][0-9]{1,99})"
                        .formatted(groups, mark));
        return new CellFormat("--decimal-mark " + name, given -> {
            if (isShortInteger(given)) {
                return Long.valueOf(given);
            }
            String text = given.replace('\u2212', '-');
            if (!plain.matcher(text).matches()) {
                if (!grouped.matcher(text).matches()) {
                    return null;
                }
                text = text.replaceAll(groups, "");
            }
            BigDecimal number = new BigDecimal(text.replace(mark, '.'));
            return number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE
                    ? (Object) number.longValue()
                    : number;
        });
    }

    private static boolean isShortInteger(String text) {
        boolean digits = !text.isEmpty() && text.length() < 19 && text.charAt(0) != '0';
        for (int i = 0; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        return digits;
    }

    private static CellFormat usual(String option, String... patterns) {
        return times(
                option,
                Stream.of(patterns)
                        .map(pattern -> new DateTimeFormatterBuilder()
                                .parseCaseInsensitive()
                                .appendPattern(pattern + TIME)
                                .optionalStart()
                                .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
                                .optionalEnd()
                                .appendPattern("[XXX][X]]"))
                        .toList());
    }

    private static CellFormat given(String pattern) {
        try {
            // Strict parsing wants an era with yyyy.
            return times(
                    pattern,
                    List.of(new DateTimeFormatterBuilder()
                            .parseCaseInsensitive()
                            .appendPattern(pattern)
                            .parseDefaulting(ChronoField.ERA, 1)));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "--date-format takes a pattern such as dd/MM/yyyy: " + e.getMessage() + ".", e);
        }
    }

    private static CellFormat times(String option, List<DateTimeFormatterBuilder> builders) {
        List<DateTimeFormatter> formats = builders.stream()
                .map(builder -> builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT))
                .toList();
        return new CellFormat(
                "--date-format " + option,
                text -> formats.stream()
                        .map(format -> time(text, format))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    private static @Nullable Object time(String text, DateTimeFormatter format) {
        try {
            return time(format.parse(text));
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static Object time(TemporalAccessor parsed) {
        if (parsed.isSupported(ChronoField.OFFSET_SECONDS)) {
            return OffsetDateTime.from(parsed);
        }
        boolean hasTime = parsed.isSupported(ChronoField.HOUR_OF_DAY) || parsed.isSupported(ChronoField.HOUR_OF_AMPM);
        return hasTime ? LocalDateTime.from(parsed) : LocalDate.from(parsed);
    }
}
