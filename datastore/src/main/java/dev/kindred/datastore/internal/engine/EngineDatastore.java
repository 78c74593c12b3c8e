package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.CacheUse;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreCache;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.IdRangeState;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Revisions;
import dev.kindred.datastore.RewriteProgress;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Statistics;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.catalog.Catalog;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs each operation in the ambient transaction, or else in one of its own. */
final class EngineDatastore implements Datastore {
    final Engine engine;
    private final Supplier<@Nullable Transaction> ambient;
    private final Runnable onClose;

    EngineDatastore(Engine engine, Supplier<@Nullable Transaction> ambient, Runnable onClose) {
        this.engine = engine;
        this.ambient = ambient;
        this.onClose = onClose;
    }

    @Override
    public EngineTransaction begin(Transaction.Option... options) {
        return engine.begin(List.of(options));
    }

    @Override
    public <T extends @Nullable Object> T transact(Function<Transaction, T> work, Transaction.Option... options) {
        return retrying(work, () -> begin(options));
    }

    private <T> T call(Function<Transaction, T> work, Transaction.Option... options) {
        return retrying(work, () -> beginCall(options));
    }

    private EngineTransaction beginCall(Transaction.Option... options) {
        EngineTransaction transaction = engine.beginCall(List.of(options));
        transaction.useCache(CacheUse.USE);
        return transaction;
    }

    private void callToWrite(Consumer<Transaction> work) {
        call(transaction -> {
            work.accept(transaction);
            return true;
        });
    }

    private <T extends @Nullable Object> T retrying(Function<Transaction, T> work, Supplier<Transaction> begin) {
        Transaction joined = ambient.get();
        if (joined != null) {
            return work.apply(joined);
        }
        return engine.retrying(() -> {
            try (Transaction transaction = begin.get()) {
                T result = work.apply(transaction);
                // The work may have ended the transaction itself.
                if (transaction.isActive()) {
                    transaction.commit();
                }
                return result;
            }
        });
    }

    @Override
    public Datastore joining(Supplier<@Nullable Transaction> current) {
        return new EngineDatastore(engine, current, () -> {});
    }

    @Override
    public Map<Key, Entity> getAll(Collection<Key> keys) {
        return call(transaction -> transaction.getAll(keys));
    }

    @Override
    public Map<Key, Key> locateAll(Collection<Key> ids) {
        return call(transaction -> transaction.locateAll(ids));
    }

    @Override
    public List<Key> putAll(Collection<Entity> entities) {
        return call(transaction -> transaction.putAll(entities));
    }

    @Override
    public Key insert(Entity entity) {
        return call(transaction -> transaction.insert(entity));
    }

    @Override
    public void update(Entity entity) {
        callToWrite(transaction -> transaction.update(entity));
    }

    @Override
    public void update(Entity entity, long expectedVersion) {
        callToWrite(transaction -> transaction.update(entity, expectedVersion));
    }

    @Override
    public void deleteAll(Collection<Key> keys) {
        callToWrite(transaction -> transaction.deleteAll(keys));
    }

    @Override
    public void deleteAll(Collection<Key> keys, DeleteOption option) {
        callToWrite(transaction -> transaction.deleteAll(keys, option));
    }

    @Override
    public void delete(Key key, long expectedVersion) {
        callToWrite(transaction -> transaction.delete(key, expectedVersion));
    }

    @Override
    public void deleteWithoutCascade(Collection<Key> keys) {
        callToWrite(transaction -> transaction.deleteWithoutCascade(keys));
    }

    @Override
    public void deleteTree(Key key) {
        callToWrite(transaction -> transaction.deleteTree(key));
    }

    @Override
    public Revisions history(Key key) {
        engine.checkOpen();
        return new StoredRevisions(this, EngineTransaction.complete(key));
    }

    @Override
    public long sweep() {
        engine.checkOpen();
        return engine.sweeper.sweep();
    }

    @Override
    public Results run(Query query) {
        Transaction joined = ambient.get();
        return joined != null
                ? joined.run(query)
                : beginCall(Transaction.Option.READ_ONLY).runAndEnd(query);
    }

