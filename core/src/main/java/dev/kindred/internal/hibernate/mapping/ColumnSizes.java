package dev.kindred.internal.hibernate.mapping;

import dev.kindred.datastore.Bytes;
import dev.kindred.internal.rules.ColumnDefinition;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLDataException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.hibernate.exception.DataException;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.type.BasicPluralType;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.JdbcType;
import org.jspecify.annotations.Nullable;

/**
 * Makes the function that fits stored forms to the size that a column is declared with. As in DDL, a type in the
 * {@code columnDefinition} takes the place of the annotation's other members.
 */
final class ColumnSizes {
    private static final Set<String> WITH_LENGTH = Set.of("""
            char character nchar national varchar varchar2 nvarchar nvarchar2 binary varbinary raw
            """.strip().split("\\s+"));
    private static final Set<String> EXACT = Set.of("decimal", "dec", "numeric", "number", "fixed");
    private static final Set<String> APPROXIMATE = Set.of("float", "double", "real");
    private static final Set<String> WITH_SECONDS =
            Set.of("time", "timetz", "timestamp", "timestamptz", "datetime", "datetime2");
    private static final Map<String, Integer> INTEGER_BITS = Map.of(
            "tinyint",
            8,
            "smallint",
            16,
            "int2",
            16,
            "mediumint",
            24,
            "int",
            32,
            "integer",
            32,
            "int4",
            32,
            "bigint",
            64,
            "int8",
            64);
    private static final int NANO_DIGITS = 9;

    private final String where;
    private final DeclaredColumn column;

    ColumnSizes(String where, DeclaredColumn column) {
        this.where = where;
        this.column = column;
    }

    /** Null if every value stays as it is. */
    @Nullable
    UnaryOperator<Object> of(JdbcMapping mapping) {
        if (mapping instanceof BasicPluralType<?, ?> array) {
            return mapping.getJdbcType().getDefaultSqlTypeCode() == SqlTypes.ARRAY
                    ? array(of(array.getElementType()))
                    : null;
        }
        // A user type's class says nothing of what it stores.
        Class<?> type = mapping instanceof CustomType && mapping.getValueConverter() == null
                ? Object.class
                : mapping.getJdbcJavaType().getJavaTypeClass();
        UnaryOperator<Object> size =
                column.definition().type().isEmpty() ? annotated(mapping.getJdbcType(), type) : defined(type);
        UnaryOperator<Object> zone = zone(mapping.getJdbcType(), type);
        return size == null ? zone : zone == null ? size : value -> size.apply(zone.apply(value));
    }

    private @Nullable UnaryOperator<Object> annotated(JdbcType jdbcType, Class<?> type) {
        int code = jdbcType.getDdlTypeCode();
        if (SqlTypes.isCharacterType(code) || SqlTypes.isBinaryType(code)) {
            return column.length() > 0 ? length(column.length()) : null;
        }
        if (jdbcType.isDecimal() && (column.precision() > 0 || column.scale() > 0)) {
            return decimal(column.precision() > 0 ? column.precision() : Integer.MAX_VALUE, column.scale(), type);
        }
        return seconds(column.secondPrecision());
    }

    private @Nullable UnaryOperator<Object> defined(Class<?> type) {
        ColumnDefinition sql = column.definition();
        String name = sql.type().get(0);
        Integer bits = INTEGER_BITS.get(name);
        boolean unsigned = sql.type().contains("unsigned") || sql.type().contains("zerofill");
        if (bits != null) {
            BigDecimal half = new BigDecimal(BigInteger.TWO.pow(bits - 1));
            return number(0, unsigned ? BigDecimal.ZERO : half.negate(), unsigned ? half.add(half) : half, type);
        }
        if (WITH_LENGTH.contains(name) && !sql.type().contains("large")) {
            return sql.number(0) < 0 ? null : length(sql.number(0));
        }
        if ((EXACT.contains(name) && sql.number(0) > 0) || (APPROXIMATE.contains(name) && sql.number(1) >= 0)) {
            return decimal(sql.number(0), Math.max(sql.number(1), 0), type);
        }
        if (name.equals("enum") && !sql.arguments().isEmpty()) {
            return oneOf(sql.arguments());
        }
        if (name.equals("date")) {
            return ColumnSizes::startOfDay;
        }
        return WITH_SECONDS.contains(name) ? seconds(sql.number(0)) : null;
    }

    private @Nullable UnaryOperator<Object> array(@Nullable UnaryOperator<Object> element) {
        int most = column.arrayLength();
        if (element == null && most == 0) {
            return null;
        }
        return value -> {
            List<?> elements = (List<?>) value;
            if (most > 0 && elements.size() > most) {
                throw tooLong(elements.size(), "elements", most);
            }
            return elements.stream()
                    .map(each -> each == null || element == null ? each : element.apply(each))
                    .toList();
        };
    }

    private UnaryOperator<Object> length(int most) {
        return value -> {
            if (value instanceof String text && text.length() > most && text.codePointCount(0, text.length()) > most) {
                throw tooLong(text.codePointCount(0, text.length()), "characters", most);
            }
            if (value instanceof Bytes bytes && bytes.length() > most) {
                throw tooLong(bytes.length(), "bytes", most);
            }
            return value;
        };
    }

