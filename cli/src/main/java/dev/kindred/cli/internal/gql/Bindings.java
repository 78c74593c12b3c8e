package dev.kindred.cli.internal.gql;

import dev.kindred.cli.internal.gql.Tokens.Token;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The values of {@code :1} and {@code :name}. They never pass through the query's text, so none can change its meaning. */
final class Bindings {
    private final Map<String, ? extends @Nullable Object> values;
    private final Set<String> unused;

    Bindings(Map<String, ? extends @Nullable Object> values) {
        this.values = values;
        this.unused = new TreeSet<>(values.keySet());
    }

    @Nullable
    Object of(Token parameter) {
        String name = parameter.text().substring(1);
        if (!values.containsKey(name)) {
            throw Tokens.error(
                    parameter.offset(), parameter.text() + " has no value. Bind one, or write it in the query");
        }
        unused.remove(name);
        return values.get(name);
    }

    /** A string or a number as the literal that means the same, and else null. */
    static @Nullable Token asLiteral(@Nullable Object value, int offset) {
        if (value instanceof String text) {
            return new Token(Tokens.TokenType.STRING, text, offset);
        }
        return value instanceof Long || (value instanceof Double number && Double.isFinite(number))
                ? new Token(Tokens.TokenType.NUMBER, value.toString(), offset)
                : null;
    }

    /** A value that is left over is likely to belong to a condition that was forgotten. */
    void requireUsed() {
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(
                    "GQL: the query has no :" + unused.iterator().next() + ", for which a value is bound.");
        }
    }
}
