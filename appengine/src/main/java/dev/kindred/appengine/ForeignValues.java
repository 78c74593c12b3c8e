package dev.kindred.appengine;

import dev.kindred.datastore.EmbeddedEntity;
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
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/**
 * Carries the native values for which App Engine has no type, each as an embedded entity of its type's name and its
 * text. An entity that Google's client loads and saves thus keeps them exactly.
 */
final class ForeignValues {
    private static final String TYPE = "kindredType";
    private static final String TEXT = "kindredValue";
    private static final Instant EARLIEST = Instant.EPOCH.plus(Long.MIN_VALUE, ChronoUnit.MICROS);
    private static final Instant LATEST = Instant.EPOCH.plus(Long.MAX_VALUE, ChronoUnit.MICROS);

    private static final Map<String, Function<String, Object>> PARSERS = Map.of(
            "BigDecimal", BigDecimal::new,
            "UUID", UUID::fromString,
            "Instant", Instant::parse,
            "LocalDate", LocalDate::parse,
            "LocalTime", LocalTime::parse,
            "LocalDateTime", LocalDateTime::parse,
            "OffsetTime", OffsetTime::parse,
            "OffsetDateTime", OffsetDateTime::parse,
            "ZonedDateTime", ZonedDateTime::parse,
            "Duration", Duration::parse);

    private ForeignValues() {}

    static Object wrap(Object value) {
        String type = value.getClass().getSimpleName();
        boolean isDate = value instanceof Instant instant && !instant.isBefore(EARLIEST) && !instant.isAfter(LATEST);
        return isDate || !PARSERS.containsKey(type)
                ? value
                : EmbeddedEntity.builder()
                        .setUnindexed(TYPE, type)
                        .setUnindexed(TEXT, value.toString())
                        .build();
    }

    static Object unwrap(EmbeddedEntity embedded) {
        if (embedded.properties().size() != 2 || !(embedded.get(TYPE) instanceof String type) || !embedded.has(TEXT)) {
            return embedded;
        }
        Function<String, Object> parser = PARSERS.get(type);
        String text = String.valueOf(embedded.get(TEXT, Object.class));
        try {
            return parser == null ? embedded : parser.apply(text);
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The " + TEXT + " '" + text + "' is not a " + type + ".", e);
        }
    }
}
