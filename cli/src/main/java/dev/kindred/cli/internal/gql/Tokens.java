package dev.kindred.cli.internal.gql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words of a query, and a position among them. */
final class Tokens {
    enum TokenType {
        WORD,
        /** In single quotes. */
        STRING,
        /** In double quotes or backticks. */
        QUOTED,
        NUMBER,
        /** A colon and a name or a number. */
        PARAMETER,
        SYMBOL,
        END
    }

    record Token(TokenType type, String text, int offset) {}

    private static final Pattern TOKEN = Pattern.compile("""
            (?<STRING>'(?:[^']++|'')*+')
            |(?<QUOTED>"(?:[^"]++|"")*+"|`(?:[^`]++|``)*+`)
            |(?<NUMBER>[-+]?(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][-+]?[0-9]{1,4})?(?![\\p{L}_0-9]))
            |(?<WORD>[\\p{L}_$][\\p{L}\\p{M}\\p{N}_$.]*+)
            |(?<PARAMETER>:[\\p{L}\\p{N}_]++)
            |(?<SYMBOL><=|>=|!=|<>|[=<>(),*;])
            """, Pattern.COMMENTS);

    private static final int LONGEST_QUERY = 1_000_000;
    private static final int LONGEST_NUMBER = 1_000;

    private final List<Token> tokens = new ArrayList<>();
    private int next;

    Tokens(String text) {
        if (text.length() > LONGEST_QUERY) {
            throw error(
                    LONGEST_QUERY, "a query has at most " + LONGEST_QUERY + " characters. Bind long values and lists");
        }
        Matcher matcher = TOKEN.matcher(text);
        for (int at = 0; at < text.length(); ) {
            if (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at))) {
                at++;
            } else if (matcher.region(at, text.length()).lookingAt()) {
                tokens.add(token(matcher));
                at = matcher.end();
            } else {
                String found = Character.toString(text.codePointAt(at));
                throw error(
                        at,
                        "'\"`".contains(found)
                                ? "this quote is never closed"
                                : "'" + found
                                        + "' has no meaning here. Put text in single quotes, and an unusual name in double quotes");
            }
        }
        tokens.add(new Token(TokenType.END, "", text.length()));
    }

    private static Token token(Matcher matcher) {
        TokenType type = Stream.of(TokenType.values())
                .filter(each -> each != TokenType.END && matcher.group(each.name()) != null)
                .findFirst()
                .orElseThrow();
        String text = matcher.group();
        if (type == TokenType.NUMBER && text.length() > LONGEST_NUMBER) {
            throw error(
                    matcher.start(),
                    "a number has at most " + LONGEST_NUMBER + " characters. Write a longer one as DECIMAL('...')");
        }
        if (type == TokenType.STRING || type == TokenType.QUOTED) {
            String quote = text.substring(0, 1);
            text = text.substring(1, text.length() - 1).replace(quote + quote, quote);
        }
        return new Token(type, text, matcher.start());
    }

    Token peek() {
        return tokens.get(next);
    }

    Token take() {
        return tokens.get(peek().type() == TokenType.END ? next : next++);
    }

    /** Takes these keywords or symbols if they all come next. */
    boolean accept(String... expected) {
        for (int i = 0; i < expected.length; i++) {
            Token token = tokens.get(next + i);
            if ((token.type() != TokenType.WORD && token.type() != TokenType.SYMBOL)
                    || !token.text().equalsIgnoreCase(expected[i])) {
                return false;
            }
        }
        next += expected.length;
        return true;
    }

    void expect(String expected) {
        if (!accept(expected)) {
            throw expected(expected);
        }
    }

    /** One or more items, with commas between them. */
    <T extends @Nullable Object> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    IllegalArgumentException expected(String what) {
        return error(
                peek().offset(),
                "expected " + what + ", but "
                        + (peek().type() == TokenType.END ? "the query ends" : "found '" + peek().text() + "'"));
    }

    static IllegalArgumentException error(int offset, @Nullable String problem) {
        return new IllegalArgumentException("GQL, at character " + (offset + 1) + ": " + problem
                + (String.valueOf(problem).endsWith(".") ? "" : "."));
    }
}
