package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.PART;
import static dev.kindred.datastore.internal.sql.SqlText.TEXT;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;

import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.SqlType;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** PostgreSQL's expressions, as H2's. */
final class PostgreSqlSpellings {
    private static final List<Map.Entry<Pattern, String>> WORDS = List.of(
            Map.entry(pattern("\\btimestamptz\\b"), "timestamp with time zone"),
            Map.entry(pattern("\\b(?:clock|statement|transaction)_timestamp(?=\\s*+\\()"), "now"),
            Map.entry(pattern("\\bas (?:not )?materialized\\b"), "as"),
            // H2 would divide such a number to 100,000 digits, which takes seconds.
            Map.entry(
                    pattern("(::\\s*+)(?:numeric|decimal)\\b(?!\\s*+\\()|(\\bas )(?:numeric|decimal)(?=\\s*+\\))"),
                    "$1$2numeric(60, 20)"),
            Map.entry(pattern("\\blimit all\\b"), ""),
            Map.entry(pattern("\\boffset (\\?|\\d++) limit (\\?|\\d++)"), "offset $1 rows fetch next $2 rows only"),
            Map.entry(
                    pattern(
                            "\\b((?:unnest|generate_series)\\s*+\\([^()]*+\\)\\s*+(?:as )?+)(?!(?:with|where|join|left|cross|on|order|group|limit|union|from)\\b)("
                                    + PART
                                    + ")(?!\\s*+\\()(?=\\s*+(?:\\)|$|(?:where|join|left|cross|on|order|group|limit|union)\\b))"),
                    "$1$2($2)"));
    private static final Pattern DATE_PART = pattern("\\bdate_part\\s*+\\(\\s*+(" + TEXT + ")\\s*+,");
    private static final Pattern ARRAY_LENGTH = pattern("\\barray_length\\s*+\\(");
    private static final Pattern TO_JSON = pattern("::\\s*+jsonb?\\b");
    private static final Pattern JSON_OPERATOR = pattern("->>?|#>>?|@>");
    private static final Map<String, String> JSON_FUNCTIONS = Map.of(
            "->",
            "json_field",
            "->>",
            "json_field_text",
            "#>",
            "json_at_path",
            "#>>",
            "json_at_path_text",
            "@>",
            "json_contains");
    private static final Pattern TO_INTERVAL =
            pattern("::\\s*+interval\\b(?! (?:year|month|day|hour|minute|second)\\b)");
    private static final Pattern CAST = pattern("\\bcast\\s*+\\(");
    private static final Pattern AS_INTERVAL = pattern("(?<value>.*) as interval");
    private static final Pattern INTERVAL =
            pattern("\\binterval\\s*+(" + TEXT + ")(?!\\s*+(?:year|month|day|hour|minute|second)\\b)");
    private static final Pattern COUNT_AND_UNIT =
            pattern("\\(?\\s*+(?<count>.+)\\|\\|\\s*+(?<unit>" + TEXT + ")\\s*+\\)?");
    private static final Pattern FLAG_AND_TEXT =
            pattern("(?<![\\w$])(" + PART + ")(\\s*+(?:=|<>|!=)\\s*+)(" + TEXT + ")");

    private static final Pattern WEEK =
            pattern("\\b(extract\\s*+\\(\\s*+|date_trunc\\s*+\\(\\s*+)(week\\b|" + TEXT + ")");
    private static final Pattern AT_TIME_ZONE = pattern("\\bat time zone\\b");
    private static final Pattern AT_ZONES = pattern("[\\s(]*+at_zones\\(.*");

    private PostgreSqlSpellings() {}

    static void respell(SqlText text, boolean asH2, List<EntityTable> tables) {
        text.replace(
                DATE_PART,
                match -> text.unquoted(match.group(1)).matches("\\w++")
                        ? "extract(" + text.unquoted(match.group(1)) + " from "
                        : match.group());
        text.replaceCalls(
                ARRAY_LENGTH,
                (call, arguments) -> arguments.size() == 2 ? "nullif(cardinality(" + arguments.get(0) + "), 0)" : null);
        text.replaceSuffixes(TO_JSON, value -> "(" + value + " format json)");
        text.replaceOperators(
                JSON_OPERATOR,
                "",
                (left, operator, right) -> JSON_FUNCTIONS.get(operator) + "(" + left + ", " + right + ")");
        text.replace(INTERVAL, match -> interval(text, match.group(1)));
        text.replaceSuffixes(TO_INTERVAL, value -> interval(text, value));
        text.replaceCalls(CAST, (call, arguments) -> {
            UnaryOperator<String> cast = SqlText.clauses(AS_INTERVAL, arguments.get(0));
            return cast == null ? null : interval(text, "(" + cast.apply("value") + ")");
        });
        text.replace(
                FLAG_AND_TEXT,
                match -> isFlag(text.unquoted(match.group(1)), tables)
                        ? match.group(1) + match.group(2) + "cast(" + match.group(3) + " as boolean)"
                        : match.group());
        if (!asH2) {
            // H2's weeks follow the default locale.
            text.replace(
                    WEEK,
                    match -> text.unquoted(match.group(2)).equalsIgnoreCase("week")
                            ? match.group(1) + "iso_week"
                            : match.group());
            text.replaceOperators(
                    AT_TIME_ZONE,
                    "",
                    (time, operator, zone) -> AT_ZONES.matcher(time).matches()
                            ? withZone(time, zone)
                            : "at_zones(" + time + ", " + zone + ")");
        }
        WORDS.forEach(word -> text.replace(word.getKey(), word.getValue()));
    }

    /** A function has one type, so a time that goes through several zones has to do so in one call. */
    private static String withZone(String call, String zone) {
        int close = SqlText.partner(call, call.indexOf("at_zones(") + "at_zones".length());
        return call.substring(close + 1).matches("[\\s)]*+")
                ? call.substring(0, close) + ", " + zone + call.substring(close)
                : "at_zones(" + call + ", " + zone + ")";
    }

    private static boolean isFlag(String column, List<EntityTable> tables) {
        return tables.stream()
                .flatMap(table -> table.columns().stream())
                .filter(each -> each.name().equalsIgnoreCase(column))
                .map(each -> each.type().sql())
                .distinct()
                .toList()
                .equals(List.of(SqlType.BOOLEAN));
    }

    /** H2's intervals have either months or days, so the unit has to be known before the statement runs. */
    private static String interval(SqlText text, String value) {
        if (value.matches(TEXT)) {
            return PostgreSqlFunctions.amountsIn(text.unquoted(value)).stream()
                    .map(amount -> Spellings.interval(text, amount.getKey(), amount.getValue()))
                    .collect(Collectors.joining(" + ", "(", ")"));
        }
        Matcher joined = COUNT_AND_UNIT.matcher(value);
        return joined.matches() && text.unquoted(joined.group("unit")).matches("\\s*+\\p{Alpha}++")
                ? Spellings.interval(
                        text,
                        joined.group("count"),
                        PostgreSqlFunctions.amountsIn(1 + text.unquoted(joined.group("unit")))
                                .get(0)
                                .getValue())
                : "to_interval(" + value + ")";
    }
}
