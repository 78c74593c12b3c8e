package dev.kindred.internal.hibernate.mapping;

import jakarta.persistence.PersistenceException;

/** A persistence unit cannot start. The message says why, and what to change. */
public final class BootException extends PersistenceException {
    private static final long serialVersionUID = 1;

    public BootException(String message) {
        super(message);
    }

    public BootException(String message, Throwable cause) {
        super(message, cause);
    }
}
