package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberInput;
import tools.jackson.core.io.NumberOutput;

/** The types of value that have an exact form as text, with the names that exports and the tools give them. */
public enum ScalarType {
    STRING("string", String.class, text -> text, "text"),
    INTEGER("integer", Long.class, Long::valueOf, "42"),
    DOUBLE("double", Double.class, ScalarType::parseDouble, "1.5"),
    DECIMAL("decimal", BigDecimal.class, ScalarType::parseDecimal, "19.90"),
    BOOLEAN("boolean", Boolean.class, ScalarType::parseBoolean, "true"),
    KEY("key", Key.class, KeyText::parse, "Post(7)"),
    INSTANT("instant", Instant.class, Instant::parse, "2026-01-31T09:30:00Z"),
    DATE("date", LocalDate.class, LocalDate::parse, "2026-01-31"),
    TIME("time", LocalTime.class, LocalTime::parse, "09:30:00"),
    DATE_TIME("datetime", LocalDateTime.class, LocalDateTime::parse, "2026-01-31T09:30:00"),
    OFFSET_TIME("offsettime", OffsetTime.class, OffsetTime::parse, "09:30:00+01:00"),
    OFFSET_DATE_TIME("offsetdatetime", OffsetDateTime.class, OffsetDateTime::parse, "2026-01-31T09:30:00+01:00"),
    ZONED_DATE_TIME(
            "zoneddatetime", ZonedDateTime.class, ZonedDateTime::parse, "2026-01-31T09:30:00+01:00[Europe/Paris]"),
    DURATION("duration", Duration.class, Duration::parse, "PT1H30M"),
    UUID("uuid", java.util.UUID.class, ScalarType::parseUuid, "123e4567-e89b-12d3-a456-426614174000"),
    BYTES("bytes", Bytes.class, text -> Bytes.copyOf(Base64.getDecoder().decode(text)), "SGVsbG8="),
    POINT("point", GeoPoint.class, ScalarType::parsePoint, "52.37,4.89");

    private static final Map<Class<?>, ScalarType> BY_CLASS =
            Stream.of(values()).collect(Collectors.toMap(type -> type.javaType, type -> type));
    private static final Map<String, ScalarType> BY_LABEL =
            Stream.of(values()).collect(Collectors.toMap(type -> type.label, type -> type));

    private final String label;
    final Class<?> javaType;

    @SuppressWarnings("ImmutableEnumChecker") // The parsers have no state.
    private final Function<String, Object> parser;

    private final String example;

    ScalarType(String label, Class<?> javaType, Function<String, Object> parser, String example) {
        this.label = label;
        this.javaType = javaType;
        this.parser = parser;
        this.example = example;
    }

    /** The type of a stored value; null for null, a list, an embedded entity, a user or a tagged value. */
    public static @Nullable ScalarType of(@Nullable Object value) {
        return value == null ? null : BY_CLASS.get(value.getClass());
    }

    /** The type with that {@link #label}. */
    public static ScalarType labelled(String label) {
        ScalarType type = BY_LABEL.get(label);
        if (type == null) {
            throw new IllegalArgumentException("There is no type '" + label + "'. The types are "
                    + Stream.of(values()).map(ScalarType::label).collect(joining(", ")) + ".");
        }
        return type;
    }

    /** The class in which values of this type come back. */
    public Class<?> javaType() {
        return javaType;
    }

    public String label() {
        return label;
    }

    /** A value of this type, as text. */
    public String example() {
        return example;
    }

    /** Reads what {@link #format} writes. */
    public Object parse(String text) {
        if (this == DECIMAL && text.length() > Limits.DECIMAL_LENGTH) {
            throw new IllegalArgumentException("A decimal has at most %d characters, not %d. Store it as a string."
                    .formatted(Limits.DECIMAL_LENGTH, text.length()));
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException e) {

            throw new IllegalArgumentException(
                    "'" + Values.brief(text) + "' is no " + label + ". Write it like " + example + ".", e);
        }
    }

    /** A value of this type as text, which is the same on every JDK. */
    public String format(Object value) {
        return switch (this) {
            case DOUBLE -> NumberOutput.toString((Double) value, true);
            case KEY -> KeyText.format((Key) value);
            case BYTES -> Base64.getEncoder().encodeToString(((Bytes) value).toArray());
            case POINT ->
                DOUBLE.format(((GeoPoint) value).latitude()) + "," + DOUBLE.format(((GeoPoint) value).longitude());
            default -> value.toString();
        };
    }

    /** Java alone would also read "1d", and give infinity for a number that is too large. */
    private static Double parseDouble(String text) {
        double number = Double.parseDouble(text);
        if (!text.equals("NaN") && !text.endsWith("Infinity")) {
            require(Double.isFinite(number) && Character.isDigit(text.charAt(text.length() - 1)));
        }
        return number;
    }

    /** The time that Java's own parser takes grows with the square of the length. */
    private static BigDecimal parseDecimal(String text) {
        return text.length() < 500 ? new BigDecimal(text) : NumberInput.parseBigDecimal(text, true);
    }

    private static Boolean parseBoolean(String text) {
        require(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
        return Boolean.valueOf(text);
    }

    private static java.util.UUID parseUuid(String text) {
        java.util.UUID uuid = java.util.UUID.fromString(text);
        require(uuid.toString().equalsIgnoreCase(text));
        return uuid;
    }

    private static GeoPoint parsePoint(String text) {
        String[] parts = text.split(",", -1);
        require(parts.length == 2);
        return new GeoPoint(parseDouble(parts[0].strip()), parseDouble(parts[1].strip()));
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }
}
