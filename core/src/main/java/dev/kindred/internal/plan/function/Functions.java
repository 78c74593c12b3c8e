package dev.kindred.internal.plan.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Collation;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operators and scalar functions, by their names in HQL. Keywords among the arguments are lower-case strings.
 *
 * <p>A new function that Hibernate knows needs one line here. One that it does not know is also registered, with its
 * type, in the dialect.
 */
public final class Functions {
    private static final Map<String, ScalarFunction> BY_NAME = new HashMap<>();

    static {
        operators();
        numbers();
        texts();
        times();
        Stream.of("nullif", "least", "greatest")
                .forEach(name -> BY_NAME.put(name, picking(name, SqlComparator::compare)));
    }

    private Functions() {}

    public static @Nullable ScalarFunction find(String name) {
        return BY_NAME.get(name);
    }

    public static ScalarFunction named(String name) {
        return requireNonNull(find(name), name);
    }

    /** {@code nullif}, {@code least} or {@code greatest}, for values that compare in some order. */
    public static ScalarFunction picking(String name, Comparator<@Nullable Object> order) {
        return name.equals("nullif")
                ? new ScalarFunction(name, false, a -> order.compare(a.get(0), a.get(1)) == 0 ? null : a.get(0))
                : new ScalarFunction(
                        name,
                        true,
                        a -> a.all()
                                .min(name.equals("least") ? order : order.reversed())
                                .orElseThrow());
    }

    public static ScalarFunction locate(Collation collation) {
        return new ScalarFunction(
                "locate",
                true,
                a -> Texts.locate(
                        Texts.foldLetters(a.text(0), collation),
                        Texts.foldLetters(a.text(1), collation),
                        a.whole(2, 1)));
    }

    private static void define(String names, ScalarFunction.Body body) {
        for (String name : names.split(" ", -1)) {
            BY_NAME.put(name, new ScalarFunction(name, true, body));
        }
    }

    private static void real(String name, DoubleUnaryOperator operator) {
        define(name, a -> operator.applyAsDouble(a.real(0)));
    }

    private static void operators() {
        define("+", a -> plus(a.get(0), a.get(1)));
        define("-", a -> minus(a.get(0), a.get(1)));
        define("*", a -> scaled(a, Numbers.multiply(a.number(0), a.number(1))));
        define("/", a -> scaled(a, Numbers.divide(a.number(0), a.number(1))));
        define("ratio", a -> Numbers.ratio(a.number(0), a.number(1)));
        define("mod", a -> Numbers.remainder(a.number(0), a.number(1)));
        define("negate", a -> scaled(a, Numbers.negate(a.number(0))));
        define("bitand", a -> a.whole(0) & a.whole(1));
        define("bitor", a -> a.whole(0) | a.whole(1));
        define("bitxor", a -> a.whole(0) ^ a.whole(1));
        define("bitnot", a -> ~a.whole(0));
    }

    private static Object plus(Object a, Object b) {
        if (b instanceof Duration duration) {
            return Times.add(a, duration);
        }
        return a instanceof Duration ? plus(b, a) : Numbers.add(Numbers.of(a), Numbers.of(b));
    }

    private static Object minus(Object a, Object b) {
        if (b instanceof Duration duration) {
            return Times.add(a, duration.negated());
        }
        return a instanceof Temporal ? Times.between(b, a) : Numbers.subtract(Numbers.of(a), Numbers.of(b));
    }

    /** A duration counts as its nanoseconds, so a multiple of one has to be turned back. */
    private static Object scaled(Arguments operands, Number result) {
        boolean duration =
                operands.get(0) instanceof Duration != (operands.count() > 1 && operands.get(1) instanceof Duration);
        return duration ? Times.duration("nanosecond", result) : result;
    }

    private static void numbers() {
        define("abs", a -> Numbers.abs(a.number(0)));
        define("sign", a -> Numbers.signum(a.number(0)));
        define("floor", a -> Numbers.round(a.number(0), 0, RoundingMode.FLOOR));
        define("ceiling ceil", a -> Numbers.round(a.number(0), 0, RoundingMode.CEILING));
        define("round", a -> Numbers.round(a.number(0), a.whole(1, 0), RoundingMode.HALF_UP));
        define(
                "trunc truncate",
                a -> a.get(0) instanceof Temporal
                        ? Times.truncate(a.text(1), a.get(0))
                        : Numbers.round(a.number(0), a.whole(1, 0), RoundingMode.DOWN));
        define("power", a -> Math.pow(a.real(0), a.real(1)));
        define("atan2", a -> Math.atan2(a.real(0), a.real(1)));
        define("log", a -> a.count() == 1 ? ln(a.real(0)) : ln(a.real(1)) / ln(a.real(0)));
        define("float", a -> Double.valueOf(Float.toString((float) a.real(0))));
        define("pi", a -> Math.PI);
        define("rand random", a -> ThreadLocalRandom.current().nextDouble());
        real("ln", Functions::ln);
        real("log10", x -> Math.log10(positive(x)));
        real("sqrt", Math::sqrt);
        real("exp", Math::exp);
        real("sin", Math::sin);
        real("cos", Math::cos);
        real("tan", Math::tan);
        real("asin", Math::asin);
        real("acos", Math::acos);
        real("atan", Math::atan);
        real("sinh", Math::sinh);
        real("cosh", Math::cosh);
        real("tanh", Math::tanh);
        real("degrees", Math::toDegrees);
        real("radians", Math::toRadians);
    }

