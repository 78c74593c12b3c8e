package dev.kindred.datastore.internal.sql;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.Connection;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.jdbc.JdbcConnection;
import org.h2.util.JSR310Utils;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.h2.value.ValueTimestampTimeZone;
import org.jspecify.annotations.Nullable;

/** The commonest of PostgreSQL's functions that H2 lacks, apart from those for JSON. */
public final class PostgreSqlFunctions {
    private static final Pattern AMOUNT = Pattern.compile("\\s*+(-?\\d{1,15}(?:\\.\\d{1,9})?)\\s*+(\\p{Alpha}++)\\s*+");
    private static final Pattern WORD = Pattern.compile("([\\p{L}\\d])([\\p{L}\\d]*+)");
    /** A shortened unit is the first of these that starts so. */
    private static final List<String> UNITS =
            List.of("minute", "month", "millisecond", "microsecond", "second", "hour", "day", "week", "year");

    private PostgreSqlFunctions() {}

    /** Each number in the text of an interval, with its unit. */
    static List<Map.Entry<String, String>> amountsIn(String interval) {
        List<Map.Entry<String, String>> amounts = new ArrayList<>();
        Matcher amount = AMOUNT.matcher(interval);
        for (int at = 0; at < interval.length() || at == 0; at = amount.end()) {
            String given = amount.region(at, interval.length()).lookingAt()
                    ? amount.group(2)
                            .toLowerCase(Locale.ROOT)
                            .replaceFirst("^ms$", "milli")
                            .replaceFirst("(?<=.)s$", "")
                    : "?";
            String unit = UNITS.stream()
                    .filter(each -> each.startsWith(given))
                    .findFirst()
                    .orElseThrow(() -> SqlErrors.unsupported("The interval '" + interval
                            + "' has a form that Kindred lacks. Write it as in '1 hour 30 minutes'."));
            amounts.add(Map.entry(amount.group(1), unit));
        }
        return amounts;
    }

    public static @Nullable Duration toInterval(@Nullable String text) {
        return text == null
                ? null
                : amountsIn(text).stream()
                        .map(amount -> {
                            if (amount.getValue().matches("month|year")) {
                                throw SqlErrors.unsupported(
                                        "An interval from computed text cannot have months or years. Write n * interval '1 month'.");
                            }
                            Duration unit = ChronoUnit.valueOf(amount.getValue()
                                                    .replace("isecond", "i")
                                                    .replace("osecond", "o")
                                                    .toUpperCase(Locale.ROOT)
                                            + "S")
                                    .getDuration();
                            return Duration.ofNanos(new BigDecimal(amount.getKey())
                                    .multiply(BigDecimal.valueOf(unit.toNanos()))
                                    .toBigInteger()
                                    .longValueExact());
                        })
                        .reduce(Duration.ZERO, Duration::plus);
    }

    /** AT TIME ZONE, once for each zone: a moment becomes the zone's local time, and a local time a moment. That is given in the JVM's zone. */
    public static @Nullable LocalDateTime atZones(Connection connection, Value time, @Nullable String... zones) {
        if (time instanceof ValueNull || Arrays.asList(zones).contains(null)) {
            return null;
        }
        JdbcConnection session = (JdbcConnection) connection;
        boolean isMoment = time instanceof ValueTimestampTimeZone;
        ZonedDateTime now = isMoment
                ? JSR310Utils.valueToZonedDateTime(time, session)
                : JSR310Utils.valueToLocalDateTime(time, session).atZone(ZoneOffset.UTC);
        for (String name : zones) {
            if (requireNonNull(name).matches("(?i)(?:utc|gmt)?[-+]\\d.*")) {
                throw SqlErrors.unsupported("AT TIME ZONE takes only a zone's name here, such as Europe/Oslo.");
            }
            now = isMoment
                    ? now.withZoneSameInstant(SqlFunctions.zone(name))
                    : now.withZoneSameLocal(SqlFunctions.zone(name));
            isMoment = !isMoment;
        }
        return (isMoment ? now.withZoneSameInstant(ZoneId.systemDefault()) : now).toLocalDateTime();
    }

    public static @Nullable LocalDate date(@Nullable LocalDateTime time) {
        return time == null ? null : time.toLocalDate();
    }

    /** In whole years and months. */
    public static @Nullable Period age(@Nullable LocalDateTime end, @Nullable LocalDateTime start) {
        return end == null || start == null
                ? null
                : Period.ofMonths((int) start.until(end, ChronoUnit.MONTHS)).normalized();
    }

    public static @Nullable Integer strpos(@Nullable String text, @Nullable String part) {
        return text == null || part == null ? null : text.indexOf(part) + 1;
    }

    public static @Nullable Boolean startsWith(@Nullable String text, @Nullable String start) {
        return (text == null || start == null) ? null : text.startsWith(start);
    }

    public static @Nullable String splitPart(@Nullable String text, @Nullable String separator, int number) {
        if (text == null || separator == null) {
            return null;
        }
        List<String> parts = SqlFunctions.split(text, separator);
        int index = number < 0 ? parts.size() + number : number - 1;
        return index >= 0 && index < parts.size() ? parts.get(index) : "";
    }

    public static String @Nullable [] stringToArray(@Nullable String text, String separator) {
        return text == null
                ? null
                : text.isEmpty()
                        ? new String[0]
                        : SqlFunctions.split(text, separator).toArray(String[]::new);
    }

    public static @Nullable String initcap(@Nullable String text) {
        return text == null
                ? null
                : WORD.matcher(text)
                        .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT)
                                + word.group(2).toLowerCase(Locale.ROOT));
    }
}
