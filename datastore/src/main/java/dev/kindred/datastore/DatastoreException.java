package dev.kindred.datastore;

/** A failure of the datastore. A caller's bad argument is an {@link IllegalArgumentException} instead. */
public class DatastoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DatastoreException(String message) {
        super(message);
    }

    public DatastoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
