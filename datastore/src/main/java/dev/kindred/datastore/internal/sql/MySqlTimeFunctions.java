package dev.kindred.datastore.internal.sql;

import java.sql.Connection;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.h2.engine.Session;
import org.h2.jdbc.JdbcConnection;
import org.h2.util.JSR310Utils;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/** MySQL's functions for times that H2 lacks, or that depend on the locale there. */
public final class MySqlTimeFunctions {
    /** MySQL's specifiers, each followed by Java's pattern for it. */
    private static final List<String> SPECIFIERS = List.of(
            "aEEE",
            "bMMM",
            "cM",
            "ddd",
            "ed",
            "fSSSSSS",
            "HHH",
            "hhh",
            "Ihh",
            "imm",
            "jDDD",
            "kH",
            "lh",
            "MMMMM",
            "mMM",
            "pa",
            "rhh:mm:ss a",
            "Sss",
            "sss",
            "THH:mm:ss",
            "WEEEE",
            "Yuuuu",
            "yuu");

    private static final long DAYS_TO_1970 = 719_528;

    /** Hours, minutes and seconds, perhaps after a date. */
    private static final Pattern SPAN =
            Pattern.compile("(?:\\d{4}-\\d\\d-\\d\\d[ T])?(-?)(\\d{1,9}):(\\d\\d?)(?::(\\d\\d?))?(?:[-+.].*)?");

    private MySqlTimeFunctions() {}

    /** The weeks of one of MySQL's modes, which are 0 to 7. */
    private static WeekFields weeks(int mode) {
        boolean monday = (mode & 1) != 0;
        return WeekFields.of(monday ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY, monday == ((mode & 4) == 0) ? 4 : 7);
    }

