package dev.kindred.datastore;

import java.util.ServiceLoader;

/** Holds the implementation, which is looked up when it is first needed. */
final class ImplementationHolder {
    static final Implementation IMPLEMENTATION = ServiceLoader.load(
                    Implementation.class, Implementation.class.getClassLoader())
            .findFirst()
            .orElseThrow(() -> new IllegalStateException(
                    "Kindred cannot find its own classes. A merged jar must keep the files in META-INF/services."));

    private ImplementationHolder() {}
}
