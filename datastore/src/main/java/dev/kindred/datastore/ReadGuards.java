package dev.kindred.datastore;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finer control over what a commit checks, for a mapper that knows which of its reads the application relied on. */
public interface ReadGuards {
    /** The entity as it is stored, without the transaction's writes. This read is not guarded. */
    Optional<Entity> getStored(Key key);

    /** Stops guarding what has been read of an entity. Whatever is written to it from then on must rest on a new read. */
    void forget(Key key);

    /**
     * Whether some part of an entity had changed since the transaction read it, when a refreshing lock took it. If that can no
     * longer be told, any change counts.
     */
    boolean hasMissedChange(Key key, Function<Entity, @Nullable Object> part);

    /** Runs some reads, and gives an action that stops guarding the results of the queries among them. */
    Runnable revocably(Runnable reads);

    /**
     * Commits, or else gives the conflict and leaves the transaction active, with its writes and a new snapshot. Any other
     * failure ends it.
     */
    Optional<ConflictException> tryCommit();
}
