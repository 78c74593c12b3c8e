package dev.kindred.internal.plan.function;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalUnit;
import java.util.Locale;
import java.util.stream.Stream;

/** Date and time arithmetic. Fields and units go by their names in HQL. */
final class Times {
    private static final double NANOS_PER_SECOND = 1e9;

    private Times() {}

    static boolean isTimeOfDay(Object value) {
        return value instanceof LocalTime || value instanceof OffsetTime;
    }

    /** The date and time on the clock: at the value's own offset if it has one. */
    private static LocalDateTime onClock(Object value) {
        return value instanceof OffsetDateTime || value instanceof ZonedDateTime
                ? LocalDateTime.from((Temporal) value)
                : Casts.local(value);
    }

    static Object extract(String field, Object value) {
        LocalDateTime time = onClock(value);
        return switch (field) {
            case "second" -> time.getSecond() + time.getNano() / NANOS_PER_SECOND;
            case "date" -> time.toLocalDate();
            case "time" -> time.toLocalTime();
            default -> wholeField(field, time, value);
        };
    }

    private static long wholeField(String field, LocalDateTime time, Object value) {
        return switch (field) {
            case "year" -> time.getYear();
            case "quarter" -> time.get(IsoFields.QUARTER_OF_YEAR);
            case "month" -> time.getMonthValue();
            case "week" -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "day", "day_of_month" -> time.getDayOfMonth();
            case "day_of_year" -> time.getDayOfYear();
            case "day_of_week" -> time.get(ChronoField.DAY_OF_WEEK) % 7 + 1;
            case "hour" -> time.getHour();
            case "minute" -> time.getMinute();
            case "timezone_hour" -> Casts.zoned(value).getOffset().getTotalSeconds() / 3600;
            case "timezone_minute" -> Casts.zoned(value).getOffset().getTotalSeconds() / 60 % 60;
            case "epoch" ->
                value instanceof LocalDate || value instanceof LocalDateTime
                        ? time.toEpochSecond(ZoneOffset.UTC)
                        : Casts.zoned(value).toEpochSecond();
            default -> throw new DateTimeException("there is no field " + field);
        };
    }

    private static TemporalUnit unit(String name) {
        return switch (name) {
            case "quarter" -> IsoFields.QUARTER_YEARS;
            case "nanosecond", "native" -> ChronoUnit.NANOS;
            default -> ChronoUnit.valueOf(name.toUpperCase(Locale.ROOT) + "S");
        };
    }

    static Duration duration(String unit, Number amount) {
        Object nanos = Casts.to(BigDecimal.class, unit(unit).getDuration());
        BigDecimal total = Numbers.decimal(amount).multiply((BigDecimal) nanos);
        BigDecimal[] secondsAndNanos = total.divideAndRemainder(BigDecimal.valueOf((long) NANOS_PER_SECOND));
        return Duration.ofSeconds(secondsAndNanos[0].longValueExact(), secondsAndNanos[1].longValue());
    }

    static Number inUnits(String unit, Object duration) {
        return Numbers.round(
                Numbers.divide(Numbers.of(duration), Numbers.of(unit(unit).getDuration())), 0, RoundingMode.DOWN);
    }

    static Object add(String unit, Number amount, Object value) {
        if (!unit(unit).isDateBased() || value instanceof Duration) {
            return add(value, duration(unit, amount));
        }
        Temporal start = value instanceof Instant ? Casts.zoned(value) : (Temporal) value;
        return Casts.to(value.getClass(), start.plus(amount.longValue(), unit(unit)));
    }

    static Object add(Object value, Duration duration) {
        if (value instanceof Duration other) {
            return other.plus(duration);
        }
        return (value instanceof LocalDate date ? date.atStartOfDay() : (Temporal) value).plus(duration);
    }

    static Duration between(Object from, Object to) {
        boolean local =
                Stream.of(from, to).allMatch(value -> value instanceof LocalDate || value instanceof LocalDateTime);
        return local || isTimeOfDay(from)
                ? Duration.between(Casts.local(from), Casts.local(to))
                : Duration.between(Casts.zoned(from), Casts.zoned(to));
    }

    /** The boundaries of the unit that lie between two times, as SQL's {@code datediff} counts them. */
    static long boundaries(String unit, Object from, Object to) {
        return unit(unit).between(truncate(unit, Casts.local(from)), truncate(unit, Casts.local(to)));
    }

    static Object truncate(String unit, Object value) {
        LocalDateTime cut = truncate(unit, onClock(value));
        return value instanceof OffsetDateTime || value instanceof ZonedDateTime
                ? ((Temporal) value).with(cut)
                : Casts.to(value.getClass(), cut);
    }

    private static LocalDateTime truncate(String unit, LocalDateTime time) {
        LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case "year" -> day.withDayOfYear(1);
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> day.withDayOfMonth(1);
            case "week" -> day.with(ChronoField.DAY_OF_WEEK, 1);
            default -> time.truncatedTo(unit(unit));
        };
    }

    static String format(Object value, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(Casts.zoned(value));
    }
}
