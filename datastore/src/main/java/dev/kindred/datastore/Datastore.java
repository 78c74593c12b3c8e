package dev.kindred.datastore;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Entities in a store. One instance serves all threads.
 *
 * <pre>{@code
 * try (Datastore datastore = Datastore.open("kindred:file:data")) {
 *     Key key = datastore.put(Entity.builder(Key.incomplete("Note")).set("text", "Hello").build());
 *     List<Entity> notes = datastore.list(Query.kind("Note").where(Filter.eq("text", "Hello")));
 * }
 * }</pre>
 */
public interface Datastore extends Operations, AutoCloseable {
    /** Opens {@code kindred:file:DIR}, {@code kindred:mem:NAME} or a {@code jdbc:} URL, creating the store if need be. */
    static Datastore open(String url) {
        return open(url, Settings.DEFAULTS);
    }

    static Datastore open(String url, Settings settings) {
        return ImplementationHolder.IMPLEMENTATION.open(url, settings);
    }

    /** Opens the store in a database of the application's. The data source stays open when the datastore closes. */
    static Datastore open(DataSource dataSource, Settings settings) {
        return ImplementationHolder.IMPLEMENTATION.open(dataSource, settings);
    }

    /** Starts a transaction, which the caller must commit or close. */
    Transaction begin(Transaction.Option... options);

    /**
     * Runs work in a transaction and commits it. On a conflict, and on nothing else, the work is run again after a
     * short random wait, up to {@link Settings#attempts} times in all. Work that keeps losing takes locks.
     */
    <T extends @Nullable Object> T transact(Function<Transaction, T> work, Transaction.Option... options);

    /** {@link #transact} for work without a result. */
    default void runInTransaction(Consumer<Transaction> work, Transaction.Option... options) {
        transact(
                transaction -> {
                    work.accept(transaction);
                    return true;
                },
                options);
    }

    /**
     * A view whose reads, writes and {@link #transact} calls join the transaction that {@code current} gives at the
     * time, if it gives one. Closing the view does nothing.
     */
    Datastore joining(Supplier<@Nullable Transaction> current);

    /** Gives an incomplete key an id that no entity has and that will not be given again. */
    Key allocateId(Key incomplete);

    /**
     * Like {@link #allocateId}, but mostly without a read, for a key that goes to {@link #insert}. That fails if another
     * process has meanwhile given the id by hand, where {@link #put} would overwrite its entity.
     */
    Key allocateIdForInsert(Key incomplete);

    /**
     * Reserves {@code count} consecutive ids that no entity of the kind has and that will never be generated, and returns the
     * first. If some were given by hand in a kind that has parents and is not located, this reads all of the kind's keys.
     */
    long allocateIds(String kind, long count);

    /** Like {@link #allocateIds(String, long)}, for use in one key's namespace and under its parent. It reads little. */
    long allocateIds(Key beside, long count);

    /**
     * Keeps every id of a kind up to {@code last} from being generated from now on.
     *
     * @return the lowest id from which on none had been generated or reserved before
     */
    long allocateIdsThrough(String kind, long last);

    /** Reserves the ids from {@code first}'s to {@code last}, for entities that are imported, and says if they are free. */
    IdRangeState allocateIdRange(Key first, long last);

    /**
     * Adds to what the catalog says about kinds. Every writer of the store keeps to it from then on. Indexes over
     * existing entities are filled in the background, and queries are right meanwhile; a unique index is
     * filled before this returns, or refused if the entities break it. Strict mode declares no unique index and no
     * reference, as App Engine has neither, but keeps to those that the catalog has.
     */
    void declare(Collection<KindSchema> kinds);

    default void declare(Index... indexes) {
        declare(Stream.of(indexes)
                .map(index -> KindSchema.of(index.kind()).withIndex(index))
                .toList());
    }

    /** Takes these declarations out of the catalog again. Entities stay; the space of an index is freed in the background. */
    void retract(Collection<KindSchema> kinds);

    /** Waits until no index is still being filled, whether it was declared or queries have asked for it. */
    void awaitIndexes();

    /**
     * Applies a function to each of a query's entities, in small transactions of its own beside any other writers. After a
     * conflict the function is applied again, to the newer entity. Entities that it returns unchanged are not written, so
     * a function that passes over what it has done resumes an interrupted rewrite when it is simply run again.
     *
     * @param query a kind or an ancestor, and filters
     */
    RewriteProgress rewrite(Query query, UnaryOperator<Entity> function);

    /**
     * A {@linkplain #rewrite(Query, UnaryOperator) rewrite} that changes each entity exactly once, however often and in
     * however many processes it is called. The store keeps its position under the name, and a finished one does nothing.
     *
     * @param listener hears of the progress after each transaction
     */
    RewriteProgress rewrite(
            String name, Query query, UnaryOperator<Entity> function, Consumer<RewriteProgress> listener);

    /** For loading much data into kinds that are not in use yet. One may be open on a store at a time. */
    BulkWriter bulkWriter();

    /** Declares the indexes that queries of these shapes lack, and counts those that they use as needed. None is run. */
    void declareFor(Collection<Query> queries);

    /** Every declared index, by kind. */
    List<IndexStatus> indexes();

    /** Drops a declared index, and with it any unique constraint or reference that it checks. Queries stay right. */
    void dropIndex(Index index);

    /** The indexes that queries in any process have lacked, the costliest first. */
    List<IndexSuggestion> indexSuggestions();

    /** The roots of the groups in which any process has met most conflicts, with how many, the most first. */
    Map<Key, Long> conflictsByGroup();

    LockMonitor locks();

    /** What this datastore has done since it was opened. */
    Statistics statistics();

    /** How the store's journal and its cache are doing; empty if it has none. */
    default Optional<JournalStatus> journal() {
        return Optional.empty();
    }

    /** The kinds that have been declared or written, with what is declared for each. */
    List<KindSchema> kinds();

    /** Deletes every entity of these kinds in every namespace, at once and with no checks, and restarts their ids. */
    void truncate(Collection<String> kinds);

    /**
     * The default namespace, and those that have been written to and not dropped, in order. Some may be empty.
     * A joined transaction sees those of its snapshot and of its own writes.
     */
    List<String> namespaces();

    /**
     * Deletes all entities of a namespace at once, in a time that does not depend on their number, and joins no
     * transaction. The name can be used again straight away, and the space is freed in the background. A transaction
     * that has read an entity there still sees its snapshot, and conflicts if it writes. An unknown name is no error.
     *
     * @throws IllegalArgumentException for the default namespace
     */
    void dropNamespace(String name);

    /**
     * Deletes the {@linkplain KindSchema#expiringAt expired} entities now, which otherwise happens in the background.
     *
     * @return their number, without those that they owned
     */
    long sweep();

    /** The SQL database that the store lies in, if it lies in one. Its connections join no transaction. */
    Optional<DataSource> dataSource();

    DatastoreCache cache();

    Settings settings();

    @Override
    void close();
}
