package dev.kindred.internal.model;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts between an attribute's values and their stored form, with any attribute converter applied. Stored forms
 * sort as the column would in SQL.
 *
 * @param storedType the class of the stored form, such as {@code Long} for an {@code int} or an ordinal enum
 * @param toDomain throws {@link IllegalArgumentException} for a stored value that the attribute cannot hold
 * @param ordinals the constants of an enum that is stored by position; else empty
 * @param fromText where a value may be stored as text instead, gives its stored form
 * @param element for an array or collection in one column, the codec of each element
 */
public record BasicCodec(
        Class<?> storedType,
        Conversion toStored,
        Conversion toDomain,
        List<String> ordinals,
        @Nullable Conversion fromText,
        @Nullable BasicCodec element) {
    public BasicCodec(Class<?> storedType, Conversion toStored, Conversion toDomain, List<String> ordinals) {
        this(storedType, toStored, toDomain, ordinals, null, null);
    }

    public BasicCodec(Class<?> storedType, Conversion toStored, Conversion toDomain) {
        this(storedType, toStored, toDomain, List.of());
    }

    /** For values that are stored as they are. */
    public static BasicCodec unchanged(Class<?> type) {
        return new BasicCodec(type, value -> value, value -> value);
    }

    /** From functions that never see null. */
    public static <S> BasicCodec of(Class<S> storedType, Function<Object, S> toStored, Function<S, Object> toDomain) {
        return new BasicCodec(storedType, value -> value == null ? null : toStored.apply(value), stored -> {
            S fitted = StoredValues.as(storedType, stored);
            return fitted == null ? null : toDomain.apply(fitted);
        });
    }

    public BasicCodec readingText(@Nullable Conversion conversion) {
        return new BasicCodec(storedType, toStored, toDomain, ordinals, conversion, element);
    }

    /**
     * What a property holds, in the stored type.
     *
     * @throws IllegalArgumentException if it cannot become that
     */
    public @Nullable Object read(@Nullable Object held) {
        return fromText != null && held instanceof String ? fromText.apply(held) : StoredValues.as(storedType, held);
    }

    /** The same codec, for a type whose stored values are its own. */
    public BasicCodec readingAsIs() {
        return new BasicCodec(storedType, toStored, new AsIs(storedType), ordinals, fromText, element);
    }

    /** Whether a value of the stored type needs no conversion on loading. */
    public boolean readsAsIs() {
        return toDomain instanceof AsIs && fromText == null;
    }

    private record AsIs(Class<?> type) implements Conversion {
        @Override
        public @Nullable Object apply(@Nullable Object stored) {
            return StoredValues.as(type, stored);
        }
    }

    /** One direction. A converter may turn null into a value, or a value into null. */
    public interface Conversion {
        @Nullable
        Object apply(@Nullable Object value);
    }
}
