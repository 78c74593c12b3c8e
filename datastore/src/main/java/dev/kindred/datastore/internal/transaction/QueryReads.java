package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.internal.cache.CacheableRead;
import dev.kindred.datastore.internal.cache.CachedResult;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.LocalCatalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.query.QueryContext;
import dev.kindred.datastore.internal.query.QueryCost;
import dev.kindred.datastore.internal.query.QueryOptions;
import dev.kindred.datastore.internal.query.QueryResults;
import dev.kindred.datastore.internal.query.RepeatableRead;
import dev.kindred.datastore.internal.query.ResumedScans;
import dev.kindred.datastore.internal.query.TemporaryIndexes;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One read by query: what it sees of the transaction, and what the transaction learns from it. */
final class QueryReads implements QueryContext {
    private final EngineTransaction transaction;
    private final StoreContext context;

    private final boolean internal;
    private final Isolation isolation;
    private final View view;

    /** @param internal whether the datastore asks for itself, and so sees all that is stored or written */
    QueryReads(EngineTransaction transaction, boolean internal) {
        this.internal = internal;
        this.transaction = transaction;
        this.context = transaction.context;
        this.isolation = internal ? Isolation.REPEATABLE_READ : transaction.isolation();
        this.view = transaction.view;
    }

    Results open(Query query, Runnable onClose) {
        return new QueryResults(query, this, onClose);
    }

    static Results run(EngineTransaction transaction, Query query) {
        CachedResult cached = transaction.cached.toQuery(query, CacheableRead::run);
        if (cached != null) {
            return cached.results();
        }
        transaction.admit(query);
        return transaction.views.open(onClose -> new QueryReads(transaction, false).open(query, onClose));
    }

    /** Runs the one query of a transaction, which ends with it. */
    static Results runAndEnd(EngineTransaction transaction, Query query) {
        try {
            CachedResult cached = transaction.cached.toQuery(query, CacheableRead::run);
            if (cached != null) {
                transaction.close();
                return cached.results();
            }
            transaction.admit(query);
            return new QueryReads(transaction, false).open(query, transaction::close);
        } catch (RuntimeException e) {
            transaction.close();
            throw e;
        }
    }

    /** Gives the results as the datastore itself sees them: in the default mode, over the writes so far, and expired or not. */
    static void forEachStored(EngineTransaction transaction, Query query, Consumer<Entity> action) {
        try (Results results = new QueryReads(transaction, true).open(query, () -> {})) {
            results.forEachRemaining(
                    entity -> action.accept(transaction.view.catalog().asWritten(entity)));
        }
    }

    static long count(EngineTransaction transaction, Query query) {
        CachedResult cached = transaction.cached.toQuery(query, CacheableRead::count);
        if (cached != null) {
            return cached.count();
        }
        transaction.admit(query);
        return new QueryReads(transaction, false).count(query);
    }

    private long count(Query query) {
        Query counted = query.projection().isEmpty() ? query.keysOnly() : query;
        // In strict mode a sort also drops the entities that lack its property.
        boolean sortsMatter = mode().seesIndexedValuesOnly() && !query.sorts().isEmpty();
        if (query.start() == null && query.end() == null && !query.isDistinct() && !sortsMatter) {
            counted = counted.inAnyOrder();
        }
        return QueryResults.count(counted, this);
    }

    @Override
    public View view() {
        return view;
    }

    @Override
    public Expiry expiry() {
        return internal ? Expiry.ignored() : transaction.expiry;
    }

    @Override
    public QueryOptions options() {
        return new QueryOptions(mode(), context.settings, context.plans);
    }

    @Override
    public @Nullable TemporaryIndexes temporaryIndexes() {
        return view.equals(transaction.view) ? transaction.views.temporaryIndexes() : null;
    }

    private Mode mode() {
        return internal ? Mode.DEFAULT : transaction.policy.mode();
    }

    @Override
    public LocalCatalog localCatalog() {
        return transaction.localCatalog();
    }

    @Override
    public void checkSchema(Query query, OwnWrites overlay) {
        context.localSchemas.checkKeyRule(view().catalog(), query.kind());
        Map<String, ValueType> suspectTypes = localCatalog().suspectTypes(query.kind());
        if (!internal && !suspectTypes.isEmpty()) {
            transaction.transactions.types.before(query, suspectTypes, view(), overlay.hides());
        }
    }

    @Override
    public OwnWrites overlay(Query query) {
        if (Metadata.isQueryable(query.kind())) {
            return new OwnWrites(MetadataEntities.of(query, view()), key -> false, 0);
        }
        return transaction.writes.isEmpty() || !(internal || transaction.seesOwnWrites())
                ? OwnWrites.NONE
                : transaction.writes.overlay(query, localCatalog().forQueries());
    }

    @Override
    public void loaded(StoredEntity entity) {
        if (!transaction.readOnly && view.equals(transaction.view)) {
            transaction.reads.remember(entity);
        }
    }

    @Override
    public void scanned(List<StoredEntity> entities) {
        if (!transaction.readOnly && view.equals(transaction.view)) {
            transaction.reads.rememberScanned(entities);
        }
    }

    @Override
    public ResumedScans resumedScans() {
        return transaction.views.resumedScans();
    }

    @Override
    public boolean guards(Query query) {
        return !transaction.readOnly
                && switch (isolation) {
                    case READ_COMMITTED -> false;
                    case REPEATABLE_READ -> query.ancestor() != null;
                    case SERIALIZABLE -> query.ancestor() != null || !Metadata.isQueryable(query.kind());
                };
    }

    @Override
    public void guard(RepeatableRead read) {
        transaction.guard(read);
    }

    @Override
    public void finished(QueryCost cost) {
        context.usage.queried(cost);
        transaction.transactions.demand.note(cost);
    }
}
