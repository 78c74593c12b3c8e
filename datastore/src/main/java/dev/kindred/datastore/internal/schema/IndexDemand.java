package dev.kindred.datastore.internal.schema;

import dev.kindred.datastore.Collation;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.LocalCatalog;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.query.LackedIndexes;
import dev.kindred.datastore.internal.query.QueryCost;
import dev.kindred.datastore.internal.query.QueryResults;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Range;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Declares the indexes that queries need and nobody has declared.
 *
 * <p>For queries that are known beforehand it does so at once. For those that it sees running, it adds up the rows that
 * each missing index would have spared them. Building one reads its whole kind, so it waits until the queries have wasted
 * as much: a rare or cheap query never gets an index, and a frequent one wastes little more than the build costs.
 */
public final class IndexDemand {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int QUERIES_BEFORE_BUILDING = 3;

    /** Below this for each query, an index would cost writers about what it saves readers. */
    private static final int WASTE_OF_A_QUERY = 32;

    private static final int WASTE_BEFORE_BUILDING = 1_000;

    /** Each index slows every write, so queries that are put together at will must not add them without end. */
    private static final int MOST_COMPOSITE_INDEXES = 32;

    private static final int MOST_TALLIES = 10_000;

    private final StoreContext context;
    private final SchemaManager schema;
    private final Scheduler.Job job;
    private final Map<Index, WastedReads> tallies = new ConcurrentHashMap<>();

    /** The indexes to decide on, each with the namespace of its last query. */
    private final Map<Index, String> due = new ConcurrentHashMap<>();

    /** What queries have wasted for want of one index. */
    private static final class WastedReads {
        final AtomicLong queries = new AtomicLong();
        final AtomicLong wasted = new AtomicLong();
        volatile long nextDecision = WASTE_BEFORE_BUILDING;
    }

    public IndexDemand(StoreContext context, SchemaManager schema) {
        this.context = context;
        this.schema = schema;
        this.job = context.scheduler.job(Duration.ZERO, "An index that queries lack was not declared", () -> {
            decide();
            return null;
        });
    }

    public void declareFor(Collection<Query> queries) {
        List<LackedIndexes> lacks = new ArrayList<>();
        for (Query query : queries) {
            QueryCost cost = QueryResults.foresee(query, localCatalog(), context.policy.mode());
            cost.indexes().forEach(context.usage::needed);
            if (cost.lacked() != null) {
                lacks.add(cost.lacked());
            }
        }
        lacks.sort(Comparator.comparingInt(LackedIndexes::width).reversed());
        for (LackedIndexes lacked : lacks) {
            KindInfo kind = localCatalog().forQueries().kind(lacked.kind());
            if (kind != null) {
                lacked.best(kind, column -> true, index -> isAffordable(kind, index))
                        .forEach(this::declare);
            }
        }
    }

    /** Hears of each query that has ended. */
    public void note(QueryCost cost) {
        LackedIndexes lacked = cost.lacked();
        boolean always = lacked != null && context.settings.buildsLackedIndexes();
        if (lacked == null || !(always || (cost.wasted() >= WASTE_OF_A_QUERY && context.settings.backgroundWrites()))) {
            return;
        }
        KindInfo kind = localCatalog().forQueries().kind(lacked.kind());
        if (kind == null) {
            return;
        }
        if (tallies.size() > MOST_TALLIES) {
            tallies.clear();
        }
        for (Index index : lacked.best(
                kind,
                column -> always || kind.takesOnDemand(column),
                index -> (always || context.policy.buildsOnDemand(index)) && isAffordable(kind, index))) {
            WastedReads tally = tallies.computeIfAbsent(index, unused -> new WastedReads());
            long queries = tally.queries.incrementAndGet();
            if (tally.wasted.addAndGet(cost.wasted()) >= tally.nextDecision
                    || (always && queries >= QUERIES_BEFORE_BUILDING)) {
                due.put(index, lacked.namespace());
                // The query's thread may hold the last connection.
                job.wake();
            }
        }
    }

    /** Declares the indexes that have become worth building. */
    public synchronized void decide() {
        for (Index index : List.copyOf(due.keySet())) {
            String namespace = due.remove(index);
            WastedReads tally = tallies.get(index);
            KindInfo kind = context.catalogs.latest().kind(index.kind());
            if (namespace != null
                    && tally != null
                    && kind != null
                    && isAffordable(kind, index)
                    && keepsBeingLacked(index, tally)
                    && (context.settings.buildsLackedIndexes() || outweighsBuild(tally, kind, namespace))) {
                tallies.remove(index);
                declare(index);
                LOG.log(
                        System.Logger.Level.INFO,
                        "Building the index {0}, which queries keep lacking. To declare it on the class: {1}",
                        index,
                        index.toAnnotation());
            }
        }
    }

    /** The store's record counts too, since a short-lived program may run its query once in each process. */
    private boolean keepsBeingLacked(Index index, WastedReads tally) {
        if (tally.queries.get() >= QUERIES_BEFORE_BUILDING) {
            return true;
        }
        IndexSuggestion recorded = context.usage.usage().lacked().get(index);
        return recorded != null && recorded.queries() >= QUERIES_BEFORE_BUILDING;
    }

    /** Looks only as far into the kind as queries have wasted, and again once that has doubled. */
    private boolean outweighsBuild(WastedReads tally, KindInfo kind, String namespace) {
        long wasted = tally.wasted.get();
        tally.nextDecision = 2 * wasted;
        try (View view = context.catalogs.briefView()) {
            Range entities = Range.prefixed(Layout.entities(view.catalog().namespaceId(namespace), kind.id()));
            return view.snapshot().rowAt(entities, 2 * wasted) == null;
        }
    }

    private LocalCatalog localCatalog() {
        return context.localSchemas.of(context.catalogs.latest());
    }

    private void declare(Index index) {
        schema.declare(List.of(KindSchema.of(index.kind()).withIndex(index)));
    }

    /** Two lists in one index multiply its entries, up to where writes are refused. */
    private boolean isAffordable(KindInfo kind, Index index) {
        long lists = index.columns().stream()
                .map(column -> kind.property(Collation.propertyOf(column.property())))
                .filter(property -> property != null && property.mayBeList())
                .count();
        long composites = kind.indexes().stream()
                .filter(each -> each.columns().size() > 1)
                .count();
        return lists < 2
                && (index.columns().size() == 1 || composites < MOST_COMPOSITE_INDEXES)
                && !shutsOutOlderReleases(kind, index);
    }

    /** Only a declaration, of an index or of a property's collation, may raise the format of a store that has data. */
    private boolean shutsOutOlderReleases(KindInfo kind, Index index) {
        Catalog catalog = context.catalogs.latest();
        return index.isCollated()
                && index.columns().stream()
                        .map(Sort::property)
                        .anyMatch(column -> !column.equals(kind.columnFor(Collation.propertyOf(column))))
                && !catalog.journaled()
                && !catalog.hasCollatedIndex()
                && catalog.kinds().values().stream().anyMatch(KindInfo::populated);
    }
}
