package dev.kindred.datastore.internal.codec;

import dev.kindred.datastore.internal.bytes.ByteReader;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The way back from {@link OrderedValues}, for the types whose encoding loses nothing once the type is known. */
public final class OrderedValueReader {
    private static final Set<ValueType> TYPES = EnumSet.of(
            ValueType.NULL,
            ValueType.BOOLEAN,
            ValueType.LONG,
            ValueType.DOUBLE,
            ValueType.STRING,
            ValueType.KEY,
            ValueType.UUID,
            ValueType.INSTANT,
            ValueType.DATE,
            ValueType.TIME,
            ValueType.DATE_TIME);

    private OrderedValueReader() {}

    public static boolean reads(ValueType type) {
        return TYPES.contains(type);
    }

    /** @param encoding of null, or of a value of the type */
    public static @Nullable Object read(byte[] encoding, ValueType type) {
        ByteReader in = new ByteReader(encoding);
        int tag = in.next();
        if (tag == OrderedValues.NULL) {
            return null;
        }
        return switch (type) {
            case BOOLEAN -> tag != OrderedValues.FALSE;
            case LONG -> in.ordered(OrderedValues.INTEGER_ZERO, tag);
            case DOUBLE -> {
                long bits = in.bigEndian(Long.BYTES);
                yield Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
            }
            case STRING -> in.terminatedText();
            case UUID -> {
                ByteReader halves = new ByteReader(in.terminated());
                yield new UUID(halves.bigEndian(Long.BYTES), halves.bigEndian(Long.BYTES));
            }
            case KEY -> {
                String namespace = in.terminatedText();
                yield KeyPaths.decode(namespace, Arrays.copyOf(encoding, encoding.length - 1), in.position());
            }
            case INSTANT -> instant(tag, in);
            case DATE -> LocalDate.ofInstant(instant(tag, in), ZoneOffset.UTC);
            case TIME -> LocalTime.ofInstant(instant(tag, in), ZoneOffset.UTC);
            case DATE_TIME -> LocalDateTime.ofInstant(instant(tag, in), ZoneOffset.UTC);
            default -> throw new IllegalArgumentException("an index does not hold all of a value of type " + type);
        };
    }

    private static Instant instant(int tag, ByteReader in) {
        if (tag == OrderedValues.FAR_PAST || tag == OrderedValues.FAR_FUTURE) {
            return Instant.ofEpochSecond(in.bigEndian(Long.BYTES) ^ Long.MIN_VALUE, in.bigEndian(Integer.BYTES));
        }
        long micros = in.ordered(OrderedValues.INTEGER_ZERO, tag);
        int high = in.next();
        int nanos = high == 0 ? 0 : ((high - 1) << Byte.SIZE) + in.next();
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).plusNanos(nanos);
    }
}
