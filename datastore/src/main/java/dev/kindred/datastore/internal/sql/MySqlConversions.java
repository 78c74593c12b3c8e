package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.PART;
import static dev.kindred.datastore.internal.sql.SqlText.TEXT;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;

import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.SqlType;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * MySQL takes a truth for a number and a number for text, and lets a statement choose a collation. H2 wants casts for these.
 * Columns are known by name, and only where all of that name agree.
 */
final class MySqlConversions {
    private static final String COLUMN = "(?:" + PART + "\\.)?(" + PART + ")";
    private static final String COMPARISON =
            "(?:<=>|[<>]=?|!?=|\\b(?:not )?(?:like|regexp|rlike|in|between)\\b|\\bis\\b)";

    private static final Pattern CONDITION =
            pattern("(?!\\s*+(?:select|case)\\b).*(?<![-<>])" + COMPARISON + "(?![<>]).*");
    private static final Pattern BRACKET = pattern("(?<![\\w$])\\(");
    private static final Pattern AVERAGE = pattern("\\bavg\\s*+\\(");
    private static final Pattern PIPES = pattern("\\|\\|");
    private static final Pattern COMPARES = pattern("\\s*+" + COMPARISON + ".*");
    private static final Pattern NOT = pattern("!(?![=~])");
    private static final Pattern BIT = pattern("\\bb(" + TEXT + ")");
    private static final Pattern AS_NUMBER =
            pattern("(?<![\\w$.'\"`])" + COLUMN + "(?=\\s*+(?:[-+*]|[<>](?!>|=>)|(?:not )?in\\s*+\\(\\s*+\\d))");
    private static final Pattern BESIDE_TEXT =
            pattern("(?<![\\w$.'\"`])" + COLUMN + "(\\s*+(?:!?=|<>)\\s*+)(" + TEXT + ")");
    private static final Pattern OR_TEXT =
            pattern("\\b(ifnull|coalesce)\\s*+\\(\\s*+(" + COLUMN + ")\\s*+,\\s*+(" + TEXT + ")\\s*+\\)");
    private static final Pattern CAST = pattern("\\bcast\\s*+\\(");
    private static final Pattern AS_INTEGER = pattern("(?<value>.*) as (?:un)?signed(?: int(?:eger)?)?");
    private static final Pattern CONVERT = pattern("\\bconvert\\s*+\\(");
    private static final Pattern USING_UNICODE = pattern("(?<value>.*) using utf8\\w*+");
    private static final Pattern COLLATE_EXACT = pattern("\\bcollate \\w+_(?:bin|cs)\\b");
    private static final Pattern COLLATE_ANY_CASE = pattern("\\bcollate \\w+_ci\\b");
    private static final Pattern WITH_BINARY = pattern("(?:<>|(?<![<>])!?=|\\b(?:not )?like)\\s*+binary\\b");
    private static final Pattern BINARY = pattern("(?<!\\bas\\s|regexp\\s|rlike\\s)\\bbinary\\b");

    private final SqlText text;
    private final List<EntityTable> tables;

    private MySqlConversions(SqlText text, List<EntityTable> tables) {
        this.text = text;
        this.tables = tables;
    }

    static void respell(SqlText text, List<EntityTable> tables) {
        MySqlConversions conversions = new MySqlConversions(text, tables);
        conversions.truths();
        conversions.numbersAndText();
        conversions.collations();
    }

    private void truths() {
        text.replace(
                BIT,
                match -> text.unquoted(match.group(1)).matches("[01]") ? text.unquoted(match.group(1)) : match.group());
        text.replacePrefixes(NOT, operand -> "(not " + operand + ")");
        text.replaceBefore(
                PIPES, (side, rest) -> COMPARES.matcher(rest).matches() || isBracketedCondition(side) ? " or " : null);
        text.replace(AS_NUMBER, match -> isFlag(match.group(1)) ? "cast(" + match.group() + " as int)" : match.group());
        text.replace(
                BESIDE_TEXT,
                match -> isFlag(match.group(1)) && text.unquoted(match.group(3)).matches("[01]")
                        ? match.group().replace(match.group(3), text.unquoted(match.group(3)))
                        : match.group());
        text.replaceCalls(
                AVERAGE,
                (call, values) -> isCondition(values.get(0)) ? "avg(cast(" + values.get(0) + " as int))" : null);
        text.replaceInArithmetic(
                BRACKET, bracket -> isBracketedCondition(bracket) ? "cast(" + bracket + " as int)" : bracket);
    }

    private void numbersAndText() {
        text.replace(
                OR_TEXT,
                match -> text.unquoted(match.group(4)).matches("(?s)-?\\d.*")
                                || !allColumns(
                                        match.group(3),
                                        type -> type.isNumber() || type == SqlType.DATE || type == SqlType.TIMESTAMP)
                        ? match.group()
                        : "coalesce(cast(" + match.group(2) + " as varchar), " + match.group(4) + ")");
        text.replaceCalls(CONVERT, (call, arguments) -> {
            UnaryOperator<String> using = SqlText.clauses(USING_UNICODE, arguments.get(0));
            return using != null
                    ? "(" + using.apply("value") + ")"
                    : arguments.size() == 2 ? "cast(" + String.join(" as ", arguments) + ")" : null;
        });
        text.replaceCalls(CAST, (call, arguments) -> {
            UnaryOperator<String> cast = SqlText.clauses(AS_INTEGER, arguments.get(0));
            return cast == null ? null : "to_integer(" + cast.apply("value") + ")";
        });
    }

    /** H2 ignores case if either side does, so an exact comparison casts both. */
    private void collations() {
        text.replaceSuffixes(COLLATE_ANY_CASE, value -> "cast(" + value + " as varchar_ignorecase)");
        text.replaceSuffixes(COLLATE_EXACT, value -> "binary " + value);
        text.replaceComparisons(
                WITH_BINARY,
                (left, operator, right) -> exact(left) + " "
                        + operator.substring(0, operator.length() - "binary".length()) + " " + exact(right));
        text.replacePrefixes(BINARY, MySqlConversions::exact);
    }

    private static String exact(String value) {
        return "cast(" + value + " as varchar)";
    }

    private static boolean isCondition(String code) {
        return SqlText.clauses(CONDITION, code) != null;
    }

    private static boolean isBracketedCondition(String code) {
        String stripped = code.strip();
        return stripped.startsWith("(")
                && SqlText.partner(stripped, 0) == stripped.length() - 1
                && isCondition(stripped.substring(1, stripped.length() - 1));
    }

    private boolean isFlag(String column) {
        return allColumns(column, SqlType.BOOLEAN::equals);
    }

    private boolean allColumns(String column, Predicate<SqlType> test) {
        String name = text.unquoted(column);
        List<SqlType> types = tables.stream()
                .filter(table -> table.positionOf(name) >= 0 && text.mentions(table.name()))
                .map(table -> table.columns().get(table.positionOf(name)).type().sql())
                .toList();
        return !types.isEmpty() && types.stream().allMatch(test);
    }
}
