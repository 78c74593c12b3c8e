package dev.kindred.internal.plan.function;

import dev.kindred.datastore.Bytes;
import java.util.Arrays;
import java.util.stream.Stream;

/** The values that a scalar function is called with, each cast to what the function asks for. */
public final class Arguments {
    private final Object[] values;

    public Arguments(Object[] values) {
        this.values = values;
    }

    int count() {
        return values.length;
    }

    public Object get(int index) {
        return values[index];
    }

    /** May hold nulls, for a function that is not strict. */
    Stream<Object> all() {
        return Arrays.stream(values);
    }

    String text(int index) {
        return Casts.text(values[index]);
    }

    String text(int index, String absent) {
        return index < values.length ? text(index) : absent;
    }

    byte[] bytes(int index) {
        return ((Bytes) Casts.to(Bytes.class, values[index])).toArray();
    }

    Number number(int index) {
        return Numbers.of(values[index]);
    }

    double real(int index) {
        return number(index).doubleValue();
    }

    long whole(int index) {
        return (Long) Casts.to(Long.class, values[index]);
    }

    long whole(int index, long absent) {
        return index < values.length ? whole(index) : absent;
    }
}
