package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Bytes;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.rules.ColumnDefinition.DefaultForm;
import dev.kindred.internal.rules.ColumnDefinition.Expression;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a column's default into stored forms. It is a value of the column, so no attribute converter is applied. */
final class SqlDefaults {
    private static final Set<String> CLOCKS =
            Set.of("current_timestamp", "current_time", "curtime", "localtimestamp", "localtime", "now", "sysdate");
    private static final Set<String> CALENDARS = Set.of("current_date", "curdate");
    private static final Set<String> RANDOM_IDS = Set.of("uuid", "random_uuid", "gen_random_uuid", "uuid_generate_v4");
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)?[ T]?(\\d\\d:\\d\\d(?::[\\d.]+)?)? ?(Z|[-+][\\d:]+)?");
    private static final Map<Class<?>, Function<ZonedDateTime, Object>> TIMES = Map.of(
            Instant.class, ZonedDateTime::toInstant,
            LocalDate.class, ZonedDateTime::toLocalDate,
            LocalTime.class, ZonedDateTime::toLocalTime,
            LocalDateTime.class, ZonedDateTime::toLocalDateTime,
            OffsetTime.class, time -> time.toOffsetDateTime().toOffsetTime(),
            OffsetDateTime.class, ZonedDateTime::toOffsetDateTime,
            ZonedDateTime.class, time -> time);
    private static final Map<Class<?>, Function<String, Object>> OTHERS = Map.of(
            String.class, text -> text,
            Boolean.class, SqlDefaults::truth,
            Long.class, text -> number(text).longValueExact(),
            Double.class, text -> number(text).doubleValue(),
            BigDecimal.class, SqlDefaults::number,
            UUID.class, UUID::fromString,
            Duration.class, text -> Duration.ofNanos(number(text).longValueExact()),
            Bytes.class, text -> Bytes.copyOf(text.getBytes(StandardCharsets.UTF_8)),
            List.class, SqlDefaults::emptyArray);

    private SqlDefaults() {}

    /** @throws IllegalArgumentException with the fault and its fix, in words that can follow the attribute's name */
    static Supplier<Object> of(Expression expression, BasicCodec codec) {
        if (expression.form() == DefaultForm.CALL) {
            return call(expression.text(), codec.storedType());
        }
        try {
            Object stored = literal(expression, codec.storedType());
            codec.toDomain().apply(stored);
            return () -> stored;
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "has the SQL default '%s', which is no value of its type. Correct or remove the default."
                            .formatted(expression.text()),
                    e);
        }
    }

    private static Supplier<Object> call(String function, Class<?> type) {
        Function<ZonedDateTime, Object> time = TIMES.get(type);
        if (time != null && (CLOCKS.contains(function) || CALENDARS.contains(function))) {
            ChronoUnit unit = CLOCKS.contains(function) ? ChronoUnit.MICROS : ChronoUnit.DAYS;
            return () -> time.apply(ZonedDateTime.now(ZoneId.systemDefault()).truncatedTo(unit));
        }
        if (RANDOM_IDS.contains(function) && (type == UUID.class || type == String.class)) {
            return () ->
                    type == UUID.class ? UUID.randomUUID() : UUID.randomUUID().toString();
        }
        throw new IllegalArgumentException(
                "takes its value from the SQL function '%s', which Kindred cannot apply. Set the value in a @PrePersist callback, and remove the default."
                        .formatted(function));
    }

    private static Object literal(Expression expression, Class<?> type) {
        String text = expression.text();
        if (expression.form() == DefaultForm.HEX) {
            return type == Bytes.class
                    ? Bytes.copyOf(HexFormat.of().parseHex(text))
                    : literal(new Expression(DefaultForm.LITERAL, Long.toString(Long.parseLong(text, 16))), type);
        }
        Function<ZonedDateTime, Object> time = TIMES.get(type);
        Function<String, Object> other = OTHERS.get(type);
        if (time != null) {
            return time.apply(moment(text));
        }
        if (other == null) {
            throw new IllegalArgumentException();
        }
        return other.apply(text);
    }

    private static ZonedDateTime moment(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (text.isBlank() || !parts.matches()) {
            throw new IllegalArgumentException();
        }
        return ZonedDateTime.of(
                parts.group(1) == null ? LocalDate.EPOCH : LocalDate.parse(parts.group(1)),
                parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2)),
                parts.group(3) == null ? ZoneId.systemDefault() : ZoneOffset.of(parts.group(3)));
    }

    private static BigDecimal number(String text) {
        return text.matches("true|false")
                ? (text.equals("true") ? BigDecimal.ONE : BigDecimal.ZERO)
                : new BigDecimal(text.strip());
    }

    private static Object truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    private static Object emptyArray(String text) {
        if (!text.matches("\\[]|\\{}")) {
            throw new IllegalArgumentException();
        }
        return List.of();
    }
}
