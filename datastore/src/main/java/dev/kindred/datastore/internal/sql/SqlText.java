package dev.kindred.datastore.internal.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.message.DbException;
import org.jspecify.annotations.Nullable;

/**
 * A statement while it is being respelt. Each quoted text or name is put aside and leaves only its number between its
 * quotes, and comments are dropped, so that no pattern matches inside them. It knows brackets and {@link Operands},
 * but no grammar: what a pattern does not recognise goes to H2 as it is.
 */
final class SqlText {
    static final String PART = "(?:[\\p{L}_][\\p{L}\\d_$]*+|\"\\d++\"|`\\d++`)";
    static final String NAME = PART + "(?:\\." + PART + ")*+";
    static final String TEXT = "'\\d++'";

    private static final Pattern QUOTED = Pattern.compile("(['\"`])(\\d++)\\1");
    private static final int LOOK_AHEAD = 100;

    private final StringBuilder code = new StringBuilder();
    private final Operands operands = new Operands(code);
    /** Without their quotes and escapes. */
    private final List<String> quoted = new ArrayList<>();

    SqlText(String sql, SqlMode mode) {
        boolean mysql = mode == SqlMode.MYSQL;
        for (int i = 0; i < sql.length(); ) {
            char c = sql.charAt(i);
            if (c == '\'' || c == '"' || c == '`') {
                i = readQuoted(
                        sql,
                        i,
                        mysql
                                && c != '`'
                                && !(sql.startsWith("'\\'", i) && sql.regionMatches(true, i - 7, "escape ", 0, 7)));
            } else if (mode == SqlMode.POSTGRESQL && sql.regionMatches(true, i, "e'", 0, 2) && !followsWord(sql, i)) {
                i = readQuoted(sql, i + 1, true);
            } else if (sql.startsWith("$$", i) && !followsWord(sql, i) && sql.indexOf("$$", i + 2) > 0) {
                int end = sql.indexOf("$$", i + 2);
                code.append(literal(sql.substring(i + 2, end)));
                i = end + 2;
            } else if (sql.startsWith("--", i) || sql.startsWith("//", i) || (mysql && c == '#')) {
                while (i < sql.length() && sql.charAt(i) != '\n' && sql.charAt(i) != '\r') {
                    i++;
                }
            } else if (sql.startsWith("/*", i) && sql.indexOf("*/", i + 2) > 0) {
                i = sql.indexOf("*/", i + 2) + 2;
                code.append(' ');
            } else {
                code.append(c);
                i++;
            }
        }
        int end = code.length();
        while (end > 0 && (Character.isWhitespace(code.charAt(end - 1)) || code.charAt(end - 1) == ';')) {
            end--;
        }
        code.setLength(end);
    }

