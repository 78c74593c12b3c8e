package dev.kindred.datastore;

/** A query needs an index that does not exist: in strict mode, or to stay within the bound on sorting in memory. */
public final class MissingIndexException extends DatastoreException {
    private static final long serialVersionUID = 1;

    private final transient Index index;

    public MissingIndexException(String cause, Index index) {
        super(cause + " Declare the index " + index + ".");
        this.index = index;
    }

    /** The index that would serve the query. */
    public Index index() {
        return index;
    }
}
