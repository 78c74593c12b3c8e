package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.PART;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What MySQL allows in a SELECT and H2 does not: HAVING on the results' names, and a variable that numbers the rows. */
final class MySqlSelects {
    private static final Pattern CONCERNED = pattern("\\bhaving\\b|:=");
    private static final Pattern SELECT = pattern("\\bselect\\b");
    private static final Pattern CLAUSES = pattern(
            "(?<select>select(?: distinct\\b)?)(?<list>.*?)(?<from>\\bfrom\\b.*?)"
                    + "(?:\\bwhere\\b(?<where>.*?))?(?<group>\\bgroup by\\b.*?)?(?:\\bhaving\\b(?<having>.*?))?"
                    + "(?<order>\\border by\\b.*?)?(?<rest>\\b(?:limit|offset (?=[\\d?])|fetch|for update|union|except|intersect)\\b.*)?");
    private static final Pattern ALIASED =
            pattern("(?<value>.*[^-+*/%=<>.\\s])(?<!\\sas)\\s++(?:as )?(?<alias>" + PART + ")");

    /** A call of an aggregate, a subquery, or a name that stands alone. */
    private static final Pattern TERM = pattern(
            "\\b(?<aggregate>count|sum|avg|min|max|group_concat|any_value|std\\w*+|var\\w*+|bit_(?:or|and|xor)|json_\\w+agg)\\s*+\\("
                    + "|\\((?=\\s*+select\\b)|(?<![\\w$.'\"`])(?<name>" + PART + ")(?!\\s*+[.(])");

    private static final Pattern OVER = pattern("\\s*+over\\b");
    private static final Pattern COUNTER = pattern("(@\\w++)\\s*+:=\\s*+\\1\\s*+\\+\\s*+1(?![\\d.])");
    private static final Pattern ASSIGNMENT = pattern("@\\w++\\s*+:=");

    private final SqlText text;

    private MySqlSelects(SqlText text) {
        this.text = text;
    }

    static void respell(SqlText text) {
        if (!CONCERNED.matcher(text.code()).find()) {
            return;
        }
        text.set(SqlText.numbered(text.code()));
        MySqlSelects selects = new MySqlSelects(text);
        text.replaceToEndOfBracket(SELECT, selects::withHaving);
        text.replaceToEndOfBracket(SELECT, selects::withRowNumbers);
        text.replace(ASSIGNMENT, match -> {
            if (Pattern.compile("(?i)" + match.group().split("[\\s:]", -1)[0] + "\\b")
                            .matcher(text.code())
                            .results()
                            .count()
                    > 1) {
                throw SqlErrors.unsupported(
                        "A variable can number the rows, as in @n := @n + 1, but carries nothing else from row to row. Use a window function.");
            }
            return "";
        });
    }

    /** In HAVING a result's name hides a column's. Without groups, HAVING is a WHERE that knows those names. */
    private String withHaving(String select) {
        UnaryOperator<String> clause = SqlText.clauses(CLAUSES, select);
        if (clause == null || clause.apply("having").isBlank()) {
            return select;
        }
        boolean grouped =
                !clause.apply("group").isEmpty() || aggregates(clause.apply("list") + " " + clause.apply("having"));
        Map<String, String> named = new HashMap<>();
        for (String item : SqlText.items(clause.apply("list"))) {
            UnaryOperator<String> result = SqlText.clauses(ALIASED, item);
            if (result != null
                    && !result.apply("alias").matches("(?i)end|null")
                    && (!grouped || aggregates(result.apply("value")))) {
                named.put(folded(result.apply("alias")), "(" + result.apply("value") + ")");
            }
        }
        StringBuilder having = new StringBuilder(clause.apply("having"));
        List<MatchResult> terms = new ArrayList<>(terms(having.toString()));
        Collections.reverse(terms);
        terms.forEach(term ->
                having.replace(term.start(), term.end(), named.getOrDefault(folded(term.group()), term.group())));
        String where = clause.apply("where").isBlank() ? " where true " : " where (" + clause.apply("where") + ") ";
        return clause.apply("select") + clause.apply("list") + clause.apply("from") + where + clause.apply("group")
                + (grouped ? " having (" : " and (") + having + ") " + clause.apply("order") + " "
                + clause.apply("rest");
    }

    /** H2 would set the variable back for each row. */
    private String withRowNumbers(String select) {
        UnaryOperator<String> clause = SqlText.clauses(CLAUSES, select);
        Matcher counter = COUNTER.matcher(clause == null ? "" : clause.apply("list"));
        if (clause == null || !counter.find()) {
            return select;
        }
        Matcher start = pattern("\\(\\s*+select " + counter.group(1) + "\\s*+:=\\s*+(-?\\d++|\\?\\d++)\\s*+\\)")
                .matcher(clause.apply("from"));
        return start.find()
                ? select.replace(
                        counter.group(), "(row_number() over (" + clause.apply("order") + ") + " + start.group(1) + ")")
                : select;
    }

    /** The names in some code, and the starts of its aggregates and subqueries, but nothing inside those. */
    private static List<MatchResult> terms(String code) {
        List<MatchResult> terms = new ArrayList<>();
        Matcher term = TERM.matcher(code);
        for (int from = 0; from < code.length() && term.find(from); ) {
            from = term.group("name") != null
                    ? term.end()
                    : Math.max(term.end(), SqlText.partner(code, term.end() - 1) + 1);
            if (!OVER.matcher(code).region(from, code.length()).lookingAt()) {
                terms.add(term.toMatchResult());
            }
        }
        return terms;
    }

    private static boolean aggregates(String code) {
        return terms(code).stream().anyMatch(term -> term.group(1) != null);
    }

    private String folded(String name) {
        return text.unquoted(name).toLowerCase(Locale.ROOT);
    }
}
