package dev.kindred.datastore.spi;

import dev.kindred.datastore.StoreException;

/** A batch took more time or memory than the store gives one commit. Nothing was committed, and a smaller batch may succeed. */
public final class OversizedBatchException extends StoreException {
    private static final long serialVersionUID = 1;

    public OversizedBatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
