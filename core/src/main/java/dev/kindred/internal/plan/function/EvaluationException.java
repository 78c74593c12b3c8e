package dev.kindred.internal.plan.function;

import jakarta.persistence.PersistenceException;
import org.jspecify.annotations.Nullable;

/** A value that an expression cannot be computed for, which SQL calls a data exception. */
public final class EvaluationException extends PersistenceException {
    private static final long serialVersionUID = 1;

    public EvaluationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
