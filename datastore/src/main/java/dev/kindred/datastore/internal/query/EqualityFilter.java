package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.User;
import dev.kindred.datastore.internal.codec.OrderedValues;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An {@code =} or IN filter: some value of the property is one of these. Two are the same only if identical. */
final class EqualityFilter {
    final String property;
    /** Each ascending encoding, with its place in the IN list. */
    final NavigableMap<byte[], Integer> ranks = new TreeMap<>(ByteArrays.ORDER);

    /** Whether the values are users of one address, whom App Engine takes for one value. */
    final boolean isOneAddress;

    EqualityFilter(String property, List<@Nullable Object> values) {
        this.isOneAddress = !values.isEmpty()
                && values.get(0) instanceof User first
                && values.stream()
                        .allMatch(value ->
                                value instanceof User user && user.email().equals(first.email()));
        this.property = property;
        values.forEach(value -> ranks.putIfAbsent(OrderedValues.encode(value), ranks.size()));
    }

    boolean accepts(byte[] value) {
        return ranks.containsKey(value);
    }

    boolean isSingle() {
        return ranks.size() == 1;
    }
}
