package dev.kindred.datastore.internal.cache;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where tokens and answers are kept. It may lose any of them at any time. */
interface Shelf {
    /** An answer, and the tokens of its question as they were before it was read. */
    record Stamped(List<Long> tokens, Answer answer) {}

    /** Those of the tokens and answers that were there, by name. */
    record Found(Map<String, Long> tokens, Map<String, Stamped> answers) {
        @Nullable
        Answer current(String name, List<String> tokenNames) {
            Stamped stamped = answers.get(name);
            return stamped != null && stamped.tokens.equals(valuesOf(tokenNames)) ? stamped.answer : null;
        }

        /** Null if one is missing. */
        @Nullable
        List<Long> valuesOf(List<String> tokenNames) {
            List<Long> values = new ArrayList<>(tokenNames.size());
            for (String name : tokenNames) {
                Long value = tokens.get(name);
                if (value == null) {
                    return null;
                }
                values.add(value);
            }
            return values;
        }
    }

    /** The shelf cannot be reached, or must not be trusted any more. */
    final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unavailable(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    Found find(Collection<String> tokens, Collection<String> answers);

    /** Gives a random value to each token that has none, and returns the values of as many as it can. */
    Map<String, Long> addTokens(Collection<String> names);

    /** Makes sure that no token has its present value ever again. */
    void endTokens(Collection<String> names);

    void put(String name, Stamped answer);
}
