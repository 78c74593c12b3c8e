package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction will do to one key.
 *
 * @param entity null for a delete
 * @param sequence how many keys the transaction had written before it first wrote this one
 */
public record Write(Key key, @Nullable Entity entity, Expectation expectation, int sequence) {
    /** This write under the current names of its properties. */
    public Write withCurrentNames(Catalog catalog) {
        return entity == null ? this : new Write(key, catalog.asWritten(entity), expectation, sequence);
    }

    /** What the write assumes about the stored entity, without having read it. */
    public enum Expectation {
        NOTHING,
        /** There is none, or else the commit breaks a constraint. */
        INSERTED,
        /** There is none, or else the commit conflicts, and a retry gets another id. */
        GENERATED
    }
}
