package dev.kindred.datastore;

/** The store could not be opened, read or written. Nothing was committed. */
public class StoreException extends DatastoreException {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, Throwable cause) {
        super(message, cause);
    }
}
