package dev.kindred.datastore.internal.sql;

import static dev.kindred.datastore.internal.sql.SqlText.TEXT;
import static dev.kindred.datastore.internal.sql.SqlText.followsWord;
import static dev.kindred.datastore.internal.sql.SqlText.partner;
import static dev.kindred.datastore.internal.sql.SqlText.pattern;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where the operands and the sides of comparisons start and end, in the code of a {@link SqlText}. */
final class Operands {
    private static final Pattern WORD =
            pattern("\\s*+(?:[-+]\\s*+)?(?:\\d++(?:\\.\\d*+)?e[-+]\\d++|(?:date|timestamp)\\s*+" + TEXT
                    + "|[\\p{L}\\d_$.?'\"`]*+)");
    private static final Pattern SUFFIX = pattern(
            "\\s*+(?:(?:over|filter|within group)\\s*+(?=\\()|over\\s++\\w++|::\\s*+\\w++(?:\\s++precision)?|(?=[(\\[]))");
    private static final Pattern CASE_OR_END = pattern("\\b(?:(case)|end)\\b");

    private static final Pattern BETWEEN_OPERANDS = pattern("\\s*+(?:\\|\\||->>?|[-+*/%])\\s*+");

    /** The words that stand beside an expression, and so are no operand. */
    private static final Pattern KEYWORD = pattern(
            "\\s*+(?:select|distinct|from|join|on|where|and|or|not|by|having|set|as|when|then|else|is|in|like|between)\\b");

    /** As it stands at each call, since respelling changes it. */
    private final StringBuilder code;

    Operands(StringBuilder code) {
        this.code = code;
    }

    boolean followsKeyword(int at) {
        int start = startOfOperand(at);
        return start >= 0 && KEYWORD.matcher(code).region(start, at).lookingAt();
    }

    int startOfSide(int to) {
        int start = startOfOperand(to);
        if (start < 0) {
            return -1;
        }
        Matcher keyword = KEYWORD.matcher(code).region(start, to);
        if (keyword.lookingAt()) {
            return signAt(keyword.end(), 1) == '(' ? keyword.end() : -1;
        }
        int sign = start;
        while (sign > 0
                && (Character.isWhitespace(code.charAt(sign - 1)) || "|+-*/%>".indexOf(code.charAt(sign - 1)) >= 0)) {
            sign--;
        }
        int further = BETWEEN_OPERANDS.matcher(code).region(sign, start).matches() ? startOfSide(sign) : -1;
        return further < 0 ? start : further;
    }

    int endOfSide(int from) {
        int end = KEYWORD.matcher(code).region(from, code.length()).lookingAt() ? -1 : endOfOperand(from);
        Matcher sign = BETWEEN_OPERANDS.matcher(code);
        return end > 0 && sign.region(end, code.length()).lookingAt() ? endOfSide(sign.end()) : end;
    }

    /** The first character that is no white space. */
    char signAt(int from, int step) {
        int at = from;
        while (at >= 0 && at < code.length() && Character.isWhitespace(code.charAt(at))) {
            at += step;
        }
        return at >= 0 && at < code.length() ? code.charAt(at) : ' ';
    }

    /** Where a name, a literal, a call, a bracket or a CASE ends; -1 if none starts here. */
    int endOfOperand(int from) {
        Matcher word = WORD.matcher(code).region(from, code.length());
        int end = word.lookingAt() ? word.end() : from;
        if (word.group().strip().equalsIgnoreCase("case")) {
            Matcher inner = CASE_OR_END.matcher(code).region(end, code.length());
            for (int depth = 1; depth > 0 && inner.find(); end = inner.end()) {
                depth += inner.group(1) != null ? 1 : -1;
            }
            return end;
        }
        for (Matcher suffix = SUFFIX.matcher(code);
                end > 0 && suffix.region(end, code.length()).lookingAt(); ) {
            end = suffix.end() < code.length() && "([".indexOf(code.charAt(suffix.end())) >= 0
                    ? partner(code, suffix.end()) + 1
                    : suffix.end();
        }
        return end <= from || code.substring(from, end).isBlank() ? -1 : end;
    }

    /** Where the name, literal, call or bracket starts that ends here; -1 if none does. */
    int startOfOperand(int to) {
        int start = to;
        while (start > 0 && Character.isWhitespace(code.charAt(start - 1))) {
            start--;
        }
        int end = start;
        if (start > 0 && ")]".indexOf(code.charAt(start - 1)) >= 0) {
            start = partner(code, start - 1);
        }
        while (start > 0 && (followsWord(code, start) || ".?'\"`".indexOf(code.charAt(start - 1)) >= 0)) {
            start--;
        }
        if (start < 0 || start == end) {
            return -1;
        }
        if (code.substring(start, end).equalsIgnoreCase("end")) {
            return CASE_OR_END
                    .matcher(code)
                    .region(0, start)
                    .results()
                    .filter(word -> word.group(1) != null && endOfOperand(word.start()) == end)
                    .mapToInt(MatchResult::start)
                    .findFirst()
                    .orElse(-1);
        }
        return start > 1 && code.charAt(start - 1) == ':' && code.charAt(start - 2) == ':'
                ? startOfOperand(start - 2)
                : start;
    }
}
