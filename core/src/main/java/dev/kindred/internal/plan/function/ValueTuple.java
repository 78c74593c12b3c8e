package dev.kindred.internal.plan.function;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * Values as the key of a hash table that has only such keys. A list's own hash is the same for many pairs of small numbers,
 * which would make grouping by two of them quadratic.
 */
public final class ValueTuple extends AbstractList<@Nullable Object> implements RandomAccess {
    private final @Nullable Object[] values;

    public ValueTuple(@Nullable Object[] values) {
        this.values = values;
    }

    @Override
    public @Nullable Object get(int index) {
        return values[index];
    }

    @Override
    public int size() {
        return values.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ValueTuple tuple && Arrays.equals(values, tuple.values);
    }

    @Override
    public int hashCode() {
        int hash = 0;
        for (Object value : values) {
            hash = hash * 0x9E3779B1 + Objects.hashCode(value);
        }
        return hash;
    }
}
