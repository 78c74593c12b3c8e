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
 * @param stored the stored entity, unless an index was enough or the entity is not committed yet
 * @param result what the caller gets, if that is not the stored entity: a projection, or an uncommitted entity
 */
record Match(
        Place place,
        @Nullable StoredEntity stored,
        @Nullable Entity result) {
    static final Comparator<Match> ORDER = Comparator.comparing(Match::position);

    /** Works out no more than is asked for: a result that is only counted needs neither. */
    interface Place {
        Position position();

        Key key();
    }

    private record KnownPlace(Position position, Supplier<Key> keySource) implements Place {
        @Override
        public Key key() {
            return keySource.get();
        }
    }

    Match(Position position, Supplier<Key> keySource, @Nullable StoredEntity stored, @Nullable Entity result) {
        this(new KnownPlace(position, keySource), stored, result);
    }

    Position position() {
        return place.position();
    }

    Key key() {
        return place.key();
    }

    /** Gives matches in order, then null. */
    interface MatchStream {
        @Nullable
        Match next();

        /** Whether each match is sure to lie past the one before. */
        default boolean ascends() {
            return false;
        }
    }
}
