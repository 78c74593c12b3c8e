package dev.kindred.datastore.internal.sql;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.expression.IntervalOperation;
import org.h2.expression.ValueExpression;
import org.h2.util.JSR310Utils;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;

/** The functions that Kindred adds to H2's: one for sequences, and the commonest of MySQL's. H2 calls them by name. */
public final class SqlFunctions {
    private static final Map<String, String> EVERYWHERE = Map.of("NEXTVAL", "nextValue");
    private static final Map<String, String> OF_MYSQL = Map.of(
            "DATE_ADD",
            "dateAdd",
            "DATE_SUB",
            "dateSub",
            "DATE_FORMAT",
            "dateFormat",
            "DAYS_BETWEEN",
            "daysBetween",
            "FIELD",
            "field",
            "FIND_IN_SET",
            "findInSet",
            "SUBSTRING_INDEX",
            "substringIndex");

    /** MySQL's specifiers, as Java's. */
    private static final Map<Character, DateTimeFormatter> SPECIFIERS = Stream.of(
                    "aEEE",
                    "bMMM",
                    "cM",
                    "ddd",
                    "ed",
                    "fSSSSSS",
                    "HHH",
                    "hhh",
                    "Ihh",
                    "imm",
                    "jDDD",
                    "kH",
                    "lh",
                    "MMMMM",
                    "mMM",
                    "pa",
                    "rhh:mm:ss a",
                    "Sss",
                    "sss",
                    "THH:mm:ss",
                    "vww",
                    "WEEEE",
                    "xYYYY",
                    "Yuuuu",
                    "yuu")
            .collect(Collectors.toMap(
                    entry -> entry.charAt(0),
                    entry -> DateTimeFormatter.ofPattern(
                            entry.substring(1), Locale.forLanguageTag("en-US-u-fw-mon-rg-gbzzzz"))));

    private SqlFunctions() {}

    /** The methods for a mode, by their names in SQL. */
    static Map<String, String> of(SqlMode mode) {
        Map<String, String> all = new HashMap<>(EVERYWHERE);
        if (mode == SqlMode.MYSQL) {
            all.putAll(OF_MYSQL);
        }
        return all;
    }

    public static long nextValue(String sequence) {
        return Execution.current().context.nextValue(sequence);
    }

    public static @Nullable LocalDateTime dateAdd(Value time, Value interval) {
        return shifted(IntervalOperation.IntervalOpType.DATETIME_PLUS_INTERVAL, time, interval);
    }

    public static @Nullable LocalDateTime dateSub(Value time, Value interval) {
        return shifted(IntervalOperation.IntervalOpType.DATETIME_MINUS_INTERVAL, time, interval);
    }

    private static @Nullable LocalDateTime shifted(
            IntervalOperation.IntervalOpType direction, Value time, Value interval) {
        if (time instanceof ValueNull || interval instanceof ValueNull) {
            return null;
        }
        SessionLocal session = Execution.current().session;
        return JSR310Utils.valueToLocalDateTime(
                new IntervalOperation(
                                direction,
                                ValueExpression.get(time.convertTo(org.h2.value.TypeInfo.TYPE_TIMESTAMP, session)),
                                ValueExpression.get(interval))
                        .getValue(session),
                session);
    }

    public static @Nullable String dateFormat(@Nullable LocalDateTime time, @Nullable String format) {
        if (time == null || format == null) {
            return null;
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < format.length(); i++) {
            boolean specifies = format.charAt(i) == '%' && i + 1 < format.length();
            char next = format.charAt(specifies ? ++i : i);
            if (specifies && "DUuVXw".indexOf(next) >= 0) {
                throw SqlErrors.unsupported(
                        "DATE_FORMAT does not have %" + next + " here. Use FORMATDATETIME or EXTRACT.");
            }
            DateTimeFormatter specifier = specifies ? SPECIFIERS.get(next) : null;
            text.append(specifier == null ? String.valueOf(next) : specifier.format(time));
        }
        return text.toString();
    }

    /** MySQL's DATEDIFF. */
    public static @Nullable Long daysBetween(@Nullable LocalDateTime end, @Nullable LocalDateTime start) {
        return end == null || start == null
                ? null
                : end.toLocalDate().toEpochDay() - start.toLocalDate().toEpochDay();
    }

    public static int field(Value wanted, Value... values) {
        for (int i = 0; i < values.length && !(wanted instanceof ValueNull); i++) {
            if (Execution.current().session.areEqual(wanted, values[i])) {
                return i + 1;
            }
        }
        return 0;
    }

    public static @Nullable Integer findInSet(@Nullable String wanted, @Nullable String set) {
        return wanted == null || set == null
                ? null
                : set.isEmpty()
                        ? Integer.valueOf(0)
                        : Integer.valueOf(List.of(set.split(",", -1)).indexOf(wanted) + 1);
    }

    public static @Nullable String substringIndex(
            @Nullable String text, @Nullable String separator, @Nullable Integer count) {
        if (text == null || separator == null || count == null) {
            return null;
        }
        if (separator.isEmpty()) {
            return "";
        }
        List<String> parts = List.of(text.split(Pattern.quote(separator), -1));
        int taken = (int) Math.min(parts.size(), Math.abs((long) count));
        return String.join(
                separator, count >= 0 ? parts.subList(0, taken) : parts.subList(parts.size() - taken, parts.size()));
    }
}
