package dev.kindred.datastore.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.index.IndexWorker;
import dev.kindred.datastore.internal.usage.UsageCounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Lists indexes and drops them. */
public final class IndexManager {
    private final StoreContext context;
    private final SchemaManager schema;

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
                            index.isMaintained()
                                    && (IndexMaintainer.of(index).isConstraint()
                                            || kind.checksReference(index.definition())),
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
}
