package dev.kindred.internal.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A condition that equates something yet to be found with what the row already has.
 *
 * @param many whether the known side gives {@link ValueList}
 */
record Equality(Expr unknown, Expr known, boolean many) {
    /** The equality that the condition is, if it is one. */
    static List<Equality> in(Expr condition, BitSet known) {
        List<Equality> readings = new ArrayList<>();
        if (condition instanceof BooleanExpr.IsTrue isTrue) {
            return in(isTrue.condition(), known);
        } else if (condition instanceof BooleanExpr.Compare compare && compare.comparison() == Comparison.EQUAL) {
            readings.add(new Equality(compare.left(), compare.right(), false));
            readings.add(new Equality(compare.right(), compare.left(), false));
        } else if (condition instanceof BooleanExpr.Any any && any.comparison() == Comparison.EQUAL) {
            readings.add(new Equality(any.value(), any.candidates(), true));
        }
        readings.removeIf(reading -> !SlotUsage.of(reading.known).isWithin(known)
                || SlotUsage.of(reading.unknown).isWithin(known));
        return readings;
    }
}
