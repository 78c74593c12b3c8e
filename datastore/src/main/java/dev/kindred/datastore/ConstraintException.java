package dev.kindred.datastore;

import java.util.List;
import org.jspecify.annotations.Nullable;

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

    private final @Nullable String referrer;
    private final String[] properties;

    public ConstraintException(Rule rule, Key key, String message) {
        this(rule, key, null, message);
    }

    public ConstraintException(Rule rule, Key key, @Nullable String referrer, String message) {
        this(rule, key, referrer, List.of(), message);
    }

    public ConstraintException(Rule rule, Key key, @Nullable String referrer, List<String> properties, String message) {
        super(message);
        this.properties = properties.toArray(String[]::new);
        this.referrer = referrer;
        this.rule = rule;
        this.key = key;
    }

    public Rule rule() {
        return rule;
    }

    /** For a refused delete, the kind and property that refer to the entity, as in {@code Comment.post}; else null. */
    public @Nullable String referrer() {
        return referrer;
    }

    /** The entity whose write was refused. */
    public Key key() {
        return key;
    }

    /** The columns of the unique index, or the entity's property that refers to a missing one; else empty. */
    public List<String> properties() {
        return List.of(properties);
    }
}
