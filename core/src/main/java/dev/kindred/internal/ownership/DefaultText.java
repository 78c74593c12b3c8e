package dev.kindred.internal.ownership;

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
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the text of a {@code @WhenMissing}. The compiler and the provider both judge it here. */
public final class DefaultText {
    private static final Map<String, Function<String, Object>> PARSERS = new HashMap<>();

    static {
        add(text -> text, String.class);
        add(DefaultText::character, char.class, Character.class);
        add(DefaultText::truth, boolean.class, Boolean.class);
        add(Byte::valueOf, byte.class, Byte.class);
        add(Short::valueOf, short.class, Short.class);
        add(Integer::valueOf, int.class, Integer.class);
        add(Long::valueOf, long.class, Long.class);
        add(Float::valueOf, float.class, Float.class);
        add(Double::valueOf, double.class, Double.class);
        add(BigInteger::new, BigInteger.class);
        add(BigDecimal::new, BigDecimal.class);
        add(UUID::fromString, UUID.class);
        add(Instant::parse, Instant.class);
        add(LocalDate::parse, LocalDate.class);
        add(LocalTime::parse, LocalTime.class);
        add(LocalDateTime::parse, LocalDateTime.class);
        add(OffsetTime::parse, OffsetTime.class);
        add(OffsetDateTime::parse, OffsetDateTime.class);
        add(ZonedDateTime::parse, ZonedDateTime.class);
        add(Duration::parse, Duration.class);
        add(Year::parse, Year.class);
        add(ZoneId::of, ZoneId.class);
        add(Currency::getInstance, Currency.class);
        add(DefaultText::locale, Locale.class);
        add(text -> Date.from(Instant.parse(text)), Date.class);
        add(text -> java.sql.Timestamp.from(Instant.parse(text)), java.sql.Timestamp.class);
        add(text -> java.sql.Date.valueOf(LocalDate.parse(text)), java.sql.Date.class);
    }

    private DefaultText() {}

    private static void add(Function<String, Object> parser, Class<?>... types) {
        for (Class<?> type : types) {
            PARSERS.put(type.getName(), parser);
        }
    }

    /**
     * The attribute's value; for an enum, the constant's name.
     *
     * @param type the name of the attribute's class or primitive type
     * @param constants the names of its constants, or null if it is no enum
     * @throws IllegalArgumentException with the fault and its fix, in words that can follow the attribute's name
     */
    public static Object parse(String text, String type, @Nullable List<String> constants) {
        String annotation = "has @WhenMissing(\"" + text + "\")";
        if (constants != null) {
            if (!constants.contains(text)) {
                throw new IllegalArgumentException(
                        annotation + ", which is no constant of its enum. Use one of " + constants + ".");
            }
            return text;
        }
        String simpleName = type.substring(type.lastIndexOf('.') + 1);
        Function<String, Object> parser = PARSERS.get(type);
        if (parser == null) {
            throw new IllegalArgumentException(
                    annotation + ", but a " + simpleName
                            + " cannot be given as text. Use it on text, a number, a boolean, an enum or a time, or fill old entities in with Datastore.rewrite.");
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException | java.util.IllformedLocaleException e) {
            throw new IllegalArgumentException(
                    annotation + ", which is no " + simpleName
                            + ". Write numbers with a point and no separators, booleans as true or false, and times in ISO 8601.",
                    e);
        }
    }

    private static Object character(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException();
        }
        return text.charAt(0);
    }

    private static Object truth(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException();
        }
        return Boolean.valueOf(text);
    }

    private static Object locale(String text) {
        return new Locale.Builder().setLanguageTag(text.replace('_', '-')).build();
    }
}
