package dev.kindred.cli.internal.gql;

import dev.kindred.cli.internal.gql.Tokens.Token;
import dev.kindred.cli.internal.gql.Tokens.TokenType;
import dev.kindred.datastore.ScalarType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the values in a query. */
final class Literals {
    private static final Set<ScalarType> NUMBERS =
            EnumSet.of(ScalarType.INTEGER, ScalarType.DOUBLE, ScalarType.DECIMAL);

    private final Tokens tokens;
    private final Bindings bindings;

    Literals(Tokens tokens, Bindings bindings) {
        this.tokens = tokens;
        this.bindings = bindings;
    }

    /**
     * The next value. Values of different classes never compare as one would expect, so a bare number or string takes the
     * type that its property holds, if it holds only one.
     */
    @Nullable
    Object next(QueriedProperty property) {
        if (tokens.accept("NULL")) {
            return null;
        }
        Token token = take("a value");
        if (token.type() == TokenType.PARAMETER) {
            return bound(bindings.of(token), token, property);
        }
        return valueOf(token, token.type() == TokenType.WORD && tokens.accept("(") ? arguments() : List.of(), property);
    }

    /** The values after IN: some in brackets, or a single one, which may be bound to a list. */
    List<@Nullable Object> list(QueriedProperty property) {
        List<@Nullable Object> values = new ArrayList<>();
        if (tokens.accept("(")) {
            values.addAll(tokens.list(() -> next(property)));
            tokens.expect(")");
        } else if (tokens.peek().type() == TokenType.PARAMETER && bindings.of(tokens.peek()) instanceof List<?> list) {
            Token parameter = tokens.take();
            list.forEach(element -> values.add(bound(element, parameter, property)));
        } else {
            values.add(next(property));
        }
        return values;
    }

    /** What LIMIT and OFFSET take. */
    long count() {
        Token token = tokens.peek();
        String text = token.type() == TokenType.PARAMETER
                ? String.valueOf(bindings.of(token))
                : token.type() == TokenType.NUMBER ? token.text() : "";
        if (!text.matches("[0-9]{1,18}")) {
            throw tokens.expected("a number of results");
        }
        tokens.take();
        return Long.parseLong(text);
    }

    private Token take(String what) {
        if (tokens.peek().type() == TokenType.SYMBOL || tokens.peek().type() == TokenType.END) {
            throw tokens.expected(what);
        }
        return tokens.take();
    }

    private static @Nullable Object bound(@Nullable Object value, Token parameter, QueriedProperty property) {
        if (value instanceof List) {
            throw Tokens.error(
                    parameter.offset(), parameter.text() + " is a list, which goes after IN without brackets");
        }
        Token literal = Bindings.asLiteral(value, parameter.offset());
        return literal == null ? property.fitted(value) : valueOf(literal, List.of(), property);
    }

    private static @Nullable Object valueOf(Token token, List<Token> arguments, QueriedProperty property) {
        try {
            return property.fitted(
                    switch (token.type()) {
                        case NUMBER -> number(token.text(), property.held());
                        case WORD ->
                            arguments.isEmpty()
                                    ? word(token.text())
                                    : call(token.text().toLowerCase(Locale.ROOT), arguments, property);
                        default -> string(token.text(), property.held());
                    });
        } catch (IllegalArgumentException | DateTimeException e) {
            throw Tokens.error(token.offset(), e.getMessage());
        }
    }

    private List<Token> arguments() {
        List<Token> arguments = tokens.list(() -> {
            Token token = take("a number or a string");
            Token literal = token.type() == TokenType.PARAMETER
                    ? Bindings.asLiteral(bindings.of(token), token.offset())
                    : token;
            if (literal == null) {
                throw Tokens.error(token.offset(), token.text() + " must be a number or a string here");
            }
            return literal;
        });
        tokens.expect(")");
        return arguments;
    }

    private static Boolean word(String word) {
        if (!word.equalsIgnoreCase("true") && !word.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException(word + " is not a value. Put text in single quotes");
        }
        return Boolean.valueOf(word);
    }

    private static Object number(String text, @Nullable ScalarType held) {
        if (held == ScalarType.STRING) {
            return text;
        }
        if (held != null && !NUMBERS.contains(held)) {
            throw new IllegalArgumentException(
                    "the property holds values such as " + held.example() + ", which do not compare with " + text);
        }
        BigDecimal number = new BigDecimal(text);
        if (held == ScalarType.DECIMAL) {
            return number;
        }
        if (held == ScalarType.INTEGER) {
            if (number.stripTrailingZeros().scale() > 0) {
                throw new IllegalArgumentException(
                        "the property holds integers, which do not compare with " + text + ". Round it");
            }
            return ScalarType.INTEGER.parse(number.toBigInteger().toString());
        }
        boolean whole = held != ScalarType.DOUBLE && text.matches("[-+]?[0-9]+");
        return whole ? ScalarType.INTEGER.parse(text) : ScalarType.DOUBLE.parse(text.replaceFirst("\\.$", ""));
    }

    private static Object string(String text, @Nullable ScalarType held) {
        if (held == null) {
            return text;
        }
        return switch (held) {
            case INSTANT, DATE_TIME, OFFSET_DATE_TIME, ZONED_DATE_TIME -> Functions.instant(text);
            default -> held.parse(text);
        };
    }

    private static Object call(String function, List<Token> arguments, QueriedProperty property) {
        return function.equals("user") && arguments.size() == 1
                ? property.user(arguments.get(0).text())
                : Functions.call(function, arguments);
    }
}
