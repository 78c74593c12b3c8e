package dev.kindred.internal.plan.function;

import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares stored values as SQL does, where numbers of any class compare by value, and so do dates and times. */
public final class SqlComparator {
    private static final double EXACT_INTEGERS = 0x1p53;

    private SqlComparator() {}

    /** Null comes before every value. */
    public static int compare(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return Boolean.compare(a != null, b != null);
        }
        if (a instanceof Number x && b instanceof Number y) {
            return Numbers.compare(x, y);
        }
        if (a instanceof String x && b instanceof String y) {
            return Values.compareText(x, y);
        }
        if (a instanceof Key x && b instanceof Key y) {
            return x.compareTo(y);
        }
        if (a instanceof Entity x && b instanceof Entity y) {
            return x.key().compareTo(y.key());
        }
        if (a instanceof List<?> x && b instanceof List<?> y) {
            return Arrays.compare(x.toArray(), y.toArray(), SqlComparator::compare);
        }
        if (a instanceof EmbeddedEntity x && b instanceof EmbeddedEntity y) {
            return compareProperties(x, y);
        }
        Class<?> common = commonType(a, b);
        return Values.compare(Casts.to(common, a), Casts.to(common, b));
    }

    private static int compareProperties(EmbeddedEntity a, EmbeddedEntity b) {
        Set<String> names = new TreeSet<>(a.properties().keySet());
        names.addAll(b.properties().keySet());
        return compare(
                names.stream().map(a::get).toList(), names.stream().map(b::get).toList());
    }

    private static Class<?> commonType(Object a, Object b) {
        if (isInstant(a) || isInstant(b)) {
            return a instanceof LocalTime || b instanceof LocalTime ? LocalTime.class : Instant.class;
        }
        if (a.getClass() != b.getClass() && a instanceof Temporal && b instanceof Temporal) {
            return Times.isTimeOfDay(a) || Times.isTimeOfDay(b) ? LocalTime.class : LocalDateTime.class;
        }
        return a instanceof String || a instanceof Boolean ? (b instanceof String ? a : b).getClass() : a.getClass();
    }

    private static boolean isInstant(Object value) {
        return value instanceof Instant || value instanceof OffsetDateTime || value instanceof ZonedDateTime;
    }

    /** A form that equals another's exactly if the values do, given that both are numbers or both of one class. */
    public static @Nullable Object identity(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Long || value instanceof Key) {
            return value;
        }
        if (value instanceof Entity entity) {
            return entity.key();
        }
        if (value instanceof LocalDate || value instanceof Instant || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Number number) {
            return identity(number);
        }
        if (value instanceof List<?> list) {
            Object[] identities = list.toArray();
            Arrays.setAll(identities, i -> identity(identities[i]));
            return new ValueTuple(identities);
        }
        if (value instanceof EmbeddedEntity embedded) {
            Map<String, Object> present = new HashMap<>();
            embedded.properties().forEach((name, part) -> present.compute(name, (unused, none) -> identity(part)));
            return present;
        }
        return isInstant(value) ? Casts.to(Instant.class, value) : value;
    }

    private static Object identity(Number number) {
        double approximate = number.doubleValue();
        if (number instanceof Double && Math.abs(approximate) < EXACT_INTEGERS) {
            return approximate == Math.rint(approximate) ? (Object) (long) approximate : number;
        }
        if (!Numbers.isFinite(number)) {
            return number;
        }
        Object simpler = Casts.exactly(Long.class, number);
        simpler = simpler != null ? simpler : Casts.exactly(Double.class, number);
        return simpler != null ? simpler : Numbers.decimal(number).stripTrailingZeros();
    }
}
