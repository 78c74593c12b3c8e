package dev.kindred.internal.plan;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Tagged;
import dev.kindred.internal.model.Attribute;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What JPQL's {@code property(entity, name)} reads. No attribute types it, so it may hold anything. */
public sealed interface DynamicProperty extends Expr {
    /** The stored value of an entity's property. */
    record PropertyValue(int slot, Expr name) implements DynamicProperty {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            return row[slot] instanceof Entity entity && name.eval(row, state) instanceof String property
                    ? entity.get(property, Object.class)
                    : null;
        }

        @Override
        public List<Expr> operands() {
            return List.of(name);
        }

        @Override
        public void addTo(SlotUsage usage) {
            usage.addContent(slot);
            name.addTo(usage);
        }
    }

    /**
     * Whether the value, or an element of it, compares so with one of some candidates. It is unknown where no two are of
     * one sort, such as both numbers.
     */
    record Test(PropertyValue value, Comparison comparison, Expr candidates) implements DynamicProperty {
        @Override
        public @Nullable Object eval(Object[] row, ExecutionState state) {
            Boolean result = null;
            List<@Nullable Object> wanted = ValueList.valuesOf(candidates.eval(row, state));
            for (Object element : Attribute.elementsOf(value.eval(row, state))) {
                Object held = element instanceof Tagged tagged ? tagged.value() : element;
                for (Object other : wanted) {
                    if (held != null
                            && other != null
                            && (held.getClass() == other.getClass()
                                    || (held instanceof Number && other instanceof Number))) {
                        if (Boolean.TRUE.equals(comparison.test(held, other))) {
                            return true;
                        }
                        result = false;
                    }
                }
            }
            return result;
        }

        @Override
        public List<Expr> operands() {
            return List.of(value, candidates);
        }

        /** A filter that lets through at least the entities that pass. */
        PushedFilter pushed(Object[] row, ExecutionState state) {
            if (!(value.name.eval(row, state) instanceof String name)
                    || name.isEmpty()
                    || name.equals(Query.KEY)
                    || name.equals(Query.ID)) {
                return PushedFilter.NEVER;
            }
            List<PushedFilter> alternatives = new ArrayList<>();
            for (Object other : ValueList.valuesOf(candidates.eval(row, state))) {
                if (other instanceof Number number) {
                    alternatives.add(around(name, number.doubleValue()));
                } else if (other != null) {
                    alternatives.add(within(name, hasLow() ? other : null, hasHigh() ? other : null));
                }
            }
            return comparison == Comparison.NOT_EQUAL ? PushedFilter.UNKNOWN : PushedFilter.any(alternatives);
        }

        private boolean hasLow() {
            return comparison != Comparison.LESS && comparison != Comparison.LESS_OR_EQUAL;
        }

        private boolean hasHigh() {
            return comparison != Comparison.GREATER && comparison != Comparison.GREATER_OR_EQUAL;
        }

        /** An index keeps the three classes of numbers apart, so each gets a range. */
        private PushedFilter around(String name, double number) {
            double low = hasLow() ? Math.nextDown(number) : Double.NEGATIVE_INFINITY;
            double high = hasHigh() ? Math.nextUp(number) : Double.NaN;
            if (!Double.isFinite(Math.nextUp(Math.abs(number)))) {
                return PushedFilter.UNKNOWN;
            }
            return PushedFilter.any(List.of(
                    within(name, (long) Math.floor(low), hasHigh() ? (long) Math.ceil(high) : Long.MAX_VALUE),
                    within(name, low, high),
                    within(
                            name,
                            hasLow() ? new BigDecimal(low) : (Object) Double.NaN,
                            hasHigh() ? new BigDecimal(high) : null)));
        }

        private static PushedFilter within(String name, @Nullable Object low, @Nullable Object high) {
            if (low != null && low.equals(high)) {
                return PushedFilter.of(Filter.eq(name, low), false);
            }
            Filter above = low == null ? Filter.gt(name, null) : Filter.ge(name, low);
            return PushedFilter.of(high == null ? above : Filter.and(above, Filter.le(name, high)), false);
        }
    }
}
