package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.StoreException;

/** The embedded store and H2 files rest on H2's internals, which an application's build may have swapped for older. */
public final class H2Version {
    private H2Version() {}

    public static void check(int major, int minor) {
        if (major < 2 || (major == 2 && minor < 3)) {
            throw new StoreException("Kindred needs H2 2.3 or later, but finds " + major + "." + minor
                    + ". Raise the version of com.h2database:h2.");
        }
    }
}
