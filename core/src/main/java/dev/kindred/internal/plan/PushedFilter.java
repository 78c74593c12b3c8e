package dev.kindred.internal.plan;

import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A condition as a datastore filter, which lets through at least the entities for which the condition holds.
 *
 * @param filter null lets every entity through
 * @param exact whether it lets through no others
 * @param branches its alternatives once multiplied out; 0 if the condition cannot hold
 */
record PushedFilter(@Nullable Filter filter, boolean exact, int branches, int depth) {
    static final PushedFilter ALWAYS = new PushedFilter(null, true, 1, 0);
    static final PushedFilter NEVER = new PushedFilter(null, true, 0, 0);
    static final PushedFilter UNKNOWN = new PushedFilter(null, false, 1, 0);

    /** Well within the datastore's limits; past them, testing each entity is no slower. */
    private static final int MAX_BRANCHES = Limits.FILTER_BRANCHES / 4;

    private static final int MAX_DEPTH = Limits.FILTER_DEPTH / 2;

    static PushedFilter of(Filter filter, boolean exact) {
        return new PushedFilter(filter, exact, 1, 1);
    }

    boolean isNever() {
        return branches == 0;
    }

    static PushedFilter all(List<PushedFilter> parts) {
        List<Filter> filters = new ArrayList<>();
        boolean exact = true;
        int branches = 1;
        int depth = 0;
        for (PushedFilter part : parts) {
            if (part.isNever()) {
                return NEVER;
            }
            boolean fits = branches * part.branches <= MAX_BRANCHES && part.depth < MAX_DEPTH;
            exact &= part.exact && fits;
            if (part.filter != null && fits) {
                filters.addAll(part.filter instanceof Filter.And and ? and.filters() : List.of(part.filter));
                branches *= part.branches;
                depth = Math.max(depth, part.depth + 1);
            }
        }
        Filter filter = filters.isEmpty() ? null : filters.size() == 1 ? filters.get(0) : new Filter.And(filters);
        return new PushedFilter(filter, exact, branches, depth);
    }

    /** Equalities on one property become one IN. */
    static PushedFilter any(List<PushedFilter> parts) {
        if (parts.contains(ALWAYS)) {
            return ALWAYS;
        }
        Map<String, List<@Nullable Object>> equalities = new LinkedHashMap<>();
        List<Filter> filters = new ArrayList<>();
        boolean exact = true;
        int branches = 0;
        int depth = 0;
        for (PushedFilter part : parts) {
            if (part.filter instanceof Filter.Compare compare && compare.operator() == Filter.Operator.EQUAL) {
                equalities
                        .computeIfAbsent(compare.property(), unused -> new ArrayList<>())
                        .add(compare.value());
            } else if (part.filter != null) {
                filters.add(part.filter);
                branches += part.branches;
            } else if (!part.isNever()) {
                return UNKNOWN;
            }
            exact &= part.exact;
            depth = Math.max(depth, part.depth + 1);
        }
        equalities.forEach((property, values) ->
                filters.add(values.size() == 1 ? Filter.eq(property, values.get(0)) : Filter.in(property, values)));
        branches += equalities.size();
        if (branches == 0 || branches > MAX_BRANCHES) {
            return branches == 0 ? NEVER : UNKNOWN;
        }
        return new PushedFilter(filters.size() == 1 ? filters.get(0) : new Filter.Or(filters), exact, branches, depth);
    }
}
