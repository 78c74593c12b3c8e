package dev.kindred.datastore.spi;

import dev.kindred.datastore.Settings;

/**
 * Opens the stores of some forms of URL. It is found by {@link java.util.ServiceLoader}, and so needs a public
 * constructor without arguments.
 */
public interface StoreProvider {
    /** The forms that it accepts, for the message about a URL that no provider does: {@code kindred:file:DIR}. */
    String urlForms();

    /** Decided by the text alone. */
    boolean accepts(String url);

    /**
     * Opens the store at a URL that it accepts, and creates it if need be.
     *
     * @throws dev.kindred.datastore.StoreException if that fails; its message holds no password
     */
    Store open(String url, Settings settings);

    /** False if {@link #open} would create a store. It creates nothing itself. */
    boolean exists(String url, Settings settings);
}
