package dev.kindred.datastore;

/** A write breaks a rule about the stored data. Nothing was committed. */
public final class ConstraintException extends DatastoreException {
    private static final long serialVersionUID = 1;

    /** The rules that a write can break. */
    public enum Rule {
        /** An insert found its key taken, or its id in use under another parent. */
        ALREADY_EXISTS,
        /** An update found no entity. */
        NOT_FOUND,
        /** A conditional write found another version. */
        STALE_VERSION,
        /** Two entities would share the values of a unique index. */
        UNIQUE,
        /** An entity would refer to, or be owned by, one that does not exist. */
        REFERENCE
    }

    private final Rule rule;
    private final Key key;

    public ConstraintException(Rule rule, Key key, String message) {
        super(message);
        this.rule = rule;
        this.key = key;
    }

    public Rule rule() {
        return rule;
    }

    /** The entity whose write was refused. */
    public Key key() {
        return key;
    }
}
