package dev.kindred.datastore;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads and writes. On a {@link Datastore} each call is a transaction of its own, retried on conflict. */
public interface Operations {
    /** The entities that exist, in the order of their keys in {@code keys}. */
    Map<Key, Entity> getAll(Collection<Key> keys);

    default Optional<Entity> get(Key key) {
        return Optional.ofNullable(getAll(List.of(key)).get(key));
    }

    /**
     * Finds entities of {@linkplain KindSchema#located located} kinds wherever they lie.
     *
     * @param ids keys without parents
     * @return the whole key of each entity that exists, by its id
     */
    Map<Key, Key> locateAll(Collection<Key> ids);

    /** Stores entities, replacing any under the same keys, and returns the keys with any missing ids filled in. */
    List<Key> putAll(Collection<Entity> entities);

    default Key put(Entity entity) {
        return putAll(List.of(entity)).get(0);
    }

    /** Like {@link #put}, but the commit fails with a {@link ConstraintException} if the key is taken. */
    Key insert(Entity entity);

    /** Like {@link #put}, but fails with a {@link ConstraintException} if there is no such entity. */
    void update(Entity entity);

    /** Like {@link #update}, but fails too unless the stored {@link Entity#version} is the expected one. */
    void update(Entity entity, long expectedVersion);

    /**
     * Deletes entities, and all that they {@linkplain KindSchema#ownedBy own}. An absent key is no error. The
     * {@linkplain KindSchema#onDelete rules} for what refers to them apply when the transaction next reads or commits, unless
     * the entity has been put again by then.
     */
    void deleteAll(Collection<Key> keys);

    void deleteAll(Collection<Key> keys, DeleteOption option);

    default void delete(Key key) {
        deleteAll(List.of(key));
    }

    /** Like {@link #delete(Key)}, but fails with a {@link ConstraintException} unless the version is as expected. */
    void delete(Key key, long expectedVersion);

    /** Deletes these entities alone: it leaves even the descendants that they own, and applies no delete rule. */
    void deleteWithoutCascade(Collection<Key> keys);

    /** Deletes an entity and everything under its key, owned or not. */
    void deleteTree(Key key);

    /** The revisions of an entity, which need not exist any more. The id alone will do for one of a located kind. */
    Revisions history(Key key);

    /** Starts a query. Close the results unless you read them to their end. */
    Results run(Query query);

    /** The number of results, within the query's offset and limit. */
    long count(Query query);

    default List<Entity> list(Query query) {
        try (Results results = run(query)) {
            List<Entity> entities = new ArrayList<>();
            results.forEachRemaining(entities::add);
            return entities;
        }
    }

    /** The results, read as they are needed. Close the stream unless you read it to its end. */
    default Stream<Entity> stream(Query query) {
        Results results = run(query);
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(results, Spliterator.ORDERED), false)
                .onClose(results::close);
    }

    default Optional<Entity> first(Query query) {
        return list(query.limit(Math.min(1, query.limit()))).stream().findFirst();
    }

    /**
     * Up to {@code size} results after {@code cursor}, or from the start if that is null.
     *
     * @throws IllegalArgumentException if the query has a limit, or has {@linkplain Results#cursor no cursors}
     */
    default Page<Entity> page(Query query, int size, @Nullable Cursor cursor) {
        if (size < 1) {
            throw new IllegalArgumentException("A page's size must be at least 1, but is " + size + ".");
        }
        if (query.limit() != Long.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "A query with a limit cannot be paged, as a cursor counts no results. Take the limit out, or stop it at a cursor with endAt.");
        }
        try (Results results =
                run((cursor == null ? query : query.startAt(cursor).offset(0)).limit(size + 1L))) {
            if (results.cursor() == null) {
                throw new IllegalArgumentException(
                        "In strict mode, as on App Engine, a query with OR, IN or != has no cursor to page by. List it with an offset and a limit.");
            }
            List<Entity> items = new ArrayList<>();
            while (items.size() < size && results.hasNext()) {
                items.add(results.next());
            }
            return new Page<>(items, results.cursor(), results.hasNext());
        }
    }

    /** Runs the query to its end, and says how it ran. */
    default Explanation explain(Query query) {
        try (Results results = run(query)) {
            results.forEachRemaining(entity -> {});
            return results.explain();
        }
    }
}
