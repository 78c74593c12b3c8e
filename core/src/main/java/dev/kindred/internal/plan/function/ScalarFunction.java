package dev.kindred.internal.plan.function;

import java.time.DateTimeException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A function of stored values.
 *
 * @param strict whether it gives null as soon as an argument is null
 */
public record ScalarFunction(String name, boolean strict, Body body) {
    /** The computation. */
    public interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    public @Nullable Object apply(Object[] arguments) {
        try {
            return body.apply(new Arguments(arguments));
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            throw new EvaluationException(
                    "The query cannot compute '" + name + "' of " + Arrays.toString(arguments) + ": " + e.getMessage(),
                    e);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ScalarFunction function && name.equals(function.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
