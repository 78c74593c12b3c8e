package dev.kindred.datastore;

import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An entity as one commit left it.
 *
 * @param number counts from 1 for each entity
 * @param entity null if the commit deleted it
 */
public record Revision(long number, Instant time, @Nullable Entity entity) {
    public boolean isDeletion() {
        return entity == null;
    }

    /**
     * For a program that gives entities other keys: what an entity that keeps a revision has to become. It is empty for any other.
     *
     * @param move gives an entity's new key and form
     * @param identity gives a new key without its parent if its kind is located, and else as it is
     */
    public static Optional<Entity> following(Entity stored, UnaryOperator<Entity> move, UnaryOperator<Key> identity) {
        return ImplementationHolder.IMPLEMENTATION.movedRevision(stored, move, identity);
    }
}
