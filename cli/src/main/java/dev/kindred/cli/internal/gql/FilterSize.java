package dev.kindred.cli.internal.gql;

import dev.kindred.datastore.Filter;
import java.util.HashSet;
import java.util.Set;

/**
 * The size of a filter once its ORs are multiplied out. Planning takes more than linear time in it, and a short text can
 * give a large one, so it is limited.
 *
 * @param conditions the most in one alternative, where an IN or a NOT IN is one
 * @param values the most in one alternative
 */
record FilterSize(double alternatives, int conditions, long values) {
    private static final int MOST_CONDITIONS = 100;
    private static final int MOST_CONDITIONS_IN_ALL = 10_000;
    private static final int MOST_VALUES_IN_ALL = 1_000_000;

    static void check(Filter filter) {
        FilterSize size = of(filter);
        if (size.conditions > MOST_CONDITIONS
                || size.alternatives * size.conditions > MOST_CONDITIONS_IN_ALL
                || size.alternatives * size.values > MOST_VALUES_IN_ALL) {
            throw new IllegalArgumentException(
                    "GQL: AND joins at most %d conditions, and with its ORs multiplied out a query has at most %d conditions and %d values. Use IN for the values of one property, or split the query."
                            .formatted(MOST_CONDITIONS, MOST_CONDITIONS_IN_ALL, MOST_VALUES_IN_ALL));
        }
    }

    private static FilterSize of(Filter filter) {
        if (filter instanceof Filter.Or or) {
            return or.filters().stream().map(FilterSize::of).reduce(new FilterSize(0, 0, 0), FilterSize::or);
        }
        if (!(filter instanceof Filter.And and)) {
            return new FilterSize(
                    1, 1, filter instanceof Filter.In in ? in.values().size() : 1);
        }
        Set<String> excluding = new HashSet<>();
        FilterSize size = new FilterSize(1, 0, 0);
        for (Filter part : and.filters()) {
            boolean sameList = part instanceof Filter.Compare compare
                    && compare.operator() == Filter.Operator.NOT_EQUAL
                    && !excluding.add(compare.property());
            size = size.and(sameList ? new FilterSize(1, 0, 1) : of(part));
        }
        return size;
    }

    private FilterSize or(FilterSize other) {
        return new FilterSize(
                alternatives + other.alternatives,
                Math.max(conditions, other.conditions),
                Math.max(values, other.values));
    }

    private FilterSize and(FilterSize other) {
        return new FilterSize(alternatives * other.alternatives, conditions + other.conditions, values + other.values);
    }
}
