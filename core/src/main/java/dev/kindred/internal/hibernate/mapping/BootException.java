package dev.kindred.internal.hibernate.mapping;

import jakarta.persistence.PersistenceException;
import org.jspecify.annotations.Nullable;

/** A persistence unit cannot start. The message says why, and what to change. */
public final class BootException extends PersistenceException {
    private static final long serialVersionUID = 1;

    public BootException(String message) {
        super(message);
    }

    public BootException(String message, Throwable cause) {
        super(message, cause);
    }

    /** The refusal that a failure comes from, if there is one. Hibernate wraps them. */
    public static @Nullable BootException behind(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof BootException own) {
                return own;
            }
        }
        return null;
    }
}
