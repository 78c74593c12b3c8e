package dev.kindred.datastore.patterns;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Transaction;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An exact count that many writers change at once. Each transaction adds to one of several entities, so that few
 * conflict, and a read sums them.
 *
 * <pre>{@code
 * ShardedCounter views = ShardedCounter.of(entryKey, "views");
 * views.add(datastore, 1);
 * long total = views.get(datastore);
 * }</pre>
 *
 * Counters are equal if they name the same count, whatever their numbers of shards.
 */
public final class ShardedCounter {
    /** The kind of the shards. */
    public static final String KIND = "_Counter";

    public static final int DEFAULT_SHARDS = 20;
    public static final int MOST_SHARDS = 999;

    private static final String COUNT = "count";
    private static final int STRICT_GROUPS = Mode.STRICT.groupsPerTransaction();
    private static final int STRICT_RANGES = 30;

    /** Processes start at different shards. */
    private static final AtomicLong NEXT_TURN =
            new AtomicLong(ThreadLocalRandom.current().nextInt());

    private static final Map<Transaction, Long> TURNS = Collections.synchronizedMap(new WeakHashMap<>());

    private final @Nullable Key subject;
    private final String name;
    private final int shards;
    private final SortableKey prefix;

    private ShardedCounter(@Nullable Key subject, String name, int shards) {
        if (shards < 1 || shards > MOST_SHARDS) {
            throw new IllegalArgumentException("A counter has 1 to " + MOST_SHARDS + " shards, not " + shards + ".");
        }
        if (subject != null && !subject.isComplete()) {
            throw new IllegalArgumentException(subject + " has no id yet, so it can have no counter. Put it first.");
        }
        this.subject = subject;
        this.name = name;
        this.shards = shards;
        this.prefix = SortableKey.EMPTY
                .asc(subject == null ? "" : subject.toWebSafe())
                .asc(name);
    }

    public static ShardedCounter named(String name) {
        return new ShardedCounter(null, name, DEFAULT_SHARDS);
    }

    /**
     * A counter about an entity, in its namespace. The key is only a part of the name: shards in the entity's group
     * would contend for that group, so they are roots, and stay until they are {@linkplain #delete deleted}.
     */
    public static ShardedCounter of(Key subject, String name) {
        return new ShardedCounter(subject, name, DEFAULT_SHARDS);
    }

    /** The same count, written through more or fewer shards. Reads sum all that exist, so writers need not agree. */
    public ShardedCounter withShards(int count) {
        return new ShardedCounter(subject, name, count);
    }

    /** Adds a number, which may be negative. */
    public void add(Datastore datastore, long delta) {
        Edit.run(datastore, edit -> {
            Key key = shardOf(edit.transaction);
            long count = edit.get(key).map(ShardedCounter::countIn).orElse(0L);
            edit.put(Entity.builder(key)
                    .setUnindexed("subject", subject)
                    .setUnindexed("name", name)
                    .setUnindexed(COUNT, Math.addExact(count, delta))
                    .build());
        });
    }

    /** A transaction keeps to one shard. Taking them in turn keeps overlapping ones apart, which chance does not. */
    private Key shardOf(Transaction transaction) {
        long turn = TURNS.computeIfAbsent(transaction, unused -> NEXT_TURN.getAndIncrement());
        return shard(Math.floorMod(turn, shards));
    }

    private Key shard(int number) {
        return prefix.asc(number).toKey(KIND).inNamespace(namespace());
    }

    private String namespace() {
        return subject == null ? "" : subject.namespace();
    }

    private static long countIn(Entity shard) {
        return requireNonNull(shard.getLong(COUNT));
    }

    /** The count, which is 0 until something is added. By default, reading it makes no transaction conflict. */
    public long get(Datastore datastore) {
        return requireNonNull(getAll(datastore, List.of(this)).get(this));
    }

    /** The counts, in the order of the counters: one round trip for up to 1,024 of one namespace, or 30 in strict mode. */
    public static Map<ShardedCounter, Long> getAll(Datastore datastore, Collection<ShardedCounter> counters) {
        Map<ShardedCounter, Long> counts = new LinkedHashMap<>();
        counters.forEach(counter -> counts.put(counter, 0L));
        for (List<ShardedCounter> together : counts.keySet().stream()
                .collect(Collectors.groupingBy(ShardedCounter::namespace))
                .values()) {
            for (List<ShardedCounter> batch : batches(
                    together, datastore.settings().mode().limitsQueries() ? STRICT_RANGES : Limits.FILTER_BRANCHES)) {
                NavigableMap<Key, ShardedCounter> byFirstShard = new TreeMap<>();
                batch.forEach(counter -> byFirstShard.put(counter.shard(0), counter));
                for (Entity shard : shardsOf(datastore, batch)) {
                    counts.merge(byFirstShard.floorEntry(shard.key()).getValue(), countIn(shard), Math::addExact);
                }
            }
        }
        return counts;
    }

    private static List<Entity> shardsOf(Datastore datastore, List<ShardedCounter> counters) {
        Filter[] ranges = counters.stream()
                .map(counter -> counter.prefix.range(counter.shard(0)))
                .toArray(Filter[]::new);
        // A strict transaction takes only queries by ancestor.
        Datastore reader =
                datastore.settings().mode().needsAncestorInTransactions() ? datastore.joining(() -> null) : datastore;
        return reader.list(Query.kind(KIND)
                .inNamespace(counters.get(0).namespace())
                .where(Filter.or(ranges))
                .expecting(MOST_SHARDS + 1));
    }

    /** Deletes the shards, which sets the count to 0. What others add meanwhile may stay. */
    public void delete(Datastore datastore) {
        List<Key> stored =
                shardsOf(datastore, List.of(this)).stream().map(Entity::key).toList();
        if (!datastore.settings().mode().seesOwnWrites()) {
            batches(stored, STRICT_GROUPS).forEach(keys -> Edit.run(datastore, edit -> keys.forEach(edit::delete)));
            // The query has not seen what this transaction added.
            Edit.run(datastore, edit -> edit.delete(shardOf(edit.transaction)));
        } else {
            datastore.deleteAll(stored);
        }
    }

    private static <T> List<List<T>> batches(List<T> all, int size) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + size)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + size)))
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ShardedCounter counter && prefix.equals(counter.prefix);
    }

    @Override
    public int hashCode() {
        return prefix.hashCode();
    }

    @Override
    public String toString() {
        return subject == null ? name : name + " of " + subject;
    }
}
