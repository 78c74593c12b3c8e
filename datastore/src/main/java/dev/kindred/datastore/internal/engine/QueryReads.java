package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.Lifetimes;
import dev.kindred.datastore.internal.catalog.Reading;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.query.AncestorRead;
import dev.kindred.datastore.internal.query.KnownPlans;
import dev.kindred.datastore.internal.query.QueryContext;
import dev.kindred.datastore.internal.query.QueryCost;
import dev.kindred.datastore.internal.query.QueryResults;
import java.util.Map;

/** One transaction's reads by query: what a query sees of the transaction, and what the transaction learns from it. */
final class QueryReads implements QueryContext {
    private final EngineTransaction transaction;
    private final Engine engine;

    private final boolean internal;

    /** @param internal whether the datastore asks for itself, and so sees all that is stored or written */
    QueryReads(EngineTransaction transaction, boolean internal) {
        this.internal = internal;
        this.transaction = transaction;
        this.engine = transaction.engine;
    }

    Results open(Query query, Runnable onClose) {
        return new QueryResults(query, this, onClose);
    }

    long count(Query query) {
        Query counted = query.projection().isEmpty() ? query.keysOnly() : query;
        // In strict mode a sort also drops the entities that lack its property.
        boolean sortsMatter = engine.settings.strict() && !query.sorts().isEmpty();
        if (query.start() == null && query.end() == null && !query.isDistinct() && !sortsMatter) {
            counted = counted.inAnyOrder();
        }
        return QueryResults.count(counted, this);
    }

    @Override
    public View view() {
        return transaction.view;
    }

    @Override
    public Lifetimes lifetimes() {
        return internal ? Lifetimes.endless() : transaction.lifetimes();
    }

    @Override
    public KnownPlans plans() {
        return internal ? new KnownPlans() : engine.plans;
    }

    @Override
    public Settings settings() {
        return internal ? engine.settings.withStrict(false) : engine.settings;
    }

    @Override
    public Reading reading() {
        return transaction.reading();
    }

    @Override
    public void checkTerms(Query query, Overlay overlay) {
        engine.vocabulary.checkKeyRule(view().catalog(), query.kind());
        Map<String, ValueType> doubtful = reading().doubtful(query.kind());
        if (!internal && !doubtful.isEmpty()) {
            engine.types.before(query, doubtful, view(), overlay.hides());
        }
    }

    @Override
    public Overlay overlay(Query query) {
        if (Metadata.isQueryable(query.kind())) {
            return new Overlay(MetadataEntities.of(query, view()), key -> false, 0);
        }
        return transaction.writes.isEmpty() || !(internal || transaction.seesOwnWrites())
                ? Overlay.NONE
                : transaction.writes.overlay(query, reading().forQueries());
    }

    @Override
    public void loaded(StoredEntity entity) {
        if (!transaction.readOnly) {
            transaction.reads.remember(entity);
        }
    }

    @Override
    public void readByAncestor(AncestorRead read) {
        if (!transaction.readOnly) {
            transaction.guard(read);
        }
    }

    @Override
    public void finished(QueryCost cost) {
        engine.meter.queried(cost);
        if (cost.lacked() != null) {
            engine.indexes.lacked(cost.lacked());
        }
    }
}
