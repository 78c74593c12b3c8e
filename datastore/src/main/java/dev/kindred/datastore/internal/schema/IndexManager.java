package dev.kindred.datastore.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.LocalCatalog;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.index.IndexWorker;
import dev.kindred.datastore.internal.query.QueryCost;
import dev.kindred.datastore.internal.query.QueryResults;
import dev.kindred.datastore.internal.usage.UsageCounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Lists indexes and drops them, and builds those that queries keep lacking. */
public final class IndexManager {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int QUERIES_BEFORE_BUILDING = 3;

    /** Each index slows every write, so queries that are put together at will must not add them without end. */
    private static final int MOST_INDEXES_OF_A_KIND = 32;

    private final StoreContext context;
    private final SchemaManager schema;
    private final Map<Index, AtomicInteger> lacks = new ConcurrentHashMap<>();

    public IndexManager(StoreContext context, SchemaManager schema) {
        this.schema = schema;
        this.context = context;
    }

    public List<IndexStatus> statuses() {
        UsageCounts usage = context.usage.usage();
        List<IndexStatus> statuses = new ArrayList<>();
        try (View view = context.catalogs.briefView()) {
            for (KindInfo kind : view.exactCatalog().kinds().values()) {
                for (IndexInfo index : kind.indexes()) {
                    statuses.add(new IndexStatus(
                            index.definition(),
                            index.state(),
                            index.state() == IndexStatus.State.BUILDING ? IndexWorker.entitiesDone(view, index) : 0,
                            IndexMaintainer.of(index).isConstraint() || kind.checksReference(index.definition()),
                            usage.lastNeeded().get(index.id()),
                            schema.indexWorker.problemOf(index)));
                }
            }
        }
        statuses.sort(
                Comparator.comparing((IndexStatus status) -> status.index().kind())
                        .thenComparing(status -> status.index().toString()));
        return statuses;
    }

    public List<IndexSuggestion> suggestions() {
        Catalog catalog = context.catalogs.refresh();
        return context.usage.usage().costliest().stream()
                .filter(lack -> !catalog.declares(lack.index()))
                .toList();
    }

    public void drop(Index index) {
        Catalog catalog = context.catalogs.refresh();
        if (!catalog.declares(index)) {
            throw new IllegalArgumentException(
                    "There is no index " + index + " to drop. indexes() lists those that exist.");
        }
        KindInfo kind = requireNonNull(catalog.kind(index.kind()));
        Index current = index.withNames(kind::columnFor);
        KindSchema dropped = KindSchema.of(kind.name()).withIndex(current);
        String first = current.columns().get(0).property();
        schema.retract(List.of(
                kind.checksReference(current)
                        ? dropped.withReference(
                                first, requireNonNull(kind.references().get(first)))
                        : dropped));
    }

    public void declareFor(Collection<Query> queries) {
        LocalCatalog localCatalog = context.localSchemas.of(context.catalogs.latest());
        List<KindSchema> lacking = new ArrayList<>();
        for (Query query : queries) {
            QueryCost cost = QueryResults.foresee(query, localCatalog, context.policy.mode());
            cost.indexes().forEach(context.usage::needed);
            Index index = cost.lacked();
            if (index != null && isAffordable(index)) {
                lacking.add(KindSchema.of(index.kind()).withIndex(index));
            }
        }
        if (!lacking.isEmpty()) {
            schema.declare(lacking);
        }
    }

    public void lacked(Index index) {
        if (context.settings.buildsLackedIndexes()
                && isAffordable(index)
                && (lacks.size() < 100 * UsageCounts.KEPT || lacks.containsKey(index))
                && lacks.computeIfAbsent(index, unused -> new AtomicInteger()).incrementAndGet()
                        == QUERIES_BEFORE_BUILDING) {
            // The query's thread may hold the last connection.
            context.scheduler.soon(() -> build(index));
        }
    }

    /** Two lists in one index multiply its entries, up to where writes are refused. */
    private boolean isAffordable(Index index) {
        KindInfo kind = context.catalogs.latest().kind(index.kind());
        return kind != null
                && !shutsOutOlderReleases(index)
                && kind.indexes().stream()
                                .filter(each -> each.columns().size() > 1)
                                .count()
                        < MOST_INDEXES_OF_A_KIND
                && index.columns().stream()
                                .map(column -> kind.property(Collation.propertyOf(column.property())))
                                .filter(property -> property != null && property.has(PropertyInfo.MULTIPLE))
                                .count()
                        < 2;
    }

    /** Only a declaration may raise the format of a store that has data. */
    private boolean shutsOutOlderReleases(Index index) {
        Catalog catalog = context.catalogs.latest();
        return index.isCollated()
                && !catalog.journaled()
                && !catalog.hasCollatedIndex()
                && catalog.kinds().values().stream().anyMatch(KindInfo::populated);
    }

    private void build(Index index) {
        try {
            context.checkOpen();
            schema.declare(List.of(KindSchema.of(index.kind()).withIndex(index)));
            LOG.log(
                    System.Logger.Level.INFO,
                    "Building the index {0}, which queries keep lacking. To declare it on the class: {1}",
                    index,
                    index.toAnnotation());
        } catch (DatastoreException | IllegalStateException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "The index " + index + " was not declared, and waits for its next queries",
                    e);
        } finally {
            lacks.remove(index);
        }
    }
}
