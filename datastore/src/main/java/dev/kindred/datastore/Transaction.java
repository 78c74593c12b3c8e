package dev.kindred.datastore;

import java.util.List;
import java.util.Optional;

/**
 * Reads from one snapshot and writes that commit together, for one thread at a time. It locks nothing: the commit
 * fails if something has changed that was read by key or by ancestor, or that a query loaded and was then written.
 */
public interface Transaction extends Operations, AutoCloseable {
    /** What a transaction may do. */
    enum Option {
        /** Refuses writes. */
        READ_ONLY,
        /** Refuses writes, and is free of strict mode's rules for transactions: it only gives reads one snapshot. */
        SNAPSHOT,
        /** In strict mode, allows 25 entity groups rather than one. */
        CROSS_GROUP
    }

    /**
     * Applies the writes atomically and durably, and ends the transaction whether or not that succeeds.
     *
     * @throws ConflictException if another transaction got there first
     * @throws ConstraintException if the writes break a constraint
     * @throws UnknownOutcomeException if contact with the store was lost midway
     */
    void commit();

    /** Discards the writes and ends the transaction. */
    void rollback();

    boolean isActive();

    /** A connection to the store's database, for SQL on tables of your own that commits or rolls back with this transaction. Each call gives the same one, which needs no closing and ends with the transaction.
     *
     * @throws StoreException if the store lies in no SQL database */
    java.sql.Connection connection();

    /** Throws now the {@link ConstraintException} that the commit would throw, as far as the snapshot can tell. Takes time in proportion to all the writes so far. */
    void checkConstraints();

    /**
     * What the deletes so far come to.
     *
     * @param deleted the stored entities that go, in key order
     * @param cleared how many others lose a reference to one of them
     */
    record Deletions(List<Key> deleted, long cleared) {}

    /** Works out all that the deletes so far take along, for a tool to show before it commits. */
    Deletions deletions();

    /**
     * Reads an entity and has the commit check, even if the transaction writes nothing, that it is unchanged and that no
     * {@linkplain #lockExclusively exclusive} holder has committed since the snapshot began.
     */
    Optional<Entity> lock(Key key);

    /**
     * Like {@link #lock}, but the commit also conflicts if any transaction that held a plain lock on the key has written
     * something since the snapshot began. So what the holders of one key do is as if done in turn. Nobody waits, and the
     * entity, which need not exist, keeps its version.
     */
    Optional<Entity> lockExclusively(Key key);

    /**
     * Says how the reads from now on use the cache, which they bypass at first. What comes from the cache is current, but
     * not part of the snapshot. The first write or lock ends the use of the cache, and throws a {@link ConflictException}
     * unless the snapshot agrees with all that came from it.
     */
    void useCache(CacheUse use);

    /** Rolls back if the transaction is still active. */
    @Override
    void close();
}
