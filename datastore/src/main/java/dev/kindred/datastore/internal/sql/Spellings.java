package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.PART;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;
import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.table.EntityTable;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Respells the phrases that a mode's database has and H2 lacks, or reads in another way. Those of the second sort stay as
 * they are in a statement that starts with {@link SqlEngine#AS_H2}. This class has what the modes share.
 */
final class Spellings {
    private static final Pattern NEXT_VALUE = pattern("\\bnext value for (?:" + PART + "\\.)?(" + PART + ")");
    private static final Pattern LAST_ID = pattern("\\b(last_insert_id|lastval|currval|found_rows|row_count)\\s*+\\(");
    private static final Pattern SHARED_LOCK =
            pattern("\\b(?:for (?:key )?share|for no key update|lock in share mode)\\b");
    private static final Pattern BITS = pattern("(?<![&|])[&|](?![&|])");
    private static final Pattern ALL_NULL =
            pattern("\\bcoalesce\\s*+\\(((?:\\s*+(?:\\?\\d*+|null)\\s*+,?)++)\\)\\s*+is (not )?null\\b");
    private static final Pattern ROWS_IN = pattern("\\)\\s*+(?:not )?in\\s*+\\((?=\\s*+\\()");
    private static final Pattern CONSTANT_ROW = pattern("\\([-\\d.\\s]++,[-\\d.',\\s]++\\)");
    private static final Pattern BEFORE_INTERVAL = pattern("(\\?\\d*+)(?=\\s*+[-+]\\s*+interval\\b)");
    private static final Pattern IN_PRODUCT = parameterBeside("[*/]");
    private static final Pattern IN_ARITHMETIC = parameterBeside("[-+*/]");
    private static final Pattern UNIT_AS_ALIAS = pattern("((?:\\bselect (?!distinct\\b)|,\\s*+)(?!interval\\b)"
            + SqlText.NAME + "|\\)) (year|month|day|hour|minute|second)(?=\\s*+,| from\\b)");
    private static final Pattern CAST = pattern("\\bcast\\s*+\\(");
    private static final Pattern AS_JSON = pattern("(?<value>.*) as jsonb?");
    private static final Pattern TRUNCATE = pattern("^\\s*+truncate (?!table\\b)");
    private static final Pattern RECURSIVE = pattern("\\bwith recursive ");
    private static final Pattern NAMED_QUERY = pattern("\\s*+" + PART + "\\s*+(\\([^()]*+\\))?\\s*+as\\s*+\\(");
    private static final Pattern FIRST_OF_UNION = pattern("(?<first>.*?)(?:\\bunion\\b.*)?");

    private static final Pattern MATCHES = pattern("(?<!\\.)\\b(?:not )?regexp\\b|(?<!~)!?~\\*?(?!~)");
    private static final Pattern MYSQL_MATCHES = pattern("(?<!\\.)\\b(?:not )?(?:regexp|rlike)(?: binary)?\\b");

    private Spellings() {}

    /** H2's own operators cannot be interrupted. */
    private static String matches(SqlText text, String left, String operator, String right) {
        String sign = operator.toLowerCase(Locale.ROOT);
        return "(%sregexp_like(%s, %s, %s))"
                .formatted(
                        sign.startsWith("not") || sign.startsWith("!") ? "not " : "",
                        left,
                        right,
                        text.literal(sign.endsWith("*") ? "i" : sign.endsWith("binary") ? "c" : ""));
    }

    /** @param columnsOf the names of a query's columns */
    static void forH2(
            SqlText text,
            SqlMode mode,
            boolean asH2,
            List<EntityTable> tables,
            Function<String, List<String>> columnsOf) {
        text.replace(NEXT_VALUE, match -> "nextval(" + text.literal(text.unquoted(match.group(1))) + ")");
        Matcher lastId = LAST_ID.matcher(text.code());
        if (lastId.find()) {
            throw SqlErrors.unsupported("SQL over entities keeps nothing from one statement to the next, so it has no "
                    + lastId.group(1) + "(). Use JDBC's generated keys, or SELECT id FROM FINAL TABLE (INSERT ...).");
        }
        // H2 2.5 gives each constant in such a list the type of its row's first, which fails for a text after a number.
        text.replaceCalls(
                ROWS_IN,
                (call, rows) ->
                        rows.stream().allMatch(row -> CONSTANT_ROW.matcher(row).matches())
                                        && rows.stream().anyMatch(row -> row.contains("'"))
                                ? call.group() + "values " + String.join(", ", rows) + ")"
                                : null);
        if (mode == SqlMode.MYSQL && !asH2) {
            MySqlSelects.respell(text);
            MySqlConversions.respell(text, tables);
        }
        text.replaceComparisons(
                mode == SqlMode.MYSQL ? MYSQL_MATCHES : MATCHES,
                (left, operator, right) -> matches(text, left, operator, right));
        if (mode == SqlMode.H2) {
            return;
        }
        if (!asH2) {
            text.replace(BEFORE_INTERVAL, "cast($1 as timestamp)");
            typeParametersByValue(text);
        }
        text.replace(SHARED_LOCK, "for update");
        text.replace(TRUNCATE, "truncate table ");
        // H2 finds no type for these parameters.
        text.replace(
                ALL_NULL,
                match -> (match.group(2) == null ? "(" : "(not ") + "("
                        + String.join(" is null and ", SqlText.items(match.group(1))) + " is null))");
        // H2's own cast makes one JSON string of a text.
        text.replaceCalls(CAST, (call, arguments) -> {
            UnaryOperator<String> cast = asH2 ? null : SqlText.clauses(AS_JSON, arguments.get(0));
            return cast == null ? null : "((" + cast.apply("value") + ") format json)";
        });
        if (mode == SqlMode.MYSQL) {
            MySqlSpellings.respell(text, asH2);
        } else {
            PostgreSqlSpellings.respell(text, asH2, tables);
        }
        text.replaceOperators(
                BITS,
                "+-*/%&|",
                (left, operator, right) ->
                        (operator.equals("&") ? "bitand(" : "bitor(") + whole(left) + ", " + whole(right) + ")");
        // H2 would take the name for the unit of an interval.
        text.replace(UNIT_AS_ALIAS, match -> asH2 ? match.group() : match.group(1) + " as " + match.group(2));
        nameColumns(text, columnsOf);
        ChangeSpellings changes = new ChangeSpellings(text, tables);
        if (!asH2) {
            text.set(mode == SqlMode.MYSQL ? changes.ofMySql(text.code()) : changes.ofPostgreSql(text.code()));
        }
    }

    /**
     * H2 gives a parameter the type of the other operand, so that {@code 7 * ?} is 21 for 2.5. But it plans a statement with a
     * LIKE anew each time, when it has the values. A counter's {@code n = n + ?} is spared that cost.
     */
    private static void typeParametersByValue(SqlText text) {
        Matcher operand = (ChangeSpellings.isChange(text.code()) ? IN_PRODUCT : IN_ARITHMETIC).matcher(text.code());
        if (operand.find()) {
            String empty = text.literal("");
            text.set(operand.replaceFirst("$1(case when " + empty + " like " + empty + " then $2$3 end)"));
        }
    }

    private static Pattern parameterBeside(String signs) {
        return pattern("(" + signs + "\\s*+)(\\?\\d*+)|(\\?\\d*+)(?=\\s*+" + signs + "(?!>))");
    }

    static String whole(String number) {
        return "cast(" + number + " as bigint)";
    }

    /** H2 wants a list of columns after each name in a recursive WITH. */
    private static void nameColumns(SqlText text, Function<String, List<String>> columnsOf) {
        Matcher with = RECURSIVE.matcher(text.code());
        if (!with.find()) {
            return;
        }
        StringBuilder code = new StringBuilder(text.code());
        Matcher named = NAMED_QUERY.matcher(code);
        for (int at = with.end(); named.reset().region(at, code.length()).lookingAt(); ) {
            int close = SqlText.partner(code, named.end() - 1);
            if (close < 0) {
                break;
            }
            if (named.group(1) == null) {
                String first = requireNonNull(SqlText.clauses(FIRST_OF_UNION, code.substring(named.end(), close)))
                        .apply("first");
                String earlier = at == with.end() ? "" : code.substring(with.start(), at - 1) + " ";
                String columns = columnsOf.apply(text.sql(earlier + first)).stream()
                        .map(text::name)
                        .collect(Collectors.joining(", ", "(", ") "));
                code.insert(at + named.group().toLowerCase(Locale.ROOT).lastIndexOf("as"), columns);
                close += columns.length();
            }
            at = close + 1;
            while (at < code.length() && Character.isWhitespace(code.charAt(at))) {
                at++;
            }
            if (at == code.length() || code.charAt(at++) != ',') {
                break;
            }
        }
        text.set(code.toString());
    }

    /** So many of a unit of time. */
    static String interval(SqlText text, String amount, String unit) {
        String name = unit.toLowerCase(Locale.ROOT);
        String one = switch (name) {
            case "week" -> text.literal("7") + " day";
            case "quarter" -> text.literal("3") + " month";
            case "microsecond" -> text.literal("0.000001") + " second";
            case "millisecond" -> text.literal("0.001") + " second";
            default -> text.literal("1") + " " + name;
        };
        return "(interval " + one + " * " + (amount.matches("-?[\\d.]++") ? amount : whole(amount)) + ")";
    }
}
