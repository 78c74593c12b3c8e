package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Filter;
import dev.kindred.datastore.spi.ByteArrays;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** All the inequality filters on one property, which one of its values must meet together. */
final class InequalityFilter {
    private Interval bounds = Interval.ALL;
    private final NavigableSet<byte[]> excluded = new TreeSet<>(ByteArrays.ORDER);

    void add(Filter.Operator operator, byte[] value) {
        switch (operator) {
            case LESS, LESS_OR_EQUAL -> bounds = bounds.below(value, operator == Filter.Operator.LESS_OR_EQUAL);
            case GREATER, GREATER_OR_EQUAL ->
                bounds = bounds.above(value, operator == Filter.Operator.GREATER_OR_EQUAL);
            case NOT_EQUAL -> excluded.add(value);
            case EQUAL -> throw new IllegalArgumentException("= is no inequality");
        }
    }

    /** Whether there is a {@code !=} among the filters. */
    boolean excludesValues() {
        return !excluded.isEmpty();
    }

    boolean accepts(byte[] value) {
        return bounds.contains(value) && !excluded.contains(value);
    }

    /** The accepted values, in ascending order. */
    List<Interval> intervals() {
        List<Interval> intervals = new ArrayList<>();
        Interval rest = bounds;
        for (byte[] gap : excluded) {
            if (rest.contains(gap)) {
                intervals.add(rest.below(gap, false));
                rest = rest.above(gap, false);
            }
        }
        intervals.add(rest);
        return intervals;
    }
}
