package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.NAME;
import static dev.kindred.datastore.internal.sql.SqlText.TEXT;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** MySQL's expressions, as H2's. */
final class MySqlSpellings {
    private static final String UNIT = "(?:year|quarter|month|week|day|hour|minute|second|microsecond)";
    private static final List<Map.Entry<Pattern, String>> WORDS = List.of(
            Map.entry(pattern("(?<![\\w$.])if(?=\\s*+\\()"), "casewhen"),
            Map.entry(pattern("(?<![\\w$.])mid(?=\\s*+\\()"), "substring"),
            Map.entry(pattern("\\bdatediff(?=\\s*+\\((?!\\s*+" + UNIT + "\\s*+,))"), "days_between"),
            Map.entry(pattern("\\bsysdate\\s*+\\(\\s*+\\)"), "now()"),
            Map.entry(pattern("(?<![\\w$.])pow(?=\\s*+\\()"), "power"),
            Map.entry(pattern("\\binformation_schema(?=\\.)"), "INFORMATION_SCHEMA"),
            Map.entry(pattern("<=>"), " is not distinct from "),
            Map.entry(pattern("&&"), " and "),
            Map.entry(pattern("\\smod\\s(?!\\s*+\\()(?=\\s*+[\\d?])"), " % "),
            Map.entry(pattern("\\b(?:use|force|ignore) (?:index|key)\\s*+\\([^()]*+\\)"), ""),
            Map.entry(pattern("\\b(select(?: distinct)?) (?:sql_no_cache|sql_calc_found_rows|straight_join)\\b"), "$1"),
            Map.entry(pattern("\\bstraight_join\\b"), "join"),
            Map.entry(pattern("\\bcross (join " + NAME + "(?: (?:as )?" + SqlText.PART + ")? on\\b)"), "$1"),
            Map.entry(pattern("^(\\s*+insert(?: ignore)?+) (?!into\\b)"), "$1 into "),
            Map.entry(pattern("^(\\s*+(?:insert|replace)\\b[^()]*+\\([^()]*+\\)\\s*+)value\\b"), "$1values"),
            Map.entry(pattern("^(\\s*+delete " + SqlText.PART + ")\\.\\*"), "$1"),
            Map.entry(pattern("^\\s*+delete from (" + SqlText.PART + ") using\\b"), "delete $1 from"),
            Map.entry(pattern("\\) '(\\d++)'(?=\\s*+,| from\\b)"), ") as \"$1\""),
            Map.entry(pattern("\\bas '(\\d++)'"), "as \"$1\""));
    private static final Pattern INTERVAL =
            pattern("\\binterval\\s*+((?:[^,()]|\\((?:[^()]|\\([^()]*+\\))*+\\)){1,200}?)\\s*+(?<=[\\s')])(" + UNIT
                    + ")\\b(?!\\s*+\\(| to\\b)");
    private static final Pattern XOR = pattern("\\^");
    private static final Pattern INVERTED = pattern("~");
    private static final Pattern YEAR_MONTH = pattern("\\bextract\\s*+\\(\\s*+year_month from\\b");
    private static final Pattern UNIX_TIMESTAMP = pattern("\\bunix_timestamp\\s*+\\(");
    private static final Pattern SPREAD = pattern("(?<![\\w$.])(?:(std|stddev)|variance)(?=\\s*+\\()");
    private static final Pattern POINT = pattern("(?<![\\w$.])point\\s*+\\(");
    private static final Pattern DISTANCE = pattern("\\bst_distance_sphere\\s*+\\(");
    private static final Pattern SHIFT = pattern("\\b(?:(date_add|adddate)|date_sub|subdate)\\s*+\\(");
    private static final Pattern KNOWN_TIME = pattern(NAME + "|(?:curdate|current_date|date|last_day|now)\\s*+\\(.*");
    private static final Pattern OF_SEVERAL = pattern("\\b(?:(count)|group_concat)\\s*+\\(");
    private static final Pattern AGGREGATED =
            pattern("(?<distinct>distinct\\b)?(?<values>.*?)(?<rest> (?:order by|separator)\\b.*)?");
    private static final Pattern ARROW = pattern("->>?");
    private static final Pattern JSON_EXTRACT =
            pattern("\\bjson_extract(?=\\s*+\\([^()]*+\\)\\s*+(?:[=<>!]|(?:not )?(?:in|between)\\b))");
    private static final Pattern DIV = pattern("(?<=[\\s)])div\\b(?!\\s*+(?:[,=)]|from\\b|$))");

