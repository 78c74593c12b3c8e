package dev.kindred.internal.evolution;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.GeoPoint;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.User;
import dev.kindred.internal.model.BasicCodec;
import dev.kindred.internal.model.ValueModel;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts the single values that the plugin or Objectify stored as another type. All others are given back as they are. */
final class AppEngineValues {
    /** What {@code BigDecimalsEncoding=String} gives: two signs, the scale, and the digits or their complement, in hexadecimal. */
    private static final Pattern SORTABLE_DECIMAL = Pattern.compile("([-_]).(\\p{XDigit}{8}),(\\p{XDigit}{84})");

    private AppEngineValues() {}

    static @Nullable Object convert(BasicCodec codec, @Nullable Object held) {
        Class<?> wanted = codec.storedType();
        BasicCodec element = codec.element();
        if (held == null) {
            return null;
        } else if (element != null && held instanceof List<?> list) {
            return list.stream().map(each -> convert(element, each)).toList();
        } else if (held instanceof String text) {
            return fromText(codec, text);
        } else if (wanted == String.class && held instanceof Long unit && reads(codec, "a", Character.class)) {
            return String.valueOf((char) unit.intValue());
        } else if (wanted == String.class
                && held instanceof List<?> units
                && units.stream().allMatch(Long.class::isInstance)
                && reads(codec, "a", char[].class)) {
            return units.stream()
                    .map(unit -> String.valueOf((char) ((Long) unit).intValue()))
                    .collect(Collectors.joining());
        } else if (held instanceof Long millis
                && (wanted == Instant.class || wanted == LocalDate.class || wanted == LocalTime.class)) {
            // The plugin keeps java.sql's dates and times as numbers.
            Object time = fromInstant(wanted, Instant.ofEpochMilli(millis));
            return reads(codec, time, Date.class) ? time : held;
        }
        return held instanceof Instant instant ? fromInstant(wanted, instant) : held;
    }

    private static Object fromText(BasicCodec codec, String text) {
        Class<?> wanted = codec.storedType();
        if (codec.ordinals().contains(text)) {
            return (long) codec.ordinals().indexOf(text);
        }
        if (codec.fromText() != null || (wanted != BigDecimal.class && wanted != UUID.class && wanted != Key.class)) {
            return text;
        }
        try {
            return wanted == Key.class
                    ? Key.fromWebSafe(text)
                    : wanted == UUID.class ? ScalarType.UUID.parse(text) : decimal(text);
        } catch (IllegalArgumentException notOfThatType) {
            // Loading it will say so.
            return text;
        }
    }

    private static Object decimal(String text) {
        Matcher sortable = SORTABLE_DECIMAL.matcher(text);
        if (!sortable.matches()) {
            return ScalarType.DECIMAL.parse(text);
        }
        int scale = Integer.parseUnsignedInt(sortable.group(2), 16);
        BigInteger digits = new BigInteger(sortable.group(3), 16);
        BigDecimal number = (sortable.group(1).equals("-")
                        ? new BigDecimal(
                                digits.subtract(BigInteger.ONE.shiftLeft(
                                        4 * sortable.group(3).length())),
                                scale)
                        : new BigDecimal(digits, -scale))
                .stripTrailingZeros();
        return number.scale() < 0 && number.scale() > -Limits.DECIMAL_LENGTH ? number.setScale(0) : number;
    }

    /** App Engine's clocks run in UTC. */
    private static Object fromInstant(Class<?> wanted, Instant instant) {
        OffsetDateTime time = instant.atOffset(ZoneOffset.UTC);
        return wanted == LocalDate.class
                ? time.toLocalDate()
                : wanted == LocalTime.class
                        ? time.toLocalTime()
                        : wanted == LocalDateTime.class
                                ? time.toLocalDateTime()
                                : wanted == OffsetDateTime.class
                                        ? time
                                        : wanted == ZonedDateTime.class ? time.toZonedDateTime() : instant;
    }

    /** Only a codec knows its attribute's class. */
    private static boolean reads(BasicCodec codec, Object stored, Class<?> as) {
        try {
            return as.isInstance(codec.toDomain().apply(stored));
        } catch (RuntimeException refusedByAConverter) {
            return false;
        }
    }

    /** Objectify keeps a map as an embedded entity, so its keys as text. */
    static Object mapKey(ValueModel model, String text) {
        Class<?> wanted =
                model instanceof ValueModel.Basic basic ? basic.codec().storedType() : Key.class;
        return wanted == Key.class
                ? Key.fromWebSafe(text)
                : wanted == Long.class && text.matches("-?\\d+") ? (Object) Long.valueOf(text) : text;
    }

    /** A point or a user becomes an embeddable's properties. */
    static @Nullable Object asEmbedded(@Nullable Object held) {
        if (held instanceof GeoPoint point) {
            return EmbeddedEntity.builder()
                    .set("latitude", point.latitude())
                    .set("longitude", point.longitude())
                    .build();
        }
        if (held instanceof User user) {
            return EmbeddedEntity.builder()
                    .set("email", user.email())
                    .set("authDomain", user.authDomain())
                    .set("userId", user.userId())
                    .set("federatedIdentity", user.federatedIdentity())
                    .build();
        }
        return held;
    }
}
