package dev.kindred.datastore.internal.engine;

import static java.util.Objects.requireNonNull;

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
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.Reading;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.index.IndexWorker;
import dev.kindred.datastore.internal.query.QueryCost;
import dev.kindred.datastore.internal.query.QueryResults;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Lists indexes and drops them, and builds those that queries keep lacking. */
final class IndexAdministration {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int QUERIES_BEFORE_BUILDING = 3;

    /** Each index slows every write, so queries that are put together at will must not add them without end. */
    private static final int MOST_INDEXES_OF_A_KIND = 32;

    private final Engine engine;
    private final Map<Index, AtomicInteger> lacks = new ConcurrentHashMap<>();

    IndexAdministration(Engine engine) {
        this.engine = engine;
    }

    List<IndexStatus> statuses() {
        Usage usage = engine.meter.usage();
        List<IndexStatus> statuses = new ArrayList<>();
        try (View view = engine.catalogs.glance()) {
            for (KindInfo kind : view.exactCatalog().kinds().values()) {
                for (IndexInfo index : kind.indexes()) {
                    statuses.add(new IndexStatus(
                            index.definition(),
                            index.state(),
                            index.state() == IndexStatus.State.BUILDING ? IndexWorker.entitiesDone(view, index) : 0,
                            index.definition().unique() || kind.checksReference(index.definition()),
                            usage.lastNeeded().get(index.id()),
                            engine.indexWorker.problemOf(index)));
                }
            }
        }
        statuses.sort(
                Comparator.comparing((IndexStatus status) -> status.index().kind())
                        .thenComparing(status -> status.index().toString()));
        return statuses;
    }

    List<IndexSuggestion> suggestions() {
        Catalog catalog = engine.catalogs.refresh();
        return engine.meter.usage().costliest().stream()
                .filter(lack -> !catalog.declares(lack.index()))
                .toList();
    }

    void drop(Index index) {
        Catalog catalog = engine.catalogs.refresh();
        if (!catalog.declares(index)) {
            throw new IllegalArgumentException(
                    "There is no index " + index + " to drop. indexes() lists those that exist.");
        }
        KindInfo kind = requireNonNull(catalog.kind(index.kind()));
        Index current = index.withNames(kind.renames()::current);
        KindSchema dropped = KindSchema.of(kind.name()).withIndex(current);
        String first = current.columns().get(0).property();
        Administration.retract(
                engine,
                List.of(
                        kind.checksReference(current)
                                ? dropped.withReference(
                                        first, requireNonNull(kind.references().get(first)))
                                : dropped));
    }

    void declareFor(Collection<Query> queries) {
        Reading reading = engine.vocabulary.of(engine.catalogs.latest());
        List<KindSchema> lacking = new ArrayList<>();
        for (Query query : queries) {
            QueryCost cost = QueryResults.foresee(query, reading, engine.settings);
            cost.indexes().forEach(engine.meter::needed);
            Index index = cost.lacked();
            if (index != null && isModest(index)) {
                lacking.add(KindSchema.of(index.kind()).withIndex(index));
            }
        }
        if (!lacking.isEmpty()) {
            Administration.declare(engine, lacking);
        }
    }

    void lacked(Index index) {
        if (engine.settings.buildsLackedIndexes()
                && isModest(index)
                && (lacks.size() < 100 * Usage.KEPT || lacks.containsKey(index))
                && lacks.computeIfAbsent(index, unused -> new AtomicInteger()).incrementAndGet()
                        == QUERIES_BEFORE_BUILDING) {
            // The query's thread may hold the last connection.
            engine.scheduler.soon(() -> build(index));
        }
    }

    /** Two lists in one index multiply its entries, up to where writes are refused. */
    private boolean isModest(Index index) {
        KindInfo kind = engine.catalogs.latest().kind(index.kind());
        return kind != null
                && kind.indexes().stream()
                                .filter(each -> each.columns().size() > 1)
                                .count()
                        < MOST_INDEXES_OF_A_KIND
                && index.columns().stream()
                                .map(column -> kind.property(column.property()))
                                .filter(property -> property != null && property.has(PropertyInfo.MULTIPLE))
                                .count()
                        < 2;
    }

    private void build(Index index) {
        try {
            engine.checkOpen();
            Administration.declare(engine, List.of(KindSchema.of(index.kind()).withIndex(index)));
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
