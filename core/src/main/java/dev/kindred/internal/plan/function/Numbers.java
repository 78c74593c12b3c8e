package dev.kindred.internal.plan.function;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** Arithmetic on {@code Long}, {@code Double} and {@code BigDecimal}. Mixed operands take the widest class. */
public final class Numbers {
    /** The digits of a quotient that does not end. */
    private static final MathContext QUOTIENT = MathContext.DECIMAL128;

    /** More places than this cannot matter, and rounding to them would take very long. */
    private static final int MAX_PLACES = 100_000;

    private Numbers() {}

    static int compare(Number a, Number b) {
        if (a instanceof Long x && b instanceof Long y) {
            return Long.compare(x, y);
        }
        if ((a instanceof Double && b instanceof Double) || !isFinite(a) || !isFinite(b)) {
            // Adding zero turns -0.0 into 0.0.
            return Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
        }
        return decimal(a).compareTo(decimal(b));
    }

    static boolean isFinite(Number number) {
        return !(number instanceof Double real) || Double.isFinite(real);
    }

    /** A double counts as the shortest decimal that gives it. */
    static BigDecimal decimal(Number number) {
        return number instanceof BigDecimal decimal
                ? decimal
                : number instanceof Double real ? shortest(real) : BigDecimal.valueOf(number.longValue());
    }

    /** The same as {@link BigDecimal#valueOf(double)}, which goes by way of text and would take most of the time of a sum. */
    private static BigDecimal shortest(double real) {
        double power = 10;
        for (int scale = 1; scale <= 6 && Math.abs(real) >= 1e-3 && Math.abs(real) < 1e7; scale++, power *= 10) {
            double digits = Math.rint(real * power);
            if (digits / power == real) {
                return BigDecimal.valueOf((long) digits, scale);
            }
        }
        return BigDecimal.valueOf(real);
    }

    public static Number of(Object value) {
        return value instanceof Number number ? number : (Number) Casts.to(BigDecimal.class, value);
    }

    private static Number apply(
            Number a,
            Number b,
            LongBinaryOperator longs,
            DoubleBinaryOperator doubles,
            BinaryOperator<BigDecimal> decimals) {
        if (a instanceof Long x && b instanceof Long y) {
            return longs.applyAsLong(x, y);
        }
        if ((a instanceof BigDecimal || b instanceof BigDecimal) && isFinite(a) && isFinite(b)) {
            return decimals.apply(decimal(a), decimal(b));
        }
        return doubles.applyAsDouble(a.doubleValue(), b.doubleValue());
    }

    public static Number add(Number a, Number b) {
        return apply(a, b, Math::addExact, Double::sum, BigDecimal::add);
    }

    /** Adds for a sum, which neither overflows nor depends on the order of its terms. */
    public static Number addExactly(Number a, Number b) {
        if (a instanceof BigDecimal x && b instanceof BigDecimal y) {
            return x.add(y);
        }
        if (a instanceof Long x && b instanceof Long y && ((x ^ (x + y)) & (y ^ (x + y))) >= 0) {
            return x + y;
        }
        return isFinite(a) ? add(decimal(a), b) : add(a, b);
    }

    static Number subtract(Number a, Number b) {
        return apply(a, b, Math::subtractExact, (x, y) -> x - y, BigDecimal::subtract);
    }

    static Number multiply(Number a, Number b) {
        return apply(a, b, Math::multiplyExact, (x, y) -> x * y, BigDecimal::multiply);
    }

    /** The quotient of two integers is cut to an integer. */
    static Number divide(Number a, Number b) {
        return apply(a, divisor(b), (x, y) -> x / y, (x, y) -> x / y, (x, y) -> x.divide(y, QUOTIENT));
    }

    /** Divides without cutting to an integer. */
    public static Number ratio(Number a, Number b) {
        return divide(a instanceof Long ? decimal(a) : a, b);
    }

    static Number remainder(Number a, Number b) {
        return apply(a, divisor(b), (x, y) -> x % y, (x, y) -> x % y, BigDecimal::remainder);
    }

    private static Number divisor(Number number) {
        if (signum(number) == 0) {
            throw new ArithmeticException("division by zero");
        }
        return number;
    }

    static long signum(Number number) {
        return Integer.signum(compare(number, 0L));
    }

    static Number negate(Number number) {
        return subtract(0L, number);
    }

    static Number abs(Number number) {
        return signum(number) < 0 ? negate(number) : number;
    }

    /** Keeps the number's class. */
    static Number round(Number number, long places, RoundingMode mode) {
        if (!isFinite(number)) {
            return number;
        }
        if (places > MAX_PLACES || places < -MAX_PLACES) {
            throw new ArithmeticException("rounding to " + places + " places");
        }
        BigDecimal rounded = decimal(number).setScale((int) places, mode);
        return (Number) Casts.to(number.getClass(), places < 0 ? rounded.setScale(0, mode) : rounded);
    }
}
