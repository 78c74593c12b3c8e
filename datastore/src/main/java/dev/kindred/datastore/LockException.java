package dev.kindred.datastore;

/** A lock was not granted, or was lost. */
public final class LockException extends DatastoreException {
    private static final long serialVersionUID = 1;

    /** What went wrong. */
    public enum Reason {
        /** The wait was too long, or was interrupted. Unless it was committing, the transaction can go on. */
        TIMEOUT,
        /** Transactions waited for each other, and this one was rolled back. */
        DEADLOCK,
        /** This process was silent for so long that others took its locks. Nothing was committed. */
        LOST
    }

    private final Key key;
    private final Reason reason;

    public LockException(Reason reason, Key key, String message) {
        super(message);
        this.key = key;
        this.reason = reason;
    }

    /** The entity, or an incomplete key for all entities of a kind. */
    public Key key() {
        return key;
    }

    public Reason reason() {
        return reason;
    }
}
