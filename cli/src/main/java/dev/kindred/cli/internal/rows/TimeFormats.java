package dev.kindred.cli.internal.rows;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which files write dates and times. */
final class TimeFormats {
    private static final String SERIALS = "excel";
    private static final Pattern PLAIN_DATE = Pattern.compile("[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])");
    private static final Pattern TWELVE_HOURS =
            Pattern.compile("(?i)(?<![0-9:])(0?[1-9]|1[0-2])(:[0-9:.]++)\\h?([ap])\\.?m\\.?");
    private static final Pattern SPACED_OFFSET = Pattern.compile(" (?:UTC|GMT|(Z|[-+][0-9:]{2,5}))$");
    private static final Pattern CERTAIN_TIME = Pattern.compile("(?i)[0-9]{2}:[0-9]{2}:[0-9]{2}.*|[0-9]{1,2}:.*m\\.?");
    private static final DateTimeFormatter TIME_OF_DAY = strict(withTime(new DateTimeFormatterBuilder()));
    private static final CellFormat YEAR_FIRST = usual("yyyy-MM-dd", "uuuu-MM-dd", "uuuu/M/d");

    /** A formatter is slow for the commonest form of date. */
    static final CellFormat ISO = new CellFormat(
            YEAR_FIRST.option(),
            text -> PLAIN_DATE.matcher(text).matches()
                    ? LocalDate.of(
                            Integer.parseInt(text, 0, 4, 10),
                            Integer.parseInt(text, 5, 7, 10),
                            Integer.parseInt(text, 8, 10, 10))
                    : YEAR_FIRST.read(text));

    /** 2:15 alone is left to be text: it may be a score or a length. */
    private static final CellFormat TIMES =
            new CellFormat("", text -> CERTAIN_TIME.matcher(text).matches() ? timeOfDay(text) : null);

    private static final List<CellFormat> USUAL = List.of(
            ISO,
            usual("dd/MM/yyyy", "d/M/uuuu", "d.M.uuuu", "d-M-uuuu"),
            usual("MM/dd/yyyy", "M/d/uuuu", "M-d-uuuu"),
            usual("'d MMM yyyy'", "d MMM uuuu", "d MMMM uuuu", "d-MMM-uuuu", "MMM d, uuuu", "MMMM d, uuuu"),
            TIMES);

    private TimeFormats() {}

    static List<CellFormat> allowedBy(@Nullable String dateFormat) {
        return dateFormat == null || allowsSerials(dateFormat) ? USUAL : List.of(ISO, given(dateFormat), TIMES);
    }

    static boolean allowsSerials(@Nullable String dateFormat) {
        return SERIALS.equalsIgnoreCase(dateFormat);
    }

    /** A time without a date, with or without an offset; or null. */
    static @Nullable Object timeOfDay(String text) {
        try {
            return TIME_OF_DAY.parseBest(plain(text), OffsetTime::from, LocalTime::from);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** The same on a 24-hour clock, and with any offset right after the time. */
    private static String plain(String text) {
        int colon = text.indexOf(':');
        if (colon < 0 || (text.indexOf(' ', colon) < 0 && "mM.".indexOf(text.charAt(text.length() - 1)) < 0)) {
            return text;
        }
        String hours = TWELVE_HOURS
                .matcher(text)
                .replaceFirst(time ->
                        (Integer.parseInt(time.group(1)) % 12 + (time.group(3).equalsIgnoreCase("p") ? 12 : 0))
                                + time.group(2));
        return SPACED_OFFSET.matcher(hours).replaceFirst(offset -> Objects.requireNonNullElse(offset.group(1), "Z"));
    }

    private static DateTimeFormatterBuilder withTime(DateTimeFormatterBuilder start) {
        return start.appendPattern("H:mm[:ss]")
                .optionalStart()
                .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
                .optionalEnd()
                .appendPattern("[XXXXX][X]");
    }

    private static CellFormat usual(String option, String... patterns) {
        List<DateTimeFormatter> formats = Stream.of(patterns)
                .map(pattern -> strict(withTime(
                        new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern + "[[,][ ]['T']"))))
                .toList();
        return new CellFormat("--date-format " + option, text -> time(plain(text), formats));
    }

    private static CellFormat given(String pattern) {
        try {
            // Strict parsing wants an era with yyyy.
            List<DateTimeFormatter> formats = Stream.of(false, true)
                    .map(timed -> {
                        DateTimeFormatterBuilder date = new DateTimeFormatterBuilder()
                                .parseCaseInsensitive()
                                .appendPattern(pattern);
                        return strict((timed ? withTime(date.appendPattern("[,] ")) : date)
                                .parseDefaulting(ChronoField.ERA, 1));
                    })
                    .toList();
            return new CellFormat("--date-format " + pattern, text -> {
                Object exact = time(text, formats);
                return exact != null ? exact : time(plain(text), formats);
            });
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "--date-format takes a pattern such as dd/MM/yyyy: " + e.getMessage() + ".", e);
        }
    }

    private static DateTimeFormatter strict(DateTimeFormatterBuilder builder) {
        return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    private static @Nullable Object time(String text, List<DateTimeFormatter> formats) {
        for (DateTimeFormatter format : formats) {
            try {
                return time(format.parse(text));
            } catch (DateTimeException e) {
                // The next may fit.
            }
        }
        return null;
    }

    private static Object time(TemporalAccessor parsed) {
        if (parsed.isSupported(ChronoField.OFFSET_SECONDS)) {
            return OffsetDateTime.from(parsed);
        }
        boolean hasTime = parsed.isSupported(ChronoField.HOUR_OF_DAY) || parsed.isSupported(ChronoField.HOUR_OF_AMPM);
        return hasTime ? LocalDateTime.from(parsed) : LocalDate.from(parsed);
    }
}
