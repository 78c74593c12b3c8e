package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.SqlComparator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values on the right of IN, ANY or ALL, with SQL's three-valued answers. Equality goes by a hash set if the values
 * are many and of one sort; every other comparison needs only the lowest and the highest value, and whether there is a
 * null.
 */
public final class ValueList {
    private static final int WORTH_HASHING = 8;

    private final List<@Nullable Object> values;
    private final Set<@Nullable Object> identities = new HashSet<>();
    private final List<@Nullable Object> extremes = new ArrayList<>();
    private final Set<Class<?>> families = new HashSet<>();

    /** A list belongs to one expression, and so is only ever folded in one way. */
    private @Nullable ValueList folded;

    public ValueList(List<@Nullable Object> values) {
        this.values = values;
    }

    ValueList folded(Folding folding) {
        if (folded == null) {
            folded = new ValueList(values.stream().map(folding::apply).toList());
        }
        return folded;
    }

    /** The values of some candidates, or else the one value that this is. */
    public static List<@Nullable Object> valuesOf(@Nullable Object value) {
        return value instanceof ValueList many ? many.values : Collections.singletonList(value);
    }

    /** Whether the comparison holds with some candidate; null if that depends on a null. */
    @Nullable
    Boolean any(@Nullable Object value, Comparison comparison) {
        if (comparison == Comparison.EQUAL && value != null && canHash(value)) {
            boolean found = identities.contains(SqlComparator.identity(value));
            return (found || !identities.contains(null)) ? found : null;
        }
        boolean unknown = false;
        for (Object candidate : (comparison == Comparison.EQUAL || value instanceof List) ? values : extremes()) {
            Boolean result = comparison.test(value, candidate);
            if (result != null && result) {
                return true;
            }
            unknown |= result == null;
        }
        return unknown ? null : false;
    }

    /** The lowest, the highest and any null, which decide every comparison but equality. */
    private List<@Nullable Object> extremes() {
        if (extremes.isEmpty()) {
            values.stream().filter(Objects::nonNull).min(SqlComparator::compare).ifPresent(extremes::add);
            values.stream().filter(Objects::nonNull).max(SqlComparator::compare).ifPresent(extremes::add);
            values.stream().filter(Objects::isNull).limit(1).forEach(extremes::add);
        }
        return extremes;
    }

    private boolean canHash(Object value) {
        if (values.size() < WORTH_HASHING || (value instanceof List<?> tuple && tuple.contains(null))) {
            return false;
        }
        if (identities.isEmpty()) {
            for (Object candidate : values) {
                identities.add(SqlComparator.identity(candidate));
                if (candidate != null) {
                    families.add(family(candidate));
                }
            }
        }
        return families.size() == 1 && families.contains(family(value));
    }

    /** A tuple with a null in it is a family of its own, since comparing with it may give unknown. */
    private static Class<?> family(Object value) {
        if (value instanceof List<?> tuple) {
            return tuple.contains(null) ? Void.class : List.class;
        }
        return value instanceof Number ? Number.class : value.getClass();
    }
}
