package dev.kindred.datastore.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.ByteArrays;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Single values as bytes that sort as the values do. No encoding is a prefix of another. */
public final class OrderedValues {
    static final int NULL = 0x05;
    static final int FAR_PAST = 0x10;
    static final int INTEGER_ZERO = 0x20;
    static final int FAR_FUTURE = 0x2F;
    static final int FALSE = 0x30;
    private static final int BYTES = 0x40;
    private static final int DOUBLE = 0x50;
    private static final int DECIMAL_ZERO = 0x59;
    private static final int POINT = 0x60;
    private static final int USER = 0x70;
    private static final int KEY = 0x80;
    /** All embedded entities tie, after every other value. */
    private static final int EMBEDDED = 0x90;

    private static final long MICROS_PER_SECOND = 1_000_000;

    private OrderedValues() {}

    public static byte[] encode(@Nullable Object value) {
        return write(new ByteWriter(), value).toArray();
    }

    /** What the encoding of a key starts with; its path and a zero follow. */
    public static byte[] keyPrefix(String namespace) {
        return new ByteWriter().put(KEY).terminated(namespace.getBytes(UTF_8)).toArray();
    }

    private static ByteWriter write(ByteWriter out, @Nullable Object value) {
        if (value == null) {
            return out.put(NULL);
        }
        return switch (requireNonNull(ValueType.of(value))) {
            case BOOLEAN -> out.put((Boolean) value ? FALSE + 1 : FALSE);
            case LONG -> integer(out, (Long) value, 0);
            case DOUBLE -> floating(out.put(DOUBLE), (Double) value);
            case STRING -> out.put(BYTES).terminated(((String) value).getBytes(UTF_8));
            case BYTES -> out.put(BYTES).terminated(((Bytes) value).toArray());
            case UUID -> out.put(BYTES).terminated(ValueCodec.bytesOf((UUID) value));
            case KEY ->
                KeyPaths.write(out.put(keyPrefix(((Key) value).namespace())), (Key) value)
                        .put(0);
            case DECIMAL -> decimal(out, (BigDecimal) value);
            case INSTANT -> instant(out, (Instant) value);
            case DATE -> write(out, ((LocalDate) value).atStartOfDay());
            case TIME -> write(out, ((LocalTime) value).atDate(LocalDate.EPOCH));
            case DATE_TIME -> write(out, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case OFFSET_TIME -> write(out, ((OffsetTime) value).atDate(LocalDate.EPOCH));
            case OFFSET_DATE_TIME -> write(out, ((OffsetDateTime) value).toInstant());
            case ZONED_DATE_TIME -> write(out, ((ZonedDateTime) value).toInstant());
            case DURATION -> duration(out, (Duration) value);
            case POINT ->
                floating(floating(out.put(POINT), ((GeoPoint) value).latitude()), ((GeoPoint) value).longitude());
            case USER ->
                out.put(USER)
                        .terminated(((User) value).email().getBytes(UTF_8))
                        .terminated(((User) value).authDomain().getBytes(UTF_8));
            case TAGGED -> write(out, ((Tagged) value).value());
            case EMBEDDED -> out.put(EMBEDDED);
            case NULL, LIST -> throw new IllegalArgumentException(value + " has no place in the order of values.");
        };
    }

    /** Times sort among integers as microseconds, so each integer ends in a count of nanoseconds. */
    private static ByteWriter integer(ByteWriter out, long value, int nanos) {
        out.ordered(INTEGER_ZERO, value);
        return nanos == 0 ? out.put(0) : out.bigEndian(0x100L + nanos, 2);
    }

    private static ByteWriter instant(ByteWriter out, Instant instant) {
        return time(out, instant.getEpochSecond(), instant.getNano());
    }

    private static ByteWriter duration(ByteWriter out, Duration duration) {
        return time(out, duration.toSeconds(), duration.toNanosPart());
    }

    private static ByteWriter time(ByteWriter out, long seconds, int nanos) {
        // Borrowing a second keeps the product in range for every negative time whose sum is.
        long borrow = seconds < 0 ? 1 : 0;
        try {
            long whole = Math.multiplyExact(seconds + borrow, MICROS_PER_SECOND);
            return integer(out, Math.addExact(whole, nanos / 1000 - borrow * MICROS_PER_SECOND), nanos % 1000);
        } catch (ArithmeticException beyondAnyInteger) {
            return out.put(seconds < 0 ? FAR_PAST : FAR_FUTURE)
                    .bigEndian(seconds ^ Long.MIN_VALUE, Long.BYTES)
                    .bigEndian(nanos, Integer.BYTES);
        }
    }

    private static ByteWriter floating(ByteWriter out, double value) {
        long bits = Double.doubleToLongBits(value);
        return out.bigEndian(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE, Long.BYTES);
    }

    /** The sign, the position of the decimal point, then the digits in pairs without trailing zeros. */
    private static ByteWriter decimal(ByteWriter out, BigDecimal value) {
        out.put(DECIMAL_ZERO + value.signum());
        if (value.signum() == 0) {
            return out;
        }
        String digits = value.unscaledValue().abs().toString();
        ByteWriter magnitude = new ByteWriter().ordered(INTEGER_ZERO, (long) digits.length() - value.scale());
        int end = digits.length();
        while (digits.charAt(end - 1) == '0') {
            end--;
        }
        for (int i = 0; i < end; i += 2) {
            magnitude.put(1 + 10 * (digits.charAt(i) - '0') + (i + 1 < end ? digits.charAt(i + 1) - '0' : 0));
        }
        byte[] bytes = magnitude.put(0).toArray();
        return out.put(value.signum() < 0 ? ByteArrays.inverted(bytes) : bytes);
    }
}
