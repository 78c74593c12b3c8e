package dev.kindred.datastore.internal.query;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import java.util.Comparator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One result.
 *
 * @param keySource spares a result that is only counted or skipped the decoding of its key
 * @param stored the stored entity, unless an index was enough or the entity is not committed yet
 * @param result what the caller gets, if that is not the stored entity: a projection, or an uncommitted entity
 */
record Match(
        Position position,
        Supplier<Key> keySource,
        @Nullable StoredEntity stored,
        @Nullable Entity result) {
    static final Comparator<Match> ORDER = Comparator.comparing(Match::position);

    Key key() {
        return keySource.get();
    }

    /** Gives matches in order, then null. */
    interface MatchStream {
        @Nullable
        Match next();
    }
}