    @Override
    public long count(Query query) {
        return call(transaction -> transaction.count(query), Transaction.Option.READ_ONLY);
    }

    @Override
    public Key allocateId(Key incomplete) {
        engine.checkOpen();
        return engine.ids.allocate(incomplete);
    }

    @Override
    public Key allocateIdForInsert(Key incomplete) {
        engine.checkOpen();
        return engine.ids.generate(incomplete);
    }

    @Override
    public long allocateIds(String kind, long count) {
        engine.checkOpen();
        return engine.ids.reserve(kind, null, count);
    }

    @Override
    public long allocateIds(Key beside, long count) {
        engine.checkOpen();
        return engine.ids.reserve(beside.kind(), beside, count);
    }

    @Override
    public IdRangeState allocateIdRange(Key first, long last) {
        engine.checkOpen();
        return engine.ids.reserveRange(first, last);
    }

    @Override
    public long allocateIdsThrough(String kind, long last) {
        engine.checkOpen();
        return engine.ids.reserveThrough(kind, last);
    }

    @Override
    public void declare(Collection<KindSchema> kinds) {
        engine.checkOpen();
        if (kinds.stream().anyMatch(kind -> kind.features().cached())) {
            engine.cache.switchOn();
        }
        Administration.declare(
                engine, engine.settings.strict() ? StrictLimits.declarable(kinds, engine.catalogs.latest()) : kinds);
    }

    @Override
    public void retract(Collection<KindSchema> kinds) {
        engine.checkOpen();
        Administration.retract(engine, kinds);
    }

    @Override
    public void awaitIndexes() {
        engine.checkOpen();
        engine.indexWorker.finish(index -> true);
    }

    @Override
    public RewriteProgress rewrite(Query query, UnaryOperator<Entity> function) {
        return new Rewrite(engine, null, query, function).run(progress -> {});
    }

    @Override
    public RewriteProgress rewrite(
            String name, Query query, UnaryOperator<Entity> function, Consumer<RewriteProgress> listener) {
        return new Rewrite(engine, name, query, function).run(listener);
    }

    @Override
    public void declareFor(Collection<Query> queries) {
        engine.checkOpen();
        engine.indexes.declareFor(queries);
    }

    @Override
    public List<IndexStatus> indexes() {
        engine.checkOpen();
        return engine.indexes.statuses();
    }

    @Override
    public void dropIndex(Index index) {
        engine.checkOpen();
        engine.indexes.drop(index);
    }

    @Override
    public List<IndexSuggestion> indexSuggestions() {
        engine.checkOpen();
        return engine.indexes.suggestions();
    }

    @Override
    public Map<Key, Long> conflictsByGroup() {
        engine.checkOpen();
        return engine.meter.usage().mostContended();
    }

    @Override
    public Statistics statistics() {
        return engine.meter.statistics();
    }

    @Override
    public List<KindSchema> kinds() {
        engine.checkOpen();
        Catalog catalog = engine.catalogs.refresh();
        return catalog.kinds().values().stream()
                .map(engine.vocabulary.of(catalog)::shown)
                .sorted(Comparator.comparing(KindSchema::kind))
                .toList();
    }

    @Override
    public void truncate(Collection<String> kinds) {
        engine.checkOpen();
        PatternData.deleteUnder(kinds, joining(() -> null));
        Administration.truncate(engine, kinds);
    }

    @Override
    public List<String> namespaces() {
        engine.checkOpen();
        Set<String> names = new TreeSet<>();
        if (ambient.get() instanceof EngineTransaction joined) {
            names.addAll(joined.view.exactCatalog().namespaces().keySet());
            joined.writes.all().forEach(write -> names.add(write.key().namespace()));
        } else {
            names.addAll(engine.catalogs.refresh().namespaces().keySet());
        }
        return List.copyOf(names);
    }

    @Override
    public void dropNamespace(String name) {
        engine.checkOpen();
        engine.droppedNamespaces.drop(name);
    }

    @Override
    public DatastoreCache cache() {
        return engine.cache;
    }

    @Override
    public Settings settings() {
        return engine.settings;
    }

    @Override
    public void close() {
        onClose.run();
    }
}
