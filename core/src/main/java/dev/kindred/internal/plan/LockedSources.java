package dev.kindred.internal.plan;

import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockRequest;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The sources of a run whose entities are being locked.
 *
 * @param eligible tells by its key whether an entity may be among the rows
 * @param isolation the level at which they are read
 * @param seen hears of the reference to each entity that they give
 */
public record LockedSources(Set<Integer> slots, Predicate<Key> eligible, Isolation isolation, Consumer<Key> seen) {
    /** The locks guard what is found. Only a serializable transaction also guards what is not, unless it is skipping. */
    public static Isolation isolationFor(Isolation level, LockRequest request) {
        return level == Isolation.SERIALIZABLE && !request.skipsLocked() ? level : Isolation.READ_COMMITTED;
    }
}
