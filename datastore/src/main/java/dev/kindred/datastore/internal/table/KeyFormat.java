package dev.kindred.datastore.internal.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Key;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a kind's ids and its references. An id is given as the stored form of each of its parts; only a composite id has several.
 *
 * @param parts the stored class of each
 */
public record KeyFormat(String kind, IdForm form, List<Class<?>> parts) {
    private static final char SEPARATOR = '|';
    private static final char ESCAPE = '\\';
    /** Stands before an empty name, which a key cannot have, and before any name that starts with it. */
    private static final String PAD = "\0";

    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.ofEntries(
            Map.entry(String.class, text -> text),
            Map.entry(Long.class, Long::valueOf),
            Map.entry(Double.class, Double::valueOf),
            Map.entry(Boolean.class, Boolean::valueOf),
            Map.entry(BigDecimal.class, BigDecimal::new),
            Map.entry(UUID.class, UUID::fromString),
            Map.entry(Key.class, Key::fromWebSafe),
            Map.entry(Bytes.class, text -> Bytes.copyOf(HexFormat.of().parseHex(text))),
            Map.entry(Instant.class, Instant::parse),
            Map.entry(LocalDate.class, LocalDate::parse),
            Map.entry(LocalTime.class, LocalTime::parse),
            Map.entry(LocalDateTime.class, LocalDateTime::parse),
            Map.entry(OffsetDateTime.class, OffsetDateTime::parse),
            Map.entry(ZonedDateTime.class, ZonedDateTime::parse),
            Map.entry(Duration.class, Duration::parse));

    public static KeyFormat of(String kind, List<Class<?>> parts, boolean composite) {
        Class<?> type = composite ? List.class : parts.get(0);
        IdForm form = type == Long.class
                ? IdForm.NUMBER
                : type == String.class || type == UUID.class
                        ? IdForm.NAME
                        : type == Key.class ? IdForm.KEY : IdForm.TEXT;
        return new KeyFormat(kind, form, List.copyOf(parts));
    }

    /** Whether values of this stored type can be part of an id. */
    public static boolean allows(Class<?> storedType) {
        return PARSERS.containsKey(storedType);
    }

    /** The stored types of the parts, in words that {@link #parse} reads. */
    public String describe() {
        String types = parts.stream().map(Class::getSimpleName).collect(joining("+"));
        return form == IdForm.TEXT ? "(" + types + ")" : types;
    }

    public static KeyFormat parse(String kind, String described) {
        List<Class<?>> parts = Stream.of(described.replaceAll("[()]", "").split("\\+", -1))
                .<Class<?>>map(name -> PARSERS.keySet().stream()
                        .filter(type -> type.getSimpleName().equals(name))
                        .findAny()
                        .orElseThrow())
                .toList();
        return of(kind, parts, described.startsWith("("));
    }

    /** Whether references compare as their ids do. */
    public boolean keepsOrder() {
        return form == IdForm.NUMBER || form == IdForm.NAME;
    }

    /**
     * The reference to the entity with this id.
     *
     * @throws IllegalArgumentException for the one number that no key can stand for
     */
    public Key keyOf(List<?> id) {
        return switch (form) {
            case NUMBER -> {
                long number = (Long) id.get(0);
                if (number == Long.MIN_VALUE) {
                    throw new IllegalArgumentException("Long.MIN_VALUE cannot be the id of a " + kind + ".");
                }
                yield Key.of(kind, number > 0 ? number : number - 1);
            }
            case KEY -> (Key) id.get(0);
            case NAME -> named(id.get(0).toString());
            case TEXT -> named(id.stream().map(KeyFormat::escaped).collect(joining(String.valueOf(SEPARATOR))));
        };
    }

    private Key named(String name) {
        return Key.of(kind, name.isEmpty() || name.startsWith(PAD) ? PAD + name : name);
    }

    /** A value as a part of another type, by way of its text. */
    public Object converted(int part, Object value) {
        return parsed(part, text(value));
    }

    private Object parsed(int part, String text) {
        return requireNonNull(PARSERS.get(parts.get(part))).apply(text);
    }

    private static String text(Object part) {
        return part instanceof BigDecimal decimal
                ? decimal.stripTrailingZeros().toPlainString()
                : part instanceof Bytes bytes
                        ? HexFormat.of().formatHex(bytes.toArray())
                        : part instanceof Key key ? key.toWebSafe() : part.toString();
    }

    private static String escaped(Object part) {
        return text(part).replace("" + ESCAPE, "" + ESCAPE + ESCAPE).replace("" + SEPARATOR, "" + ESCAPE + SEPARATOR);
    }

    /** The id of the entity with this key or reference.
     *
     * @throws IllegalArgumentException if the key was made in another way
     */
    public List<Object> partsOf(Key key) {
        if (form == IdForm.KEY) {
            return List.of(key);
        }
        String name = key.name();
        if ((name == null) != (form == IdForm.NUMBER)) {
            throw misfit(key, null);
        }
        if (name == null) {
            return List.of(key.id() > 0 ? key.id() : key.id() + 1);
        }
        String text = name.startsWith(PAD) ? name.substring(1) : name;
        List<String> texts = form == IdForm.NAME ? List.of(text) : split(text);
        if (texts.size() != parts.size()) {
            throw misfit(key, null);
        }
        List<Object> id = new ArrayList<>(texts.size());
        try {
            for (int i = 0; i < texts.size(); i++) {
                id.add(parsed(i, texts.get(i)));
            }
        } catch (IllegalArgumentException | DateTimeException e) {
            throw misfit(key, e);
        }
        return id;
    }

    private IllegalArgumentException misfit(Key key, @Nullable Exception cause) {
        return new IllegalArgumentException(
                "The stored key " + key + " does not fit the id of " + kind
                        + ". Give the class the id type that its data was written with, or a Key.",
                cause);
    }

    private static List<String> split(String text) {
        List<String> texts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (!escaped && next == SEPARATOR) {
                texts.add(part.toString());
                part.setLength(0);
            } else if (escaped || next != ESCAPE) {
                part.append(next);
            }
            escaped = !escaped && next == ESCAPE;
        }
        texts.add(part.toString());
        return texts;
    }
}