    private static final Pattern DIVIDED = pattern("/");
    private static final Pattern CONCAT = pattern("(?<![\\w$.])concat\\s*+\\(");
    private static final Pattern AS_CHAR = pattern("\\bas char(?=\\s*+(?:\\(\\s*+\\d++\\s*+\\)\\s*+)?\\))");
    private static final Pattern LENGTH = pattern("(?<![\\w$.])length(?=\\s*+\\()");
    private static final Pattern TIMESTAMPDIFF = pattern("\\btimestampdiff\\s*+\\(\\s*+(" + UNIT + ")\\b");
    private static final Pattern DOUBLE_QUOTED = pattern("(?<![.])(\\bas )?\"(\\d++)\"(?!\\.)");

    private MySqlSpellings() {}

    static void respell(SqlText text, boolean asH2) {

        WORDS.forEach(word -> text.replace(word.getKey(), word.getValue()));
        if (!asH2) {
            // Whole numbers divide into decimals, and a division by zero is null.
            text.replacePrefixes(DIVIDED, divisor -> "* 1.0000 / nullif(" + divisor + ", 0)");
            // H2's own would pass over a null.
            text.replaceCalls(CONCAT, (call, parts) -> joined(text, parts));
            text.replace(AS_CHAR, "as varchar");
            text.replacePrefixes(INVERTED, bits -> "bitnot(" + Spellings.whole(bits) + ")");
            text.replaceOperators(
                    XOR,
                    "",
                    (left, operator, right) -> "bitxor(" + Spellings.whole(left) + ", " + Spellings.whole(right) + ")");
            text.replace(YEAR_MONTH, "year_and_month(");
            // H2's is an int, which overflows on the way to milliseconds.
            text.replaceCalls(
                    UNIX_TIMESTAMP, (call, time) -> Spellings.whole(call.group() + String.join(", ", time) + ")"));
            // H2's are those of a sample.
            text.replace(SPREAD, match -> match.group(1) != null ? "stddev_pop" : "var_pop");
            text.replaceCalls(
                    DISTANCE,
                    (call, points) -> call.group()
                            + POINT.matcher(String.join(", ", points)).replaceAll("row(") + ")");
            text.replace(LENGTH, "octet_length");
            text.replace(TIMESTAMPDIFF, match -> "whole_units(" + text.literal(match.group(1)));
        }
        text.replaceOperators(
                DIV,
                "*/%",
                (left, operator, right) -> Spellings.whole("trunc(" + left + " * 1.0 / nullif(" + right + ", 0))"));
        text.replace(
                INTERVAL,
                match -> match.group(1).strip().matches(TEXT) && asH2
                        ? match.group()
                        : Spellings.interval(text, match.group(1).strip(), match.group(2)));
        text.replaceCalls(
                SHIFT,
                (call, arguments) -> arguments.size() != 2
                        ? null
                        : "("
                                + (KNOWN_TIME.matcher(arguments.get(0)).matches()
                                        ? arguments.get(0)
                                        : "cast(" + arguments.get(0) + " as timestamp)")
                                + (call.group(1) != null ? " + " : " - ")
                                + (arguments.get(1).startsWith("(interval")
                                        ? arguments.get(1)
                                        : Spellings.interval(text, arguments.get(1), "day"))
                                + ")");
        text.replaceCalls(
                OF_SEVERAL, (call, arguments) -> ofSeveral(text, call.group(1) != null, String.join(", ", arguments)));
        text.replaceOperators(
                ARROW,
                "",
                (left, operator, right) ->
                        (operator.equals("->") ? "json_extract(" : "json_extract_text(") + left + ", " + right + ")");
        // A comparison is with the value, not with its JSON.
        text.replace(JSON_EXTRACT, "json_extract_text");
    }

    private static String joined(SqlText text, List<String> parts) {
        return parts.stream()
                .map(part -> " || (" + part + ")")
                .collect(Collectors.joining("", "(" + text.literal(""), ")"));
    }

    /** H2's aggregates take one value. MySQL's pass over a row in which one of several is null. */
    private static @Nullable String ofSeveral(SqlText text, boolean counts, String arguments) {
        UnaryOperator<String> call = requireNonNull(SqlText.clauses(AGGREGATED, arguments));
        List<String> values = SqlText.items(call.apply("values"));
        String row = "(" + call.apply("values") + ")";
        return values.size() < 2
                ? null
                : counts
                        ? "count(distinct case when " + row + " is not null then " + row + " end)"
                        : "group_concat(" + call.apply("distinct") + " " + joined(text, values) + call.apply("rest")
                                + ")";
    }

    /** Takes what stands in double quotes as text, which is for a statement that H2 could not read with names there. */
    static void doubleQuotesAsText(SqlText text) {
        text.replace(DOUBLE_QUOTED, match -> match.group(1) != null ? match.group() : "'" + match.group(2) + "'");
    }
}