    /** It ignores case, and a space in it stands for any white space. */
    static Pattern pattern(String regex) {
        return Pattern.compile(regex.replace(" ", "\\s++"), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }

    static boolean followsWord(CharSequence sql, int at) {
        return at > 0 && Character.isJavaIdentifierPart(sql.charAt(at - 1));
    }

    private int readQuoted(String sql, int start, boolean backslashes) {
        char quote = sql.charAt(start);
        StringBuilder text = new StringBuilder();
        for (int i = start + 1; i < sql.length(); i++) {
            char c = sql.charAt(i);
            if (backslashes && c == '\\' && i + 1 < sql.length()) {
                char escaped = sql.charAt(++i);
                int control = "0bnrtZ".indexOf(escaped);
                // LIKE has yet to see these two escaped.
                text.append(escaped == '%' || escaped == '_' ? "\\" : "")
                        .append(control < 0 ? escaped : "\0\b\n\r\t\032".charAt(control));
            } else if (c != quote) {
                text.append(c);
            } else if (i + 1 < sql.length() && sql.charAt(i + 1) == quote) {
                text.append(sql.charAt(++i));
            } else {
                code.append(putAside(quote, text.toString()));
                return i + 1;
            }
        }
        throw DbException.getSyntaxError(sql, start, "a closing " + quote);
    }

    private String putAside(char quote, String text) {
        quoted.add(text);
        return "" + quote + (quoted.size() - 1) + quote;
    }

    /** The code for a text. */
    String literal(String text) {
        return putAside('\'', text);
    }

    /** The code for a name that is taken as it is. */
    String name(String name) {
        return putAside('"', name);
    }

    /** What a piece of code says without its quotes. */
    String unquoted(String piece) {
        return QUOTED.matcher(piece.strip())
                .replaceAll(match -> Matcher.quoteReplacement(quoted.get(Integer.parseInt(match.group(2)))));
    }

    /** A piece of code as SQL. */
    String sql(CharSequence piece) {
        return QUOTED.matcher(piece).replaceAll(match -> {
            String quote = match.group(1);
            return Matcher.quoteReplacement(quote + unquoted(match.group()).replace(quote, quote + quote) + quote);
        });
    }

    String code() {
        return code.toString();
    }

    void set(String text) {
        code.replace(0, code.length(), text);
    }

    /** The replacement may name the pattern's groups. */
    void replace(Pattern phrase, String replacement) {
        Matcher matcher = phrase.matcher(code);
        if (matcher.find()) {
            set(matcher.replaceAll(replacement));
        }
    }

    void replace(Pattern phrase, Function<MatchResult, String> replacement) {
        set(phrase.matcher(code).replaceAll(match -> Matcher.quoteReplacement(replacement.apply(match))));
    }

    /** From the last to the first, so that an inner one is respelt before what holds it. */
    private List<MatchResult> backwards(Pattern phrase) {
        List<MatchResult> found =
                new ArrayList<>(phrase.matcher(code()).results().toList());
        Collections.reverse(found);
        return found;
    }

    /** Respells each call whose name and opening bracket match, given the code of its arguments. Null leaves it. */
    void replaceCalls(Pattern name, BiFunction<MatchResult, List<String>, @Nullable String> replacement) {
        for (MatchResult call : backwards(name)) {
            int close = partner(code, call.end() - 1);
            String respelt = close < 0 ? null : replacement.apply(call, items(code.substring(call.end(), close)));
            if (respelt != null) {
                code.replace(call.start(), close + 1, respelt);
            }
        }
    }

    /** Respells each match together with the operand that follows it. */
    void replacePrefixes(Pattern prefix, UnaryOperator<String> replacement) {
        for (MatchResult match : backwards(prefix)) {
            int end = operands.endOfOperand(match.end());
            if (end > 0) {
                code.replace(match.start(), end, replacement.apply(code.substring(match.end(), end)));
            }
        }
    }

    /** Respells each match together with all that follows it within its brackets. */
    void replaceToEndOfBracket(Pattern start, UnaryOperator<String> replacement) {
        for (MatchResult match : backwards(start)) {
            int end = match.start();
            for (int depth = 0; end < code.length() && (depth += nesting(code.charAt(end))) >= 0; ) {
                end++;
            }
            code.replace(match.start(), end, replacement.apply(code.substring(match.start(), end)));
        }
    }

    /** Respells each match alone, given the operand after it and the first of the code after that. Null leaves it. */
    void replaceBefore(Pattern operator, BiFunction<String, String, @Nullable String> replacement) {
        for (MatchResult match : backwards(operator)) {
            int end = operands.endOfOperand(match.end());
            String respelt = end < 0
                    ? null
                    : replacement.apply(
                            code.substring(match.end(), end),
                            code.substring(end, Math.min(code.length(), end + LOOK_AHEAD)));
            if (respelt != null) {
                code.replace(match.start(), match.end(), respelt);
            }
        }
    }

    /** Respells each bracket that opens with a match, and that is added to something or multiplied. */
    void replaceInArithmetic(Pattern opening, UnaryOperator<String> replacement) {
        for (MatchResult match : backwards(opening)) {
            int end = partner(code, match.start()) + 1;
            char before = operands.signAt(match.start() - 1, -1);
            if (end > 0
                    && ("+-*".indexOf(before) >= 0
                            || ((!Character.isLetter(before) || operands.followsKeyword(match.start()))
                                    && "+-*".indexOf(operands.signAt(end, 1)) >= 0))) {
                code.replace(match.start(), end, replacement.apply(code.substring(match.start(), end)));
            }
        }
    }

    /** Whether the name occurs anywhere, also as a part of another. */
    boolean mentions(String name) {
        return toString().toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT));
    }

    /** Respells each match together with the operand that stands before it. */
    void replaceSuffixes(Pattern suffix, UnaryOperator<String> replacement) {
        replaceOperators(suffix, null, (left, operator, right) -> replacement.apply(left));
    }

    interface Operation {
        String of(String left, String operator, String right);
    }

    /**
     * Respells each operator together with its operands, from the left.
     * @param tighter the signs that bind more tightly. Beside one of them the operator stays, for H2 to refuse
     */
    void replaceOperators(Pattern operator, @Nullable String tighter, Operation replacement) {
        Matcher match = operator.matcher(code);
        for (int from = 0; from < code.length() && match.find(from); ) {
            int start = operands.startOfOperand(match.start());
            int end = tighter == null ? match.end() : operands.endOfOperand(match.end());
            from = match.end();
            if (start >= 0
                    && end > 0
                    && (tighter == null
                            || (tighter.indexOf(operands.signAt(start - 1, -1)) < 0
                                    && tighter.indexOf(operands.signAt(end, 1)) < 0))) {
                respell(start, match, end, replacement);
                from = start;
            }
        }
    }

    /** Respells each comparison together with the whole of its sides, which may be sums or joined texts. */
    void replaceComparisons(Pattern operator, Operation replacement) {
        Matcher match = operator.matcher(code);
        for (int from = 0; from < code.length() && match.find(from); ) {
            int start = operands.startOfSide(match.start());
            int end = operands.endOfSide(match.end());
            from = match.end();
            if (start >= 0 && end > 0) {
                respell(start, match, end, replacement);
                from = start;
            }
        }
    }

    private void respell(int start, MatchResult operator, int end, Operation replacement) {
        String left = code.substring(start, operator.start()).strip();
        String right = code.substring(operator.end(), end).strip();
        code.replace(start, end, " " + replacement.of(left, operator.group(), right));
    }

    /** The position of the bracket that belongs to this one; -1 if there is none. */
    static int partner(CharSequence code, int bracket) {
        int step = "([".indexOf(code.charAt(bracket)) >= 0 ? 1 : -1;
        for (int i = bracket, depth = 0; i >= 0 && i < code.length(); i += step) {
            depth += nesting(code.charAt(i));
            if (depth == 0) {
                return i;
            }
        }
        return -1;
    }

    private static int nesting(char c) {
        return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
    }

    /** The code with all inside its brackets blotted out, at the same length. */
    private static String outline(String code) {
        char[] outline = code.toCharArray();
        for (int i = 0, depth = 0; i < outline.length; i++) {
            int before = depth;
            depth += nesting(outline[i]);
            if (before > 0 && depth > 0) {
                outline[i] = '~';
            }
        }
        return new String(outline);
    }

    /** The items of a list with commas. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int start = 0;
        for (String item : outline(list).split(",", -1)) {
            items.add(list.substring(start, start + item.length()).strip());
            start += item.length() + 1;
        }
        return items;
    }

    /** Matches the whole of some code, leaving aside what is in brackets. It gives each named group's code, or "". */
    static @Nullable UnaryOperator<String> clauses(Pattern shape, String code) {
        Matcher match = shape.matcher(outline(code));
        return match.matches()
                ? group -> match.start(group) < 0 ? "" : code.substring(match.start(group), match.end(group))
                : null;
    }

    /** Gives each parameter its number, so that it can be moved or repeated. */
    static String numbered(String code) {
        int[] count = {0};
        return Pattern.compile("\\?(?!\\d)").matcher(code).replaceAll(unused -> "?" + ++count[0]);
    }

    @Override
    public String toString() {
        return sql(code);
    }
}
