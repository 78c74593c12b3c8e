package dev.kindred.datastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** The documented order of values, worked out by arithmetic and with no encoding. */
final class ValueOrder {
    private static final List<Class<?>> CLASSES = List.of(
            BigInteger.class,
            Boolean.class,
            byte[].class,
            Double.class,
            BigDecimal.class,
            GeoPoint.class,
            User.class,
            Key.class);

    private ValueOrder() {}

    static int compare(Object first, Object second) {
        Object a = comparable(first);
        Object b = comparable(second);
        int byClass = Integer.compare(rank(a), rank(b));
        if (byClass != 0 || a == null) {
            return byClass;
        } else if (a instanceof BigInteger nanos) {
            return nanos.compareTo((BigInteger) b);
        } else if (a instanceof Boolean flag) {
            return flag.compareTo((Boolean) b);
        } else if (a instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) b);
        } else if (a instanceof Double number) {
            return number.compareTo((Double) b);
        } else if (a instanceof BigDecimal number) {
            return number.compareTo((BigDecimal) b);
        } else if (a instanceof GeoPoint point) {
            return Comparator.comparing(GeoPoint::latitude)
                    .thenComparing(GeoPoint::longitude)
                    .compare(point, (GeoPoint) b);
        } else if (a instanceof User user) {
            return Comparator.comparing(User::email, ValueOrder::compare)
                    .thenComparing(User::authDomain, ValueOrder::compare)
                    .compare(user, (User) b);
        }
        return ((Key) a).compareTo((Key) b);
    }

    private static int rank(Object value) {
        return value == null ? -1 : CLASSES.indexOf(value.getClass());
    }

    /** Integers and times become nanoseconds, and text becomes bytes. */
    private static Object comparable(Object value) {
        if (value instanceof Long micros) {
            return BigInteger.valueOf(micros).multiply(BigInteger.valueOf(1_000));
        } else if (value instanceof Duration time) {
            return BigInteger.valueOf(time.toSeconds())
                    .multiply(BigInteger.TEN.pow(9))
                    .add(BigInteger.valueOf(time.toNanosPart()));
        } else if (value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
            Instant instant = Instant.from((java.time.temporal.TemporalAccessor) value);
            return comparable(Duration.ofSeconds(instant.getEpochSecond(), instant.getNano()));
        } else if (value instanceof LocalDateTime time) {
            return comparable(time.atOffset(ZoneOffset.UTC));
        } else if (value instanceof LocalDate date) {
            return comparable(Duration.ofDays(date.toEpochDay()));
        } else if (value instanceof LocalTime time) {
            return BigInteger.valueOf(time.toNanoOfDay());
        } else if (value instanceof OffsetTime time) {
            return BigInteger.valueOf(
                    time.toLocalTime().toNanoOfDay() - time.getOffset().getTotalSeconds() * 1_000_000_000L);
        } else if (value instanceof String text) {
            return text.getBytes(UTF_8);
        } else if (value instanceof UUID uuid) {
            return HexFormat.of().parseHex(uuid.toString().replace("-", ""));
        }
        return value instanceof Bytes bytes ? bytes.toArray() : value;
    }
}
