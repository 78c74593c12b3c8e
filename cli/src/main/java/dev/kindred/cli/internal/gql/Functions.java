package dev.kindred.cli.internal.gql;

import static java.util.Objects.requireNonNull;

import dev.kindred.cli.internal.gql.Tokens.Token;
import dev.kindred.cli.internal.gql.Tokens.TokenType;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KeyText;
import dev.kindred.datastore.ScalarType;
import dev.kindred.datastore.User;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;

/** The values that are written as a name with arguments, such as {@code DATE(2026, 1, 31)}. */
final class Functions {
    private Functions() {}

    static Object call(String function, List<Token> arguments) {
        String first = arguments.get(0).text();
        int count = arguments.size();
        IntUnaryOperator part = i -> i < count ? whole(arguments.get(i)) : 0;
        if (function.equals("key")) {
            return count == 1 ? KeyText.parse(first) : path(arguments);
        } else if (function.equals("time") && count <= 4 && first.matches("[0-9]+")) {
            return time(part, 0);
        } else if (function.equals("datetime") && count >= 3 && count <= 7) {
            return date(part).atTime(time(part, 3)).toInstant(ZoneOffset.UTC);
        } else if (function.equals("date") && count == 3) {
            return date(part);
        } else if (function.equals("geopt") && count == 2) {
            return ScalarType.POINT.parse(first + "," + arguments.get(1).text());
        } else if (function.equals("user") && count == 2) {
            return new User(first, arguments.get(1).text(), null, null);
        } else if (count == 1) {
            return function.equals("datetime")
                    ? instant(first)
                    : ScalarType.labelled(function).parse(first);
        }
        throw new IllegalArgumentException(
                "there is no function " + function.toUpperCase(Locale.ROOT) + " with " + count + " arguments");
    }

    private static int whole(Token argument) {
        if (!argument.text().matches("-?[0-9]{1,6}")) {
            throw new IllegalArgumentException(
                    "'" + argument.text() + "' is no part of a date or a time. Write a whole number");
        }
        return Integer.parseInt(argument.text());
    }

    private static LocalDate date(IntUnaryOperator part) {
        return LocalDate.of(part.applyAsInt(0), part.applyAsInt(1), part.applyAsInt(2));
    }

    /** The fourth part counts microseconds. */
    private static LocalTime time(IntUnaryOperator part, int from) {
        return LocalTime.of(
                part.applyAsInt(from),
                part.applyAsInt(from + 1),
                part.applyAsInt(from + 2),
                1_000 * part.applyAsInt(from + 3));
    }

    /** A time without an offset is in UTC. */
    static Instant instant(String given) {
        String text = given.replace(' ', 'T') + (given.matches("[0-9-]+") ? "T00:00" : "");
        try {
            return OffsetDateTime.parse(text.matches("[^T]*+T.*[-+Z].*") ? text : text + "Z")
                    .toInstant();
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("'" + given + "' is no time. Write it like '2026-01-31 09:30:00'", e);
        }
    }

    private static Key path(List<Token> parts) {
        if (parts.size() % 2 != 0) {
            throw new IllegalArgumentException("KEY needs an id or a name after each kind, as in KEY('Post', 7)");
        }
        Key key = null;
        for (int i = 0; i < parts.size(); i += 2) {
            String kind = parts.get(i).text();
            Token id = parts.get(i + 1);
            key = (id.type() == TokenType.NUMBER
                            ? Key.of(kind, (Long) ScalarType.INTEGER.parse(id.text()))
                            : Key.of(kind, id.text()))
                    .withParent(key);
        }
        return requireNonNull(key);
    }
}