    private static double ln(double x) {
        return Math.log(positive(x));
    }

    private static double positive(double x) {
        if (x <= 0) {
            throw new ArithmeticException("only a positive number has a logarithm");
        }
        return x;
    }

    private static void texts() {
        define("concat", a -> a.all().map(Casts::text).collect(joining()));
        define("upper", a -> a.text(0).toUpperCase(Locale.ROOT));
        define("lower", a -> a.text(0).toLowerCase(Locale.ROOT));
        define("length character_length", a -> (long) a.text(0).length());
        define("octet_length", a -> (long) a.bytes(0).length);
        define("hex", a -> HexFormat.of().formatHex(a.bytes(0)));
        define("md5", a -> digest("MD5", a.bytes(0)));
        define("sha", a -> digest("SHA-256", a.bytes(0)));
        define("bit_length", a -> (long) Byte.SIZE * a.bytes(0).length);
        define("substring substr", a -> Texts.substring(a.text(0), a.whole(1), a.whole(2, Long.MAX_VALUE)));
        define(
                "left",
                a -> a.get(0) instanceof Bytes
                        ? Bytes.copyOf(Arrays.copyOf(a.bytes(0), (int)
                                Math.max(0, Math.min(a.bytes(0).length, a.whole(1)))))
                        : Texts.substring(a.text(0), 1, a.whole(1)));
        define("right", a -> Texts.right(a.text(0), a.whole(1)));
        Stream.of("locate", "position").forEach(name -> BY_NAME.put(name, locate(Collation.BINARY)));
        define("replace", a -> a.text(1).isEmpty() ? a.text(0) : a.text(0).replace(a.text(1), a.text(2)));
        define(
                "overlay",
                a -> Texts.overlay(
                        a.text(0), a.text(1), a.whole(2), a.whole(3, a.text(1).length())));
        define("insert", a -> Texts.overlay(a.text(0), a.text(3), a.whole(1), a.whole(2)));
        define("trim", a -> Texts.trim(a.text(0), a.text(1), a.text(2)));
        define("ltrim", a -> Texts.trim("leading", a.text(1, " "), a.text(0)));
        define("rtrim", a -> Texts.trim("trailing", a.text(1, " "), a.text(0)));
        define("lpad", a -> Texts.pad(a.text(0), a.whole(1), a.text(2, " "), true));
        define("rpad", a -> Texts.pad(a.text(0), a.whole(1), a.text(2, " "), false));
        define(
                "pad",
                a -> Texts.pad(a.text(0), a.whole(1), a.text(3, " "), a.text(2).equals("leading")));
        define("repeat", a -> Texts.repeat(a.text(0), a.whole(1)));
        define(
                "ascii",
                a -> a.text(0).isEmpty() ? null : (Object) (long) a.text(0).charAt(0));
        define("chr char", a -> Character.toString(Math.toIntExact(a.whole(0))));
    }

    private static Bytes digest(String algorithm, byte[] input) {
        try {
            return Bytes.copyOf(MessageDigest.getInstance(algorithm).digest(input));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalArgumentException("this JVM has no " + algorithm, e);
        }
    }

    private static void times() {
        define("extract", a -> Times.extract(a.text(0), a.get(1)));
        for (String field : List.of("year", "quarter", "month", "week", "day", "hour", "minute", "second")) {
            define(field, a -> Times.extract(field, a.get(0)));
        }
        define("timestampadd dateadd", a -> Times.add(a.text(0), a.number(1), a.get(2)));
        define("timestampdiff datediff", a -> Times.boundaries(a.text(0), a.get(1), a.get(2)));
        define("utc", a -> Casts.zoned(a.get(0)).toInstant().atOffset(ZoneOffset.UTC));

        define("duration", a -> Times.duration(a.text(0), a.number(1)));
        define("by", a -> Times.inUnits(a.text(0), a.get(1)));
        define("format", a -> Times.format(a.get(0), a.text(1)));
    }
}
