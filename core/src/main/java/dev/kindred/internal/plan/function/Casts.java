package dev.kindred.internal.plan.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Bytes;
import jakarta.persistence.PersistenceException;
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
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a stored value into one of another class. Local times count as being in the JVM's zone, as in JDBC. */
public final class Casts {
    private static final Map<Class<?>, UnaryOperator<Object>> TARGETS = Map.ofEntries(
            Map.entry(String.class, Casts::text),
            Map.entry(Long.class, Casts::whole),
            Map.entry(Double.class, value -> (value instanceof Number number ? number : decimal(value)).doubleValue()),
            Map.entry(BigDecimal.class, Casts::decimal),
            Map.entry(Boolean.class, Casts::truth),
            Map.entry(UUID.class, value -> UUID.fromString(text(value))),
            Map.entry(Bytes.class, value -> Bytes.copyOf(text(value).getBytes(UTF_8))),
            Map.entry(Duration.class, value -> Duration.ofNanos(decimal(value).longValue())),
            Map.entry(Instant.class, value -> zoned(value).toInstant()),
            Map.entry(OffsetDateTime.class, value -> zoned(value).toOffsetDateTime()),
            Map.entry(ZonedDateTime.class, Casts::zoned),
            Map.entry(OffsetTime.class, value -> zoned(value).toOffsetDateTime().toOffsetTime()),
            Map.entry(LocalDateTime.class, Casts::local),
            Map.entry(LocalDate.class, value -> local(value).toLocalDate()),
            Map.entry(LocalTime.class, value -> local(value).toLocalTime()));

    private Casts() {}

    /** Rounds or cuts where it has to. */
    public static Object to(Class<?> type, Object value) {
        if (type.isInstance(value)) {
            return value;
        }
        UnaryOperator<Object> cast = TARGETS.get(type);
        try {
            if (cast != null) {
                return cast.apply(value);
            }
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw misfit(type, value, e);
        }
        throw misfit(type, value, null);
    }

    private static PersistenceException misfit(Class<?> type, Object value, @Nullable Exception cause) {
        return new EvaluationException(
                "The query needs a %s where it has the %s '%s'."
                        .formatted(type.getSimpleName(), value.getClass().getSimpleName(), value),
                cause);
    }

    /** The value of that class which compares with the others of the class as this one does; null if there is none. */
    public static @Nullable Object exactly(Class<?> type, Object value) {
        if (type.isInstance(value)) {
            return value;
        }
        if (value instanceof Number number && Number.class.isAssignableFrom(type)) {
            boolean fits = Numbers.isFinite(number)
                    && (type != Long.class
                            || (Numbers.compare(number, Long.MIN_VALUE) >= 0
                                    && Numbers.compare(number, Long.MAX_VALUE) <= 0));
            return fits ? ifEqual(to(type, value), value) : null;
        }
        boolean dated = type != LocalTime.class && type != OffsetTime.class && !Times.isTimeOfDay(value);
        return value instanceof Temporal && Temporal.class.isAssignableFrom(type) && dated
                ? ifEqual(to(type, value), value)
                : null;
    }

    private static @Nullable Object ifEqual(Object cast, Object value) {
        return SqlComparator.compare(cast, value) == 0 ? cast : null;
    }

    static String text(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof Boolean) {
            return value.toString().toUpperCase(Locale.ROOT);
        }
        if (value instanceof Bytes bytes) {
            return new String(bytes.toArray(), UTF_8);
        }
        if (value instanceof List<?> array) {
            return array.stream()
                    .map(element -> element == null ? "null" : text(element))
                    .collect(joining(",", "[", "]"));
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof OffsetDateTime time) {
            return text(time.toLocalDateTime())
                    + DateTimeFormatter.ofPattern("x", Locale.ROOT).format(time);
        }
        if (value instanceof LocalDateTime || value instanceof Instant) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local(value)).replace('T', ' ');
        }
        return value.toString();
    }

    private static BigDecimal decimal(Object value) {
        if (value instanceof Number number) {
            return Numbers.decimal(number);
        }
        if (value instanceof Duration duration) {
            return BigDecimal.valueOf(duration.toSeconds(), -9).add(BigDecimal.valueOf(duration.toNanosPart()));
        }
        return value instanceof Boolean truth
                ? BigDecimal.valueOf(truth ? 1 : 0)
                : new BigDecimal(text(value).strip());
    }

    /** A half goes up for a double, and away from zero for a decimal. */
    private static long whole(Object value) {
        RoundingMode mode = value instanceof Double real && real < 0 ? RoundingMode.HALF_DOWN : RoundingMode.HALF_UP;
        return decimal(value).setScale(0, mode).longValueExact();
    }

    private static boolean truth(Object value) {
        return switch (text(value).strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y" -> true;
            case "false", "f", "no", "n" -> false;
            default -> decimal(value).signum() != 0;
        };
    }

    static LocalDateTime local(Object value) {
        if (value instanceof LocalDateTime local) {
            return local;
        }
        if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        if (value instanceof Temporal time && Times.isTimeOfDay(time)) {
            return LocalTime.from(time).atDate(LocalDate.EPOCH);
        }
        if (value instanceof Temporal instant) {
            return LocalDateTime.ofInstant(Instant.from(instant), ZoneId.systemDefault());
        }
        return local(parse(text(value).strip().replace(' ', 'T')));
    }

    private static Object parse(String text) {
        if (text.contains("T")) {
            return DateTimeFormatter.ISO_DATE_TIME.parseBest(text, OffsetDateTime::from, LocalDateTime::from);
        }
        return text.contains(":") ? LocalTime.parse(text) : LocalDate.parse(text);
    }

    static ZonedDateTime zoned(Object value) {
        if (value instanceof Instant instant) {
            return instant.atZone(ZoneId.systemDefault());
        }
        if (value instanceof String text) {
            return zoned(parse(text.strip().replace(' ', 'T')));
        }
        return value instanceof OffsetDateTime || value instanceof ZonedDateTime
                ? ZonedDateTime.from((Temporal) value)
                : local(value).atZone(ZoneId.systemDefault());
    }
}
