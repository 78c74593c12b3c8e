package dev.kindred.datastore;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reads from one snapshot and writes that commit together, for one thread at a time. Unless it takes locks it makes nobody wait: by default
 * the commit fails if something has changed that was read by key or by ancestor, or that a query loaded and was then written.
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

    /**
     * Like {@link #put}, for a message that goes out with the commit, such as a task. In strict mode its entity group
     * does not count as touched, so it adds no conflict and does not use up the transaction's groups or writes.
     */
    default Key attach(Entity entity) {
        return put(entity);
    }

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
     * @param referrers the others, which lose a reference to one of them, in key order
     */
    record Deletions(List<Key> deleted, List<Key> referrers) {
        /** How many entities lose a reference. */
        public long cleared() {
            return referrers.size();
        }
    }

    /** Works out all that the deletes so far take along, for a tool to show before it commits. */
    Deletions deletions();

    /** Reads an entity and has the commit check that it is unchanged, even if the transaction writes nothing. Nobody waits. */
    Optional<Entity> lock(Key key);

    /**
     * Waits its turn for an entity, which need not exist, and holds it until the transaction ends. The snapshot moves on to
     * the present, and earlier reads stay guarded. In strict mode this is {@link #lock(Key)}.
     *
     * @return the entity as it is now; empty if there is none, or if it was skipped
     * @throws ConflictException if it has changed since the transaction read it, unless the request is refreshing
     * @throws LockException after a timeout or a deadlock
     */
    default Optional<Entity> lock(Key key, LockRequest request) {
        return Optional.ofNullable(lockAll(List.of(key), request).get(key));
    }

    /** Locks several entities, in an order in which two such calls cannot deadlock. After a timeout it has taken none. */
    Map<Key, Entity> lockAll(Collection<Key> keys, LockRequest request);

    /** Locks a query's results, and gives them as they are then. A request that skips does so before the offset and limit. */
    List<Entity> lockAll(Query query, LockRequest request);

    /**
     * Locks what a search finds. The search is run on the latest data until all that it finds was locked before it began.
     * Only that last run's reads are guarded.
     *
     * @param search only reads, closes its queries, and leaves out the entities whose keys fail the test that it is given
     * @param keys tells what to lock for a result
     */
    <T> T lockFound(LockRequest request, Function<Predicate<Key>, T> search, Function<T, Collection<Key>> keys);

    /** Whether the transaction has asked for a waiting lock on the key, and got it. */
    boolean holdsLock(Key key);

    /**
     * For a framework that retries: called first in the attempt after a conflict, it keeps that work from starving. From the
     * third loss on, it locks what the lost attempt used.
     *
     * @param losses the attempts so far
     */
    void prepareRetry(ConflictException lost, int losses);

    /** At first it is {@link Settings#isolation}. */
    Isolation isolation();

    /** Sets how the reads from now on are guarded. Strict mode guards every entity group that it touches, at any level. */
    void setIsolation(Isolation level);

    ReadGuards guards();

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
