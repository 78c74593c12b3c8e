package dev.kindred.internal.plan;

import dev.kindred.internal.plan.function.SqlComparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ways to compare two values. */
public enum Comparison {
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL;

    /** Null if the answer depends on a null. */
    @Nullable
    Boolean test(@Nullable Object a, @Nullable Object b) {
        if (a == null || b == null) {
            return null;
        }
        if (a instanceof List<?> x && b instanceof List<?> y && x.size() == y.size()) {
            return testTuples(x, y);
        }
        return accepts(SqlComparator.compare(a, b));
    }

    private @Nullable Boolean testTuples(List<?> a, List<?> b) {
        boolean unknown = false;
        for (int i = 0; i < a.size(); i++) {
            Boolean same = EQUAL.test(a.get(i), b.get(i));
            if (same == null) {
                unknown = true;
            } else if (!same) {
                return (unknown && isRange()) ? null : test(a.get(i), b.get(i));
            }
        }
        return unknown ? null : accepts(0);
    }

    private boolean accepts(int order) {
        return switch (this) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
        };
    }

    public boolean isRange() {
        return this != EQUAL && this != NOT_EQUAL;
    }

    public Comparison negated() {
        return switch (this) {
            case EQUAL -> NOT_EQUAL;
            case NOT_EQUAL -> EQUAL;
            case LESS -> GREATER_OR_EQUAL;
            case LESS_OR_EQUAL -> GREATER;
            case GREATER -> LESS_OR_EQUAL;
            case GREATER_OR_EQUAL -> LESS;
        };
    }

    /** What holds with the operands swapped. */
    public Comparison mirrored() {
        return switch (this) {
            case EQUAL, NOT_EQUAL -> this;
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
        };
    }
}