    private static DateTimeFormatter formatter(String format) {
        DateTimeFormatterBuilder builder =
                new DateTimeFormatterBuilder().parseCaseInsensitive().parseLenient();
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%' || i + 1 == format.length()) {
                builder.appendLiteral(format.charAt(i));
                continue;
            }
            char specifier = format.charAt(++i);
            WeekFields weeks = weeks(Character.isUpperCase(specifier) ? 0 : 1);
            switch (specifier) {
                case 'U', 'u' -> builder.appendValue(weeks.weekOfYear(), 2);
                case 'V', 'v' -> builder.appendValue(weeks.weekOfWeekBasedYear(), 2);
                case 'X', 'x' -> builder.appendValue(weeks.weekBasedYear(), 4);
                case 'w' -> builder.appendText(ChronoField.DAY_OF_WEEK, texts(7, day -> String.valueOf(day % 7)));
                case 'D' ->
                    builder.appendText(
                            ChronoField.DAY_OF_MONTH,
                            texts(
                                    31,
                                    day -> day
                                            + (day / 10 == 1 || day % 10 > 3
                                                    ? "th"
                                                    : List.of("th", "st", "nd", "rd")
                                                            .get((int) (day % 10)))));
                default ->
                    SPECIFIERS.stream()
                            .filter(each -> each.charAt(0) == specifier)
                            .findFirst()
                            .ifPresentOrElse(
                                    each -> builder.appendPattern(each.substring(1)),
                                    () -> builder.appendLiteral(specifier));
            }
        }
        return builder.toFormatter(Locale.US);
    }

    private static Map<Long, String> texts(int last, Function<Long, String> text) {
        return LongStream.rangeClosed(1, last).boxed().collect(Collectors.toMap(Function.identity(), text));
    }

    public static @Nullable String dateFormat(@Nullable LocalDateTime time, @Nullable String format) {
        return time == null || format == null ? null : formatter(format).format(time);
    }

    public static @Nullable LocalDateTime strToDate(@Nullable String text, @Nullable String format) {
        try {
            TemporalAccessor read =
                    text == null || format == null ? null : formatter(format).parse(text);
            return read == null
                    ? null
                    : read.isSupported(ChronoField.HOUR_OF_DAY)
                            ? LocalDateTime.from(read)
                            : LocalDate.from(read).atStartOfDay();
        } catch (DateTimeException noDate) {
            return null;
        }
    }

    /** DATEDIFF. */
    public static @Nullable Long daysBetween(@Nullable LocalDateTime end, @Nullable LocalDateTime start) {
        return end == null || start == null ? null : ChronoUnit.DAYS.between(start.toLocalDate(), end.toLocalDate());
    }

    /** TIMESTAMPDIFF. H2's own counts the boundaries between the times. */
    public static @Nullable Long wholeUnits(String unit, @Nullable LocalDateTime start, @Nullable LocalDateTime end) {
        String name = unit.toUpperCase(Locale.ROOT);
        return start == null || end == null
                ? null
                : start.until(
                        end,
                        name.equals("QUARTER")
                                ? IsoFields.QUARTER_YEARS
                                : name.equals("MICROSECOND") ? ChronoUnit.MICROS : ChronoUnit.valueOf(name + "S"));
    }

    public static @Nullable Long toDays(@Nullable LocalDateTime time) {
        return time == null ? null : time.toLocalDate().toEpochDay() + DAYS_TO_1970;
    }

    public static @Nullable LocalDate fromDays(@Nullable Long days) {
        return days == null ? null : LocalDate.ofEpochDay(days - DAYS_TO_1970);
    }

    public static @Nullable LocalDate makedate(@Nullable Integer year, @Nullable Integer day) {
        return year == null || day == null || day < 1
                ? null
                : LocalDate.of(year, 1, 1).plusDays(day - 1L);
    }

    /** EXTRACT(YEAR_MONTH FROM ...). */
    public static @Nullable Integer yearAndMonth(@Nullable LocalDateTime time) {
        return time == null ? null : 100 * time.getYear() + time.getMonthValue();
    }

    public static @Nullable Integer periodDiff(@Nullable Integer end, @Nullable Integer start) {
        return end == null || start == null ? null : 12 * (end / 100 - start / 100) + end % 100 - start % 100;
    }

    public static @Nullable LocalDateTime timestamp(@Nullable LocalDateTime time) {
        return time;
    }

    public static @Nullable LocalDateTime timestamp(@Nullable LocalDateTime date, @Nullable String span) {
        return addtime(date, span);
    }

    public static @Nullable LocalDateTime addtime(@Nullable LocalDateTime time, @Nullable String span) {
        Long seconds = timeToSec(span);
        return time == null || seconds == null ? null : time.plusSeconds(seconds);
    }

    public static @Nullable LocalDateTime subtime(@Nullable LocalDateTime time, @Nullable String span) {
        Long seconds = timeToSec(span);
        return time == null || seconds == null ? null : time.minusSeconds(seconds);
    }

    /** MySQL's times may be negative or pass a day, so they are text here. */
    public static @Nullable String secToTime(@Nullable Long seconds) {
        if (seconds == null) {
            return null;
        }
        Duration span = Duration.ofSeconds(seconds).abs();
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d",
                seconds < 0 ? "-" : "",
                span.toHours(),
                span.toMinutesPart(),
                span.toSecondsPart());
    }

    public static @Nullable Long timeToSec(@Nullable String time) {
        Matcher span = SPAN.matcher(time == null ? "" : time);
        if (!span.matches()) {
            return null;
        }
        return (span.group(1).isEmpty() ? 1 : -1)
                * (3600 * Long.parseLong(span.group(2))
                        + 60 * Long.parseLong(span.group(3))
                        + (span.group(4) == null ? 0 : Long.parseLong(span.group(4))));
    }

    public static @Nullable String timediff(Connection connection, Value end, Value start) {
        if (end instanceof ValueNull || start instanceof ValueNull) {
            return null;
        }
        Session session = ((JdbcConnection) connection).getSession();
        return secToTime(secondsOf(end, session) - secondsOf(start, session));
    }

    private static long secondsOf(Value time, Session session) {
        return time.getString().indexOf('-', 1) > 0
                ? JSR310Utils.valueToLocalDateTime(time, session).toEpochSecond(ZoneOffset.UTC)
                : JSR310Utils.valueToLocalTime(time, session).toSecondOfDay();
    }

    public static @Nullable String timeFormat(@Nullable LocalTime time, @Nullable String format) {
        return time == null ? null : dateFormat(time.atDate(LocalDate.EPOCH), format);
    }

    public static LocalDate utcDate() {
        return LocalDate.now(ZoneOffset.UTC);
    }

    public static @Nullable Integer dayofweek(@Nullable LocalDateTime time) {
        return time == null ? null : time.get(weeks(0).dayOfWeek());
    }

    public static @Nullable Integer weekday(@Nullable LocalDateTime time) {
        return time == null ? null : time.getDayOfWeek().getValue() - 1;
    }

    public static @Nullable Integer week(@Nullable LocalDateTime time) {
        return week(time, 0);
    }

    public static @Nullable Integer week(@Nullable LocalDateTime time, int mode) {
        return time == null
                ? null
                : time.get(
                        (mode & 2) == 0 ? weeks(mode).weekOfYear() : weeks(mode).weekOfWeekBasedYear());
    }

    public static @Nullable Integer weekofyear(@Nullable LocalDateTime time) {
        return week(time, 3);
    }

    public static @Nullable Integer yearweek(@Nullable LocalDateTime time) {
        return yearweek(time, 0);
    }

    public static @Nullable Integer yearweek(@Nullable LocalDateTime time, int mode) {
        return time == null
                ? null
                : 100 * time.get(weeks(mode).weekBasedYear())
                        + time.get(weeks(mode).weekOfWeekBasedYear());
    }

    public static @Nullable LocalTime time(@Nullable LocalDateTime time) {
        return time == null ? null : time.toLocalTime();
    }

    public static LocalDateTime utcTimestamp() {
        return LocalDateTime.now(ZoneOffset.UTC).withNano(0);
    }

    public static @Nullable LocalDateTime convertTz(
            @Nullable LocalDateTime time, @Nullable String from, @Nullable String to) {
        return time == null || from == null || to == null
                ? null
                : time.atZone(SqlFunctions.zone(from))
                        .withZoneSameInstant(SqlFunctions.zone(to))
                        .toLocalDateTime();
    }
}
