package dev.kindred.internal.rules;

import dev.kindred.internal.rules.ColumnDefinition.DefaultForm;
import dev.kindred.internal.rules.ColumnDefinition.Expression;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a column's DDL as MySQL, PostgreSQL and H2 write it. Whatever it does not know, it refuses. */
final class ColumnDefinitionParser {
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)/\\*.*?\\*/|--[^\\n]*+|(?:'[^']*+')++|(?:\"[^\"]*+\")++|`[^`]*+`|::"
                    + "|0x\\p{XDigit}++|[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?|[\\p{L}_][\\p{L}\\d_$.]*+|\\S");

    /** The words that go on with a type's name. */
    private static final Set<String> TYPE_WORDS = Set.of("""
            unsigned signed zerofill varying precision with without local time zone large object binary char character
            varchar array year month day hour minute second to [ ]
            """.strip().split("\\s+"));

    private static final Set<String> LITERAL_PREFIXES = Set.of("n", "date", "time", "timestamp", "json", "uuid");
    private static final Set<String> IGNORING_CASE = Set.of("citext", "varchar_ignorecase");
    private static final String COMPUTE = "Compute the value in a @PrePersist and @PreUpdate callback.";

    private static final Map<String, String> WAYS_OUT = Map.of(
            "references",
            "Map the column as a @ManyToOne, and remove the clause.",
            "generated",
            COMPUTE,
            "as",
            COMPUTE);

    private final String sql;
    private final List<MatchResult> matches;
    private final List<String> tokens;
    private int next;

    ColumnDefinitionParser(String sql) {
        this.sql = sql;
        this.matches = TOKEN.matcher(sql)
                .results()
                .filter(token ->
                        !token.group().startsWith("/*") && !token.group().startsWith("--"))
                .toList();
        this.tokens = matches.stream().map(MatchResult::group).toList();
    }

    ColumnDefinition read(boolean startsWithType) {
        List<String> type = new ArrayList<>();
        List<String> arguments = new ArrayList<>();
        if (startsWithType
                && !Set.of("not", "null", "default", "unique", "check").contains(peek(0))) {
            readType(type, arguments);
        }
        boolean key = !type.isEmpty() && type.get(0).matches("(small|big)?serial\\d?|identity");
        boolean notNull = false;
        boolean unique = false;
        Expression byDefault = null;
        Expression onUpdate = null;
        List<String> checks = new ArrayList<>();
        String collation =
                type.contains("binary") ? "binary" : type.stream().anyMatch(IGNORING_CASE::contains) ? "ci" : null;
        while (next < tokens.size()) {
            if (accept("not", "null")) {
                notNull = true;
            } else if (accept("unique", "key") || accept("unique")) {
                unique = true;
            } else if (accept("default")) {
                byDefault = expression();
            } else if (accept("on", "update")) {
                onUpdate = expression();
            } else if (peek(1).equals("(") && accept("check")) {
                int start = matches.get(next).start();
                group();
                checks.add(sql.substring(start, matches.get(next - 1).end()));
            } else if (accept("collate")) {
                collation = unquoted(take().replace("`", ""));
            } else if (accept("binary")) {
                collation = "binary";
            } else if (accept("primary", "key") || accept("auto_increment") || acceptIdentity()) {
                key = true;
            } else if (!skipHarmless()) {
                throw refusal(peek(0));
            }
        }
        return new ColumnDefinition(type, arguments, notNull, unique, key, byDefault, onUpdate, collation, checks);
    }

    private void readType(List<String> words, List<String> arguments) {
        if (WAYS_OUT.containsKey(peek(0))) {
            throw refusal(peek(0));
        }
        do {
            words.add(peek(0));
            next++;
            arguments.addAll(group());
        } while ((TYPE_WORDS.contains(peek(0)) && !peek(1).equals("set"))
                || (peek(1).equals("]") && words.contains("[")));
    }

    private boolean acceptIdentity() {
        boolean found = accept("identity")
                || accept("generated", "always", "as", "identity")
                || accept("generated", "by", "default", "as", "identity");
        if (found) {
            group();
        }
        return found;
    }

    /** Passes over a clause that changes no result. */
    private boolean skipHarmless() {
        if (accept("comment") || accept("constraint") || accept("character", "set") || accept("charset")) {
            next++;
            return true;
        }
        return accept("null") || accept("visible") || accept("invisible");
    }

    /** Null for SQL's null. */
    private @Nullable Expression expression() {
        int depth = 0;
        while (accept("(")) {
            depth++;
        }
        Expression value = operand();
        while (true) {
            if (accept("::")) {
                readType(new ArrayList<>(), new ArrayList<>());
            } else if (depth == 0) {
                return value;
            } else if (accept(")")) {
                depth--;
            } else {
                throw new IllegalArgumentException(
                        "has an SQL expression for its default, which Kindred cannot apply. " + COMPUTE);
            }
        }
    }

    private @Nullable Expression operand() {
        if (accept("array", "[", "]") || accept("json_array", "(", ")")) {
            return new Expression(DefaultForm.LITERAL, "[]");
        }
        if (accept("json_object", "(", ")")) {
            return new Expression(DefaultForm.LITERAL, "{}");
        }
        String word = peek(0);
        String written = take();
        if (isQuoted(peek(0))) {
            String text = unquoted(take());
            if (word.equals("b") && text.matches("[01]+")) {
                return new Expression(DefaultForm.LITERAL, new BigInteger(text, 2).toString());
            }
            if (word.equals("x") || word.startsWith("_") || LITERAL_PREFIXES.contains(word)) {
                return new Expression(word.equals("x") ? DefaultForm.HEX : DefaultForm.LITERAL, text);
            }
            throw refusal(word);
        }
        if (word.startsWith("0x")) {
            return new Expression(DefaultForm.HEX, word.substring(2));
        }
        if (isQuoted(word) || word.matches("true|false|[-+]?\\.?\\d.*")) {
            return new Expression(DefaultForm.LITERAL, isQuoted(word) ? unquoted(written) : word);
        }
        group();
        return word.equals("null") ? null : new Expression(DefaultForm.CALL, word);
    }

    /** The items of a list in parentheses, if one comes next. */
    private List<String> group() {
        List<String> items = new ArrayList<>();
        for (int depth = accept("(") ? 1 : 0; depth > 0; ) {
            String token = take();
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (!token.matches("[(),]")) {
                items.add(unquoted(token));
            }
        }
        return items;
    }

    private String peek(int ahead) {
        return next + ahead < tokens.size() ? tokens.get(next + ahead).toLowerCase(Locale.ROOT) : "";
    }

    private String take() {
        if (next >= tokens.size()) {
            throw new IllegalArgumentException("has a column definition that ends too early. Complete it.");
        }
        return tokens.get(next++);
    }

    private boolean accept(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!peek(i).equals(words[i])) {
                return false;
            }
        }
        next += words.length;
        return true;
    }

    private static boolean isQuoted(String token) {
        return token.length() > 1 && (token.startsWith("'") || token.startsWith("\""));
    }

    private static String unquoted(String token) {
        String quote = isQuoted(token) ? token.substring(0, 1) : "";
        return quote.isEmpty() ? token : token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }

    private static IllegalArgumentException refusal(String word) {
        return new IllegalArgumentException("has '%s' in its column's SQL, which Kindred cannot apply. %s"
                .formatted(word, WAYS_OUT.getOrDefault(word, "Remove it.")));
    }
}
