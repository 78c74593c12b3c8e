package dev.kindred.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Converts between an attribute's values and their stored form, with any attribute converter applied. Stored forms
 * sort as the column would in SQL.
 *
 * @param storedType the class of the stored form, such as {@code Long} for an {@code int} or an ordinal enum
 * @param toDomain throws {@link IllegalArgumentException} for a stored value that the attribute cannot hold
 * @param ordinals the constants of an enum that is stored by position; else empty
 */
public record BasicCodec(Class<?> storedType, Conversion toStored, Conversion toDomain, List<String> ordinals) {
    public BasicCodec(Class<?> storedType, Conversion toStored, Conversion toDomain) {
        this(storedType, toStored, toDomain, List.of());
    }
    /** For values that are stored as they are. */
    public static BasicCodec unchanged(Class<?> type) {
        return new BasicCodec(type, value -> value, value -> value);
    }

    /** One direction. A converter may turn null into a value, or a value into null. */
    public interface Conversion {
        @Nullable
        Object apply(@Nullable Object value);
    }
}
