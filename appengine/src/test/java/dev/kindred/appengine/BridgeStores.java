package dev.kindred.appengine;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;

/** Test stores, whose drivers Google's jar hides from the JDK until the bridge has loaded them. */
public final class BridgeStores {
    private BridgeStores() {}

    public static TestStore create(Backend backend) {
        JdbcDrivers.load();
        return backend.create();
    }
}
