package dev.kindred.internal.model;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.Tagged;
import jakarta.persistence.PersistenceException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stored value as the type that an attribute has now, which may not be the one that it was written with. */
public final class StoredValues {
    private StoredValues() {}

    /**
     * A stored value as the wanted type. Numbers change type where that loses nothing, and a list of one is its element.
     *
     * @throws IllegalArgumentException if it cannot become that
     */
    public static <S> @Nullable S as(Class<S> wanted, @Nullable Object stored) {
        if (stored != null && stored.getClass() == wanted) {
            return wanted.cast(stored);
        }
        if (stored instanceof Tagged tagged) {
            return as(wanted, tagged.value());
        }
        if (stored == null || wanted.isInstance(stored)) {
            return wanted.cast(stored);
        }
        if (wanted == List.class) {
            return wanted.cast(List.of(stored));
        }
        if (stored instanceof List<?> list && list.size() <= 1) {
            return list.isEmpty() ? null : as(wanted, list.get(0));
        }
        if (stored instanceof Number && !(stored instanceof Double real && !Double.isFinite(real))) {
            BigDecimal number = new BigDecimal(stored.toString());
            Object other = wanted == Long.class
                    ? (Object) number.longValue()
                    : wanted == Double.class ? (Object) number.doubleValue() : number;
            if (wanted.isInstance(other)
                    && !other.toString().contains("Infinity")
                    && new BigDecimal(other.toString()).compareTo(number) == 0) {
                return wanted.cast(other);
            }
        }
        throw new IllegalArgumentException("it holds a "
                + (stored instanceof List ? "List" : stored.getClass().getSimpleName()) + " where a "
                + wanted.getSimpleName() + " is expected");
    }

    /** @throws IllegalArgumentException unless the value is null, or a key of the class's kind */
    public static @Nullable Key reference(ClassModel target, @Nullable Object stored) {
        Key key = as(Key.class, stored);
        if (key != null && !key.kind().equals(target.kind().name())) {
            throw new IllegalArgumentException(
                    "it holds " + key + " where a reference to a " + target + " is expected");
        }
        return key;
    }

    /** @param entity null if it is not known */
    public static PersistenceException misfit(
            @Nullable Key entity, Attribute attribute, IllegalArgumentException cause) {
        return new PersistenceException(
                "Property '%s' of %s cannot be loaded: %s. Give the attribute the stored type or a converter, or change the data with Datastore.rewrite."
                        .formatted(attribute.property(), entity == null ? "an element" : entity, cause.getMessage()),
                cause);
    }
}
