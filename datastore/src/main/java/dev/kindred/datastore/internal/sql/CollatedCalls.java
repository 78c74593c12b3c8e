package dev.kindred.datastore.internal.sql;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.internal.table.EntityTable;
import dev.kindred.datastore.internal.table.SqlType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Has text that a function makes of a column keep the column's collation, as it does in MySQL. H2's functions give exact
 * text, so each such call is cast back. Columns are known by name, among the tables that the statement names.
 */
final class CollatedCalls {
    private static final Set<String> FUNCTIONS = Set.of(
            "concat",
            "concat_ws",
            "lower",
            "lcase",
            "upper",
            "ucase",
            "trim",
            "ltrim",
            "rtrim",
            "left",
            "right",
            "substr",
            "substring",
            "substring_index",
            "replace",
            "lpad",
            "rpad",
            "repeat",
            "regexp_replace");

    private static final Pattern TOKENS = Pattern.compile(
            "(?s)'[^']*+'|--[^\n]*+|/\\*.*?(?:\\*/|$)|\\$\\$.*?(?:\\$\\$|$)"
                    + "|(?:(?<word>[\\p{L}\\w$]++)(?<call>\\s*+\\()?|[\"`](?<quoted>[^\"`]*+)[\"`])(?<qualifier>\\.)?|[()]");

    /** An open parenthesis, with the place of its function's name in the output, or -1. */
    private static final class Group {
        final int start;
        boolean collated;
        boolean exact;

        Group(int start) {
            this.start = start;
        }
    }

    private CollatedCalls() {}

    static String cast(String sql, List<EntityTable> tables) {
        Map<String, Boolean> collated = textColumns(sql, tables);
        if (!collated.containsValue(true)) {
            return sql;
        }
        StringBuilder out = new StringBuilder();
        Deque<Group> open = new ArrayDeque<>(List.of(new Group(-1)));
        int copied = 0;
        for (Matcher token = TOKENS.matcher(sql); token.find(); copied = token.end()) {
            out.append(sql, copied, token.end());
            if (token.group("call") != null || token.group().equals("(")) {
                open.push(new Group(
                        FUNCTIONS.contains(nameIn(token)) && !sql.startsWith(".", token.start() - 1)
                                ? out.length() - token.group().length()
                                : -1));
            } else if (token.group().equals(")") && open.size() > 1) {
                Group closed = open.pop();
                if (closed.start >= 0 && closed.collated && !closed.exact) {
                    out.insert(closed.start, "cast(").append(" as varchar_ignorecase)");
                }
                open.element().collated |= closed.collated;
                open.element().exact |= closed.exact;
            } else if (token.group("qualifier") == null && collated.containsKey(nameIn(token))) {
                boolean ignoresCase = collated.getOrDefault(nameIn(token), false);
                open.element().collated |= ignoresCase;
                open.element().exact |= !ignoresCase;
            }
        }
        return out.append(sql, copied, sql.length()).toString();
    }

    /** Whether all columns of a name have a collation. */
    private static Map<String, Boolean> textColumns(String sql, List<EntityTable> tables) {
        Set<String> names = new HashSet<>();
        for (Matcher token = TOKENS.matcher(sql); token.find(); ) {
            names.add(nameIn(token));
        }
        Map<String, Boolean> collated = new HashMap<>();
        tables.stream()
                .filter(table -> names.contains(table.name().toLowerCase(Locale.ROOT)))
                .flatMap(table -> table.columns().stream())
                .filter(column -> column.type().sql() == SqlType.VARCHAR)
                .forEach(column -> collated.merge(
                        column.name().toLowerCase(Locale.ROOT),
                        column.type().collation() != Collation.BINARY,
                        Boolean::logicalAnd));
        return collated;
    }

    private static String nameIn(Matcher token) {
        return Objects.requireNonNullElse(token.group("word"), Objects.requireNonNullElse(token.group("quoted"), ""))
                .toLowerCase(Locale.ROOT);
    }
}
