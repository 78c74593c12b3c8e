package dev.kindred.datastore.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Datastore;

/** Asserts that a store's entities, indexes and declarations agree. */
public final class Soundness {
    private Soundness() {}

    public static void assertSound(Datastore datastore) {
        assertThat(Checker.check(datastore).problems()).isEmpty();
    }
}
