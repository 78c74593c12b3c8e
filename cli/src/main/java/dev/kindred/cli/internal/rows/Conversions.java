package dev.kindred.cli.internal.rows;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.ScalarType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives values their narrowest type, and turns them into wider ones. Nothing here loses a digit. */
final class Conversions {
    private static final List<List<ScalarType>> WIDENINGS = List.of(
            List.of(ScalarType.INTEGER, ScalarType.DOUBLE, ScalarType.DECIMAL),
            List.of(ScalarType.DATE, ScalarType.DATE_TIME),
            List.of(ScalarType.INSTANT, ScalarType.OFFSET_DATE_TIME));

    private static final int DIGITS_OF_A_DOUBLE = 15;

    /** The property that holds a list inside a list, which the datastore has only by way of an embedded entity. */
    static final String INNER_LIST = "values";

    private Conversions() {}

    /** The narrowest type for a value. With {@code keepZeros}, 1.10 is a decimal, as a double would show it as 1.1. */
    static @Nullable ScalarType typeOf(Object value, boolean keepZeros) {
        if (value instanceof BigDecimal number) {
            boolean endsInZero = keepZeros
                    && number.scale() > 1
                    && number.stripTrailingZeros().scale() < number.scale();
            return number.scale() != 0 && !endsInZero && fitsDouble(number) ? ScalarType.DOUBLE : ScalarType.DECIMAL;
        }
        if (value instanceof OffsetDateTime time && time.getOffset().equals(ZoneOffset.UTC)) {
            return ScalarType.INSTANT;
        }
        return ScalarType.of(value);
    }

    /** Whether it is an integer with more digits than a double holds. */
    static boolean isLongInteger(@Nullable Object value) {
        return value instanceof Long number && !fitsDouble(BigDecimal.valueOf(number));
    }

    /** The same for any whole number, also one past the range of an integer. */
    static boolean losesDigitsAsDouble(Object value) {
        return isLongInteger(value)
                || (value instanceof BigDecimal number && number.scale() == 0 && !fitsDouble(number));
    }

    private static boolean fitsDouble(BigDecimal number) {
        if (number.precision() <= DIGITS_OF_A_DOUBLE && Math.abs(number.scale()) < 200) {
            return true;
        }
        double near = number.doubleValue();
        return Double.isFinite(near) && new BigDecimal(ScalarType.DOUBLE.format(near)).compareTo(number) == 0;
    }

    /** The type that holds the values of both, or null if there is none. */
    static @Nullable ScalarType join(ScalarType a, ScalarType b) {
        if (a == b) {
            return a;
        }
        for (List<ScalarType> chain : WIDENINGS) {
            if (chain.contains(a) && chain.contains(b)) {
                return chain.get(Math.max(chain.indexOf(a), chain.indexOf(b)));
            }
        }
        return null;
    }

    /** The value as that type, or null if it has no such form. */
    static @Nullable Object convert(Object value, ScalarType type, @Nullable ZoneId zone) {
        if (ScalarType.of(value) == type) {
            return value;
        }
        if (value instanceof Long || value instanceof BigDecimal) {
            return number(value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value, type);
        }
        if (value instanceof Double number) {
            return Double.isFinite(number) ? number(BigDecimal.valueOf(number), type) : null;
        }
        if (value instanceof Instant moment) {
            return convert(moment.atOffset(ZoneOffset.UTC), type, zone);
        }
        if (value instanceof OffsetDateTime time
                && zone != null
                && (type == ScalarType.DATE || type == ScalarType.DATE_TIME)) {
            return convert(time.atZoneSameInstant(zone).toLocalDateTime(), type, zone);
        }
        if (value instanceof LocalDate date) {
            return convert(date.atStartOfDay(), type, zone);
        }
        if (value instanceof LocalDateTime time) {
            if (type == ScalarType.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                return time.toLocalDate();
            }
            return zone == null ? null : zoned(time.atZone(zone), type);
        }
        return value instanceof OffsetDateTime time ? zoned(time.toZonedDateTime(), type) : null;
    }

    private static @Nullable Object number(BigDecimal number, ScalarType type) {
        try {
            return switch (type) {
                case INTEGER -> number.longValueExact();
                case DOUBLE -> Double.isFinite(number.doubleValue()) ? number.doubleValue() : null;
                case DECIMAL -> number;
                case BOOLEAN ->
                    (number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0) ? number.signum() > 0 : null;
                default -> null;
            };
        } catch (ArithmeticException e) {
            return null;
        }
    }

    private static @Nullable Object zoned(ZonedDateTime time, ScalarType type) {
        return switch (type) {
            case INSTANT -> time.toInstant();
            case OFFSET_DATE_TIME -> time.toOffsetDateTime();
            case ZONED_DATE_TIME -> time;
            default -> null;
        };
    }

    /** A stored value as an element of a list. */
    static @Nullable Object element(@Nullable Object value) {
        return value instanceof List
                ? EmbeddedEntity.builder().set(INNER_LIST, value).build()
                : value;
    }

    /** A JSON value as a stored one, each part in its narrowest type. */
    static @Nullable Object natural(@Nullable Object json) {
        if (json instanceof Map<?, ?> fields) {
            EmbeddedEntity.Builder embedded = EmbeddedEntity.builder();
            fields.forEach((name, value) -> embedded.set((String) name, natural(value)));
            return embedded.build();
        }
        if (json instanceof List<?> list) {
            return list.stream().map(element -> element(natural(element))).toList();
        }
        if (json instanceof ExtendedJson.Decimal decimal) {
            return decimal.value();
        }
        return json instanceof BigDecimal number && typeOf(number, false) == ScalarType.DOUBLE
                ? (Object) number.doubleValue()
                : json;
    }
}
