package dev.kindred.internal.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the SQL of a {@code columnDefinition}, its {@code options} and a {@code @ColumnDefault} says.
 *
 * @param type the words of the type in lower case, such as {@code int unsigned}; empty if none is given
 * @param arguments what stands in parentheses after the type
 * @param checks the condition of each CHECK
 * @param key whether it is declared as a primary key, or counts up by itself
 * @param collation the name of the one that it states, or that its type implies
 */
public record ColumnDefinition(
        List<String> type,
        List<String> arguments,
        boolean notNull,
        boolean unique,
        boolean key,
        @Nullable Expression byDefault,
        @Nullable Expression onUpdate,
        @Nullable String collation,
        List<String> checks) {
    /** In words that can follow the attribute's name. */
    public static String unknownCollation(String name) {
        return "has the collation '" + name
                + "', whose rules Kindred does not have. Use @IgnoreCase, with or without accents, or a binary collation.";
    }

    /** The value after {@code DEFAULT} or {@code ON UPDATE}. */
    public record Expression(DefaultForm form, String text) {}

    /** How an expression is written. */
    public enum DefaultForm {
        /** A string without its quotes, a number, {@code true} or {@code false}. */
        LITERAL,
        /** Bytes in hexadecimal. */
        HEX,
        /** A function, by its name in lower case. */
        CALL
    }

    /**
     * @param definition a type and any clauses; may be empty
     * @param clauses more clauses
     * @throws IllegalArgumentException for a clause that cannot be applied, in words that can follow the attribute's name
     */
    public static ColumnDefinition parse(String definition, String clauses) {
        return new ColumnDefinitionParser(definition + "\n" + clauses).read(!definition.isBlank());
    }

    /** Whether it says more than a type. */
    public boolean hasRules() {
        return notNull || unique || key || byDefault != null || onUpdate != null;
    }

    /** The number at a position among the type's arguments, or -1. */
    public int number(int position) {
        return position < arguments.size() && arguments.get(position).matches("\\d{1,9}")
                ? Integer.parseInt(arguments.get(position))
                : -1;
    }
}
