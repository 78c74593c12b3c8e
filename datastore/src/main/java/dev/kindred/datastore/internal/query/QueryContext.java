package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.LocalCatalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The transaction in which a query runs. */
public interface QueryContext {
    View view();

    QueryOptions options();

    Expiry expiry();

    /** Those of the view; null once the transaction has gone on to another. */
    @Nullable
    TemporaryIndexes temporaryIndexes();

    /** The view's catalog as the program that runs the query reads it. */
    LocalCatalog localCatalog();

    /** Hears of a query in the catalog's terms before it is planned, and may refuse it. */
    void checkSchema(Query query, OwnWrites overlay);

    /** The transaction's writes so far that could bear on a query; later ones do not show in the result. */
    OwnWrites overlay(Query query);

    /** Hears of each stored entity that the query gives to the caller. */
    void loaded(StoredEntity entity);

    /** The same for many, of which the caller gets only some properties. */
    void scanned(List<StoredEntity> entities);

    ResumedScans resumedScans();

    /** Whether the commit has to find the query's results unchanged. */
    boolean guards(Query query);

    /** Hears once of such a query, with a record that grows as its results are read. */
    void guard(RepeatableRead read);

    /** Hears what the query read, when it ends. */
    void finished(QueryCost cost);

    /**
     * Uncommitted writes.
     *
     * @param entities the written entities, to be asked for before the next write
     * @param hides whether a stored entity has been replaced or deleted
     * @param size at least the number of stored entities that are hidden
     */
    record OwnWrites(Candidates entities, Predicate<Key> hides, int size) {
        public static final OwnWrites NONE = new OwnWrites(List.of(), key -> false, 0);

        public OwnWrites(Collection<Entity> entities, Predicate<Key> hides, int size) {
            this(isResult -> entities, hides, size);
        }
    }

    /** Picks written entities for a query. */
    interface Candidates {
        /** Among them are all that are results within the query's offset and limit. */
        Collection<Entity> given(Predicate<Entity> isResult);
    }
}
