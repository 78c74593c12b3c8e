package dev.kindred.datastore;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on an entity's properties, which compares values as {@link Values} says. On a list, each equality may be
 * met by a different element, and all inequalities on the property must be met by one.
 */
public sealed interface Filter {
    /** The ways to compare a property with a value. */
    enum Operator {
        EQUAL("="),
        NOT_EQUAL("!="),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }
    }

    /** Compares a property, or {@link Query#KEY}, with a value. */
    record Compare(
            String property, Operator operator, @Nullable Object value) implements Filter {
        public Compare {
            value = operand(property, value);
        }

        @Override
        public String toString() {
            return property + " " + operator.symbol + " " + value;
        }
    }

    /** A property equals one of the values. */
    record In(String property, List<@Nullable Object> values) implements Filter {
        public In {
            if (values.isEmpty()) {
                throw new IllegalArgumentException("The IN filter on '" + property + "' needs at least one value.");
            }
            values = values.stream().map(value -> operand(property, value)).toList();
        }

        @Override
        public String toString() {
            return property + " IN " + values;
        }
    }

    /** Every filter holds; true if there are none. */
    record And(List<Filter> filters) implements Filter {
        public And {
            filters = List.copyOf(filters);
        }

        @Override
        public String toString() {
            return filters.stream().map(Filter::toString).collect(joining(" AND ", "(", ")"));
        }
    }

    /** At least one filter holds. */
    record Or(List<Filter> filters) implements Filter {
        public Or {
            filters = List.copyOf(filters);
        }

        @Override
        public String toString() {
            return filters.stream().map(Filter::toString).collect(joining(" OR ", "(", ")"));
        }
    }

    /** The kind's {@linkplain SearchFields searchable properties} have all that the text asks for. */
    record Search(String text) implements Filter {
        public Search {
            if (text.length() > Limits.SEARCH_LENGTH) {
                throw new IllegalArgumentException("A search has at most " + Limits.SEARCH_LENGTH + " characters, not "
                        + text.length() + ". Shorten it.");
            }
        }

        @Override
        public String toString() {
            return "search '" + text + "'";
        }
    }

    private static @Nullable Object operand(String property, @Nullable Object value) {
        Object single = Values.single(value);
        Object plain = single instanceof Tagged tagged ? tagged.value() : single;
        if (plain instanceof EmbeddedEntity) {
            throw new IllegalArgumentException("'" + property
                    + "' cannot be compared with an embedded entity. Filter on its properties by dotted name.");
        }
        if (property.equals(Query.KEY) && !(plain instanceof Key)) {
            throw new IllegalArgumentException("A filter on " + Query.KEY + " needs a Key, not " + value + ".");
        }
        return Collation.ofColumn(property).apply(plain);
    }

    static Filter eq(String property, @Nullable Object value) {
        return new Compare(property, Operator.EQUAL, value);
    }

    static Filter ne(String property, @Nullable Object value) {
        return new Compare(property, Operator.NOT_EQUAL, value);
    }

    static Filter lt(String property, @Nullable Object value) {
        return new Compare(property, Operator.LESS, value);
    }

    static Filter le(String property, @Nullable Object value) {
        return new Compare(property, Operator.LESS_OR_EQUAL, value);
    }

    static Filter gt(String property, @Nullable Object value) {
        return new Compare(property, Operator.GREATER, value);
    }

    static Filter ge(String property, @Nullable Object value) {
        return new Compare(property, Operator.GREATER_OR_EQUAL, value);
    }

    static Filter in(String property, Collection<?> values) {
        return new In(property, new ArrayList<>(values));
    }

    /**
     * Finds the entities with every word, {@code "phrase"} and {@code prefix*} of a text, which may be whatever a user has
     * typed. Without a sort they come by {@link Query#RANK}, best first.
     */
    static Filter search(String text) {
        return new Search(text);
    }

    static Filter and(Filter... filters) {
        return new And(List.of(filters));
    }

    static Filter or(Filter... filters) {
        return new Or(List.of(filters));
    }
}
