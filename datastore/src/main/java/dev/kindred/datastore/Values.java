package dev.kindred.datastore;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The values that a property can hold, and their order.
 *
 * <p>Classes of values sort in this order, and never equal each other: null; integers and times; booleans; strings,
 * bytes and UUIDs; doubles; decimals; points; users; keys.
 */
public final class Values {
    /** The name that a schema has for each class of single values. */
    private static final Map<Class<?>, String> TYPE_NAMES =
            new HashMap<>(Map.of(Long.class, "LONG", User.class, "USER", EmbeddedEntity.class, "EMBEDDED"));

    static {
        Stream.of(ScalarType.values()).forEach(type -> TYPE_NAMES.putIfAbsent(type.javaType, type.name()));
    }

    private Values() {}

    static String typeName(Class<?> javaType) {
        String name = TYPE_NAMES.get(javaType);
        if (name == null) {
            throw new IllegalArgumentException("No single value is stored as a " + javaType.getName()
                    + ". Name the class in which values come back, such as Long or String.");
        }
        return name;
    }

    static Class<?> typeNamed(String name) {
        return TYPE_NAMES.keySet().stream()
                .filter(type -> typeName(type).equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no type " + name + "."));
    }

    /** Compares two single values as filters and sorts do. */
    public static int compare(@Nullable Object a, @Nullable Object b) {
        return ImplementationHolder.IMPLEMENTATION.compare(single(a), single(b));
    }

    /** A number as filters and sorts see it in a property that is {@linkplain KindSchema#withType declared} of a class. */
    public static Number comparedAs(Class<?> declared, Number number) {
        if (declared == number.getClass() || !Number.class.isAssignableFrom(declared)) {
            return number;
        }
        if (declared == Double.class) {
            return number.doubleValue();
        }
        if (number instanceof Double real && !Double.isFinite(real)) {
            return number;
        }
        BigDecimal exact = new BigDecimal(number.toString());
        if (declared == BigDecimal.class) {
            return exact;
        }
        try {
            // It rules out 1e999999999 by the exponent, where longValue would work out every digit.
            return exact.longValueExact();
        } catch (ArithmeticException noInteger) {
            return number;
        }
    }

    /** The start of some input, for a message. */
    static String brief(String text) {
        return text.length() > 80 ? text.substring(0, 80) + "..." : text;
    }

    /** Compares by code point, which is the order of the UTF-8 bytes. */
    public static int compareText(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return a.length() - b.length();
    }

    /** The form in which a value or collection is stored and comes back. */
    static @Nullable Object stored(@Nullable Object value) {
        // Testing for an interface is slow where it fails, so the commonest classes go first.
        if (value instanceof Long || value instanceof Instant || value instanceof Boolean || value instanceof Double) {
            return value;
        }
        if (!(value instanceof String) && value instanceof Collection<?> elements) {
            List<@Nullable Object> list = new ArrayList<>(elements.size());
            for (Object element : elements) {
                list.add(single(element));
            }
            return Collections.unmodifiableList(list);
        }
        return single(value);
    }

    static @Nullable Object single(@Nullable Object value) {
        if (value instanceof String text) {
            return wellFormed(text);
        }
        if (value instanceof Key key && !key.isComplete()) {
            throw new IllegalArgumentException(key + " has no id yet, so it cannot be a value. Put it first.");
        }
        if (value == null
                || ScalarType.of(value) != null
                || value instanceof EmbeddedEntity
                || value instanceof Tagged
                || value instanceof User) {
            return value;
        }
        if (value instanceof List) {
            throw new IllegalArgumentException(
                    "A single value is needed here, not a list. To nest lists, put each in an EmbeddedEntity.");
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof Float number) {
            return number.doubleValue();
        }
        if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        if (value instanceof byte[] bytes) {
            return Bytes.copyOf(bytes);
        }
        throw new IllegalArgumentException("A " + value.getClass().getName()
                + " cannot be stored. Use a number, boolean, string, byte array, UUID, java.time value, Key,"
                + " GeoPoint or EmbeddedEntity, or a collection of those.");
    }

    /** UTF-8 has no form for half a surrogate pair, and would store a question mark. */
    static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i))) {
                    throw new IllegalArgumentException("The string has half a surrogate pair at index " + i
                            + ", which is not text. Cut strings between code points, or store bytes.");
                }
                i++;
            }
        }
        return text;
    }
}
