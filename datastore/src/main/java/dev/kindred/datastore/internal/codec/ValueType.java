package dev.kindred.datastore.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import dev.kindred.datastore.User;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The types of stored values. Their tags are part of the storage format. */
public enum ValueType {
    NULL(0, Void.class),
    BOOLEAN(1, Boolean.class),
    LONG(2, Long.class),
    DOUBLE(3, Double.class),
    STRING(4, String.class),
    BYTES(5, Bytes.class),
    KEY(6, Key.class),
    DECIMAL(7, BigDecimal.class),
    INSTANT(8, Instant.class),
    DATE(9, LocalDate.class),
    TIME(10, LocalTime.class),
    DATE_TIME(11, LocalDateTime.class),
    OFFSET_TIME(12, OffsetTime.class),
    OFFSET_DATE_TIME(13, OffsetDateTime.class),
    ZONED_DATE_TIME(14, ZonedDateTime.class),
    DURATION(15, Duration.class),
    UUID(16, java.util.UUID.class),
    POINT(17, GeoPoint.class),
    USER(18, User.class),
    TAGGED(19, Tagged.class),
    EMBEDDED(20, EmbeddedEntity.class),
    LIST(21, List.class);

    private static final IdentityHashMap<Class<?>, ValueType> BY_CLASS = new IdentityHashMap<>();
    private static final ValueType[] BY_TAG = new ValueType[values().length];

    static {
        for (ValueType type : values()) {
            BY_CLASS.put(type.javaType, type);
            BY_TAG[type.tag] = type;
        }
    }

    public final int tag;
    public final Class<?> javaType;

    ValueType(int tag, Class<?> javaType) {
        this.tag = tag;
        this.javaType = javaType;
    }

    /** The type of a value in its stored form, or null for any other object. */
    public static @Nullable ValueType of(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (value instanceof String || value instanceof Long) {
            return value instanceof String ? STRING : LONG;
        }
        ValueType type = BY_CLASS.get(value.getClass());
        return type == null && value instanceof List ? LIST : type;
    }

    /** Whether its values hold no others. */
    public boolean isPlain() {
        return this != TAGGED && this != EMBEDDED && this != LIST;
    }

    /** The type of a class that a schema declares. */
    public static ValueType ofClass(Class<?> javaType) {
        return requireNonNull(BY_CLASS.get(javaType));
    }

    public static ValueType ofTag(int tag) {
        if (tag >= BY_TAG.length) {
            throw new IllegalArgumentException("the value tag " + tag + " is unknown");
        }
        return BY_TAG[tag];
    }
}