    private UnaryOperator<Object> oneOf(List<String> labels) {
        return value -> {
            if (value instanceof String text && labels.stream().noneMatch(text::equalsIgnoreCase)) {
                throw refusal("22030", "is not one of its column's labels " + labels);
            }
            return value;
        };
    }

    private UnaryOperator<Object> decimal(int precision, int scale, Class<?> type) {
        BigDecimal limit = BigDecimal.ONE.scaleByPowerOfTen(Math.min(precision, 1000) - scale);
        BigDecimal least = column.definition().type().contains("unsigned")
                ? BigDecimal.ZERO
                : BigDecimal.ONE.movePointLeft(scale).subtract(limit);
        return number(scale, least, limit, type);
    }

    /** Rounds half up, and then takes what is at least {@code least} and below {@code limit}. */
    private UnaryOperator<Object> number(int scale, BigDecimal least, BigDecimal limit, Class<?> type) {
        BigDecimal negligible = BigDecimal.ONE.movePointLeft(scale + 1);
        return value -> {
            if (!(value instanceof Number number)) {
                return value;
            }
            BigDecimal exact = exact(number, type);
            // Rounding a number with an extreme exponent would take long.
            BigDecimal rounded = exact == null || exact.abs().compareTo(limit.add(limit)) > 0
                    ? limit
                    : (exact.abs().compareTo(negligible) < 0 ? BigDecimal.ZERO : exact)
                            .setScale(scale, RoundingMode.HALF_UP);
            if (rounded.compareTo(least) < 0 || rounded.compareTo(limit) >= 0) {
                throw refusal("22003", "is out of its column's range: " + value);
            }
            if (value instanceof Double) {
                return type == Float.class ? (double) rounded.floatValue() : rounded.doubleValue();
            }
            return value instanceof Long || type == BigInteger.class ? value : rounded;
        };
    }

    private static @Nullable BigDecimal exact(Number number, Class<?> type) {
        if (number instanceof Double real) {
            return Double.isFinite(real)
                    ? new BigDecimal(type == Float.class ? Float.toString(real.floatValue()) : real.toString())
                    : null;
        }
        return number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
    }

    private static @Nullable UnaryOperator<Object> seconds(int digits) {
        if (digits < 0 || digits >= NANO_DIGITS) {
            return null;
        }
        long step = BigInteger.TEN.pow(NANO_DIGITS - digits).longValue();
        return value -> {
            if (!(value instanceof Temporal time) || !time.isSupported(ChronoField.NANO_OF_SECOND)) {
                return value;
            }
            long excess = time.get(ChronoField.NANO_OF_SECOND) % step;
            Temporal down = time.minus(excess, ChronoUnit.NANOS);
            if (excess * 2 < step) {
                return down;
            }
            Temporal up = down.plus(step, ChronoUnit.NANOS);
            // A time of day has no next day to carry into.
            boolean wraps =
                    (up instanceof LocalTime || up instanceof OffsetTime) && up.getLong(ChronoField.NANO_OF_DAY) == 0;
            return wraps ? down : up;
        };
    }

    private static Object startOfDay(Object value) {
        if (value instanceof Instant instant) {
            return instant.atZone(ZoneId.systemDefault())
                    .truncatedTo(ChronoUnit.DAYS)
                    .toInstant();
        }
        return value instanceof Temporal time && time.isSupported(ChronoField.NANO_OF_DAY)
                ? time.with(ChronoField.NANO_OF_DAY, 0)
                : value;
    }

    /** Hibernate's normalizing time zone storage shows in the JDBC type, which then has no zone. */
    private static @Nullable UnaryOperator<Object> zone(JdbcType jdbcType, Class<?> type) {
        int code = jdbcType.getDefaultSqlTypeCode();
        boolean utc = code == SqlTypes.TIMESTAMP_UTC || code == SqlTypes.TIME_UTC;
        if (!utc && code != SqlTypes.TIMESTAMP && code != SqlTypes.TIME) {
            return null;
        }
        ZoneId zone = utc ? ZoneOffset.UTC : ZoneId.systemDefault();
        if (type == OffsetTime.class) {
            return value ->
                    ((OffsetTime) value).withOffsetSameInstant(zone.getRules().getOffset(Instant.now()));
        }
        if (type == OffsetDateTime.class) {
            return value -> ((OffsetDateTime) value).atZoneSameInstant(zone).toOffsetDateTime();
        }
        return type == ZonedDateTime.class ? value -> ((ZonedDateTime) value).withZoneSameInstant(zone) : null;
    }

    private DataException tooLong(int length, String units, int most) {
        return refusal("22001", "has %d %s, and its column holds %d".formatted(length, units, most));
    }

    private DataException refusal(String sqlState, String fault) {
        String message =
                "The value for %s %s. Change the value, or widen the column's mapping.".formatted(where, fault);
        return new DataException(message, new SQLDataException(message, sqlState));
    }
}
