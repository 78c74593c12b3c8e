package dev.kindred.datastore;

/** A commit was applied whole or not at all, and there is no telling which. It is never retried. */
public final class UnknownOutcomeException extends DatastoreException {
    private static final long serialVersionUID = 1;

    public UnknownOutcomeException(String message, Throwable cause) {
        super(message, cause);
    }
}
