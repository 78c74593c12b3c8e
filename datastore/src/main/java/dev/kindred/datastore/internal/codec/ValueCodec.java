package dev.kindred.datastore.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values as tagged bytes that give them back exactly. */
public final class ValueCodec {
    /** An embedded entity in a tagged value in a list takes three levels of reading. */
    private static final int MAX_DEPTH = 3 * Limits.NESTING + 3;

    private ValueCodec() {}

    public static ByteWriter write(ByteWriter out, @Nullable Object value) {
        ValueType type = requireNonNull(ValueType.of(value));
        out.put(type.tag);
        if (value == null) {
            return out;
        }
        return switch (type) {
            case NULL -> out;
            case BOOLEAN -> out.put((Boolean) value ? 1 : 0);
            case LONG -> out.zigzag((Long) value);
            case DOUBLE -> writeDouble(out, (Double) value);
            case STRING -> out.text((String) value);
            case BYTES -> out.sized(((Bytes) value).toArray());
            case KEY -> out.text(((Key) value).namespace()).sized(KeyPaths.encode((Key) value));
            case DECIMAL ->
                out.zigzag(((BigDecimal) value).scale())
                        .sized(((BigDecimal) value).unscaledValue().toByteArray());
            case INSTANT -> writeInstant(out, (Instant) value);
            case DATE -> out.zigzag(((LocalDate) value).toEpochDay());
            case TIME -> out.varint(((LocalTime) value).toNanoOfDay());
            case DATE_TIME -> writeInstant(out, ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case OFFSET_TIME ->
                out.varint(((OffsetTime) value).toLocalTime().toNanoOfDay())
                        .zigzag(((OffsetTime) value).getOffset().getTotalSeconds());
            case OFFSET_DATE_TIME ->
                writeInstant(out, ((OffsetDateTime) value).toInstant())
                        .zigzag(((OffsetDateTime) value).getOffset().getTotalSeconds());
            case ZONED_DATE_TIME ->
                writeInstant(out, ((ZonedDateTime) value).toInstant())
                        .text(((ZonedDateTime) value).getZone().getId());
            case DURATION -> out.zigzag(((Duration) value).toSeconds()).varint(((Duration) value).toNanosPart());
            case UUID -> out.put(bytesOf((UUID) value));
            case POINT -> writeDouble(writeDouble(out, ((GeoPoint) value).latitude()), ((GeoPoint) value).longitude());
            case USER -> writeUser(out, (User) value);
            case TAGGED -> writeTagged(out, (Tagged) value);
            case EMBEDDED -> writeEmbedded(out, (EmbeddedEntity) value);
            case LIST -> writeList(out, (List<?>) value);
        };
    }

    static byte[] bytesOf(UUID uuid) {
        return new ByteWriter()
                .bigEndian(uuid.getMostSignificantBits(), Long.BYTES)
                .bigEndian(uuid.getLeastSignificantBits(), Long.BYTES)
                .toArray();
    }

    private static ByteWriter writeDouble(ByteWriter out, double value) {
        return out.bigEndian(Double.doubleToRawLongBits(value), Long.BYTES);
    }

    private static ByteWriter writeInstant(ByteWriter out, Instant instant) {
        return out.zigzag(instant.getEpochSecond()).varint(instant.getNano());
    }

    private static ByteWriter writeUser(ByteWriter out, User user) {
        return write(write(out.text(user.email()).text(user.authDomain()), user.userId()), user.federatedIdentity());
    }

    private static ByteWriter writeTagged(ByteWriter out, Tagged tagged) {
        return write(writeFlagged(out, tagged.meaning(), tagged.indexed()), tagged.value());
    }

    /** A number whose lowest bit says "unindexed". */
    static ByteWriter writeFlagged(ByteWriter out, int number, boolean indexed) {
        return out.varint((long) number << 1 | (indexed ? 0 : 1));
    }

    private static ByteWriter writeEmbedded(ByteWriter out, EmbeddedEntity embedded) {
        write(out, embedded.key()).varint(embedded.properties().size());
        embedded.properties().forEach((name, value) -> {
            byte[] bytes = name.getBytes(UTF_8);
            write(writeFlagged(out, bytes.length, embedded.isIndexed(name)).put(bytes), value);
        });
        return out;
    }

    private static ByteWriter writeList(ByteWriter out, List<?> list) {
        out.varint(list.size());
        list.forEach(element -> write(out, element));
        return out;
    }

    /** Reads one value. Malformed bytes give an {@link IllegalArgumentException}. */
    public static @Nullable Object read(ByteReader in) {
        try {
            return read(in, 0);
        } catch (DateTimeException | ArithmeticException | ClassCastException | NumberFormatException e) {
            throw new IllegalArgumentException("a value is malformed: " + e.getMessage(), e);
        }
    }

    private static @Nullable Object read(ByteReader in, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("values nest too deeply");
        }
        return switch (ValueType.ofTag(in.next())) {
            case NULL -> null;
            case BOOLEAN -> in.next() != 0;
            case LONG -> in.zigzag();
            case DOUBLE -> readDouble(in);
            case STRING -> in.text();
            case BYTES -> Bytes.copyOf(in.sized());
            case KEY -> KeyPaths.decode(in.text(), in.sized(), 0);
            case DECIMAL -> {
                int scale = Math.toIntExact(in.zigzag());
                yield new BigDecimal(new BigInteger(in.sized()), scale);
            }
            case INSTANT -> readInstant(in);
            case DATE -> LocalDate.ofEpochDay(in.zigzag());
            case TIME -> LocalTime.ofNanoOfDay(in.varint());
            case DATE_TIME -> LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC);
            case OFFSET_TIME -> OffsetTime.of(LocalTime.ofNanoOfDay(in.varint()), readOffset(in));
            case OFFSET_DATE_TIME -> readInstant(in).atOffset(readOffset(in));
            case ZONED_DATE_TIME -> readInstant(in).atZone(ZoneId.of(in.text()));
            case DURATION -> Duration.ofSeconds(in.zigzag(), in.varint());
            case UUID -> new UUID(in.bigEndian(Long.BYTES), in.bigEndian(Long.BYTES));
            case POINT -> new GeoPoint(readDouble(in), readDouble(in));
            case USER -> new User(in.text(), in.text(), (String) read(in, depth + 1), (String) read(in, depth + 1));
            case TAGGED -> {
                long flagged = in.varint();
                yield new Tagged(Math.toIntExact(flagged >>> 1), read(in, depth + 1), (flagged & 1) == 0);
            }
            case EMBEDDED -> readEmbedded(in, depth + 1);
            case LIST -> readList(in, depth + 1);
        };
    }

    /** Passes over one value, and builds it only if it is of a rare type. */
    static void skip(ByteReader in) {
        skip(in, 0);
    }

    private static void skip(ByteReader in, int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("values nest too deeply");
        }

        switch (ValueType.ofTag(in.next())) {
            case NULL -> {}
            case BOOLEAN, LONG, DATE, TIME -> in.varint();
            case DOUBLE -> in.skip(Long.BYTES);
            case UUID, POINT -> in.skip(2L * Long.BYTES);
            case STRING, BYTES -> in.skip(in.varint());
            case KEY -> {
                in.skip(in.varint());
                in.skip(in.varint());
            }
            case DECIMAL -> {
                in.varint();
                in.skip(in.varint());
            }
            case INSTANT, DATE_TIME, OFFSET_TIME, DURATION -> {
                in.varint();
                in.varint();
            }
            case LIST -> {
                for (int count = in.smallVarint(); count > 0; count--) {
                    skip(in, depth + 1);
                }
            }
            case EMBEDDED -> {
                skip(in, depth + 1);
                for (int count = in.smallVarint(); count > 0; count--) {
                    in.skip(in.smallVarint() >> 1);
                    skip(in, depth + 1);
                }
            }
            default -> {
                in.back();
                read(in);
            }
        }
    }

    private static double readDouble(ByteReader in) {
        return Double.longBitsToDouble(in.bigEndian(Long.BYTES));
    }

    private static Instant readInstant(ByteReader in) {
        return Instant.ofEpochSecond(in.zigzag(), in.varint());
    }

    private static ZoneOffset readOffset(ByteReader in) {
        return ZoneOffset.ofTotalSeconds(Math.toIntExact(in.zigzag()));
    }

    private static EmbeddedEntity readEmbedded(ByteReader in, int depth) {
        EmbeddedEntity.Builder builder = EmbeddedEntity.builder().key((Key) read(in, depth));
        for (int count = in.smallVarint(); count > 0; count--) {
            int flagged = in.smallVarint();
            builder.set(new String(in.take(flagged >> 1), UTF_8), read(in, depth), (flagged & 1) == 0);
        }
        return builder.build();
    }

    private static List<@Nullable Object> readList(ByteReader in, int depth) {
        List<@Nullable Object> list = new ArrayList<>();
        for (int count = in.smallVarint(); count > 0; count--) {
            Object element = read(in, depth);
            if (ValueType.of(element) == ValueType.LIST) {
                throw new IllegalArgumentException("a list holds a list");
            }
            list.add(element);
        }
        return Collections.unmodifiableList(list);
    }

    /** A whole entity that needs no catalog to be read, as caches and temporary files hold it. */
    public static ByteWriter writeEntity(ByteWriter out, Entity entity) {
        write(out, entity.key())
                .varint(entity.version())
                .varint(entity.properties().size());
        entity.properties()
                .forEach((name, value) -> write(out.text(name), value).put(entity.isIndexed(name) ? 1 : 0));
        return out;
    }

    /** Malformed bytes give an {@link IllegalArgumentException}. */
    public static Entity readEntity(ByteReader in) {
        if (!(read(in) instanceof Key key)) {
            throw new IllegalArgumentException("an entity has no key");
        }
        Entity.Builder entity = Entity.builder(key);
        long version = in.varint();
        for (int left = in.smallVarint(); left > 0; left--) {
            entity.set(in.text(), read(in), in.next() != 0);
        }
        return entity.build().withVersion(version);
    }
}
