package dev.kindred.datastore;

/** Another transaction changed what this one read. Nothing was committed, and the work can be run again. */
public final class ConflictException extends DatastoreException {
    private static final long serialVersionUID = 1;

    private final Key key;

    public ConflictException(Key key) {
        super("Another transaction changed " + key
                + " or something under it, so nothing was committed. Run the work again; transact does that for you.");
        this.key = key;
    }

    /** The entity that changed, or the ancestor of the query whose result did. */
    public Key key() {
        return key;
    }
}
