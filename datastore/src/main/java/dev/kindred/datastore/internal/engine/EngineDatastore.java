package dev.kindred.datastore.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.BulkWriter;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreCache;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.IdRangeState;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.LockMonitor;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.RewriteProgress;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Statistics;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.maintenance.PatternCleanup;
import dev.kindred.datastore.internal.maintenance.Rewrite;
import dev.kindred.datastore.internal.transaction.AutoCommit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The datastore that applications hold. It hands each call on to the part whose job that is.
 */
final class EngineDatastore extends AutoCommit implements Datastore {
    final Engine engine;
    private final StoreContext context;

    private final Runnable onClose;

    EngineDatastore(Engine engine, Supplier<@Nullable Transaction> ambient, Runnable onClose) {
        super(engine.transactions, ambient);
        this.engine = engine;
        this.context = engine.context;
        this.onClose = onClose;
    }

    /** The engine, unless it is closed. */
    private Engine open() {
        context.checkOpen();
        return engine;
    }

    @Override
    public Datastore joining(Supplier<@Nullable Transaction> current) {
        return new EngineDatastore(engine, current, () -> {});
    }

    @Override
    public long sweep() {
        return open().sweeper.sweep();
    }

    @Override
    public Key allocateId(Key incomplete) {
        return open().context.ids.allocate(incomplete);
    }

    @Override
    public Key allocateIdForInsert(Key incomplete) {
        return open().context.ids.generate(incomplete);
    }

    @Override
    public long allocateIds(String kind, long count) {
        return open().context.ids.reserve(kind, null, count);
    }

    @Override
    public long allocateIds(Key beside, long count) {
        return open().context.ids.reserve(beside.kind(), beside, count);
    }

    @Override
    public IdRangeState allocateIdRange(Key first, long last) {
        return open().context.ids.reserveRange(first, last);
    }

    @Override
    public long allocateIdsThrough(String kind, long last) {
        return open().context.ids.reserveThrough(kind, last);
    }

    @Override
    public void declare(Collection<KindSchema> kinds) {
        context.checkOpen();
        if (kinds.stream().anyMatch(kind -> kind.features().cached())) {
            context.cache.switchOn();
        }
        engine.schema.declare(context.policy.declarable(kinds));
    }

    @Override
    public void retract(Collection<KindSchema> kinds) {
        open().schema.retract(kinds);
    }

    @Override
    public void awaitIndexes() {
        open().demand.decide();
        engine.schema.indexWorker.finish(index -> true);
    }

    @Override
    public RewriteProgress rewrite(Query query, UnaryOperator<Entity> function) {
        return new Rewrite(engine.transactions, null, query, function).run(progress -> {});
    }

    @Override
    public RewriteProgress rewrite(
            String name, Query query, UnaryOperator<Entity> function, Consumer<RewriteProgress> listener) {
        return new Rewrite(engine.transactions, name, query, function).run(listener);
    }

    @Override
    public BulkWriter bulkWriter() {
        return new EngineBulkWriter(open());
    }

    @Override
    public void declareFor(Collection<Query> queries) {
        open().demand.declareFor(queries);
    }

    @Override
    public List<IndexStatus> indexes() {
        return open().indexes.statuses();
    }

    @Override
    public void dropIndex(Index index) {
        open().indexes.drop(index);
    }

    @Override
    public List<IndexSuggestion> indexSuggestions() {
        return open().indexes.suggestions();
    }

    @Override
    public Map<Key, Long> conflictsByGroup() {
        return open().context.usage.usage().mostContended();
    }

    @Override
    public Optional<JournalStatus> journal() {
        return context.cache.journal();
    }

    @Override
    public Statistics statistics() {
        return context.usage.statistics();
    }

    @Override
    public List<KindSchema> kinds() {
        context.checkOpen();
        Catalog catalog = context.catalogs.refresh();
        return catalog.kinds().values().stream()
                .map(context.localSchemas.of(catalog)::shown)
                .sorted(Comparator.comparing(KindSchema::kind))
                .toList();
    }

    @Override
    public void truncate(Collection<String> kinds) {
        context.checkOpen();
        PatternCleanup.deleteUnder(kinds, joining(() -> null));
        engine.schema.truncate(kinds);
    }

    @Override
    public void dropNamespace(String name) {
        open().droppedNamespaces.drop(name);
    }

    @Override
    public Optional<DataSource> dataSource() {
        return context.catalogs.store().dataSource();
    }

    @Override
    public DatastoreCache cache() {
        return context.cache;
    }

    @Override
    public Settings settings() {
        return context.settings;
    }

    @Override
    public void close() {
        onClose.run();
    }

    @Override
    public LockMonitor locks() {
        return open().context.locks;
    }
}
