package dev.kindred.datastore.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CollationChange;
import dev.kindred.datastore.internal.catalog.Declarations;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.RevisionEntities;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.index.IndexWorker;
import dev.kindred.datastore.internal.text.Languages;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Declares, retracts and truncates whole kinds. Each is one change to the catalog, after which indexes are filled or
 * emptied in the background.
 */
public final class SchemaManager {
    public final IndexWorker indexWorker;
    private final StoreContext context;

    public SchemaManager(StoreContext context) {
        this.context = context;
        this.indexWorker = new IndexWorker(
                context.catalogs,
                context.scheduler,
                () -> context.usage.statistics().commits());
    }

    public void declare(Collection<KindSchema> kinds) {
        kinds.stream()
                .map(kind -> kind.features().search())
                .filter(Objects::nonNull)
                .forEach(search -> Languages.require(search.language()));
        prepareCollations(kinds);
        Set<Index> unguarded =
                kinds.stream().flatMap(this::newReferencesWithoutIndex).collect(Collectors.toSet());
        Catalog after = context.catalogs.change((before, declarations, batch) -> {
            noteEmpty(kinds, false, declarations, batch);
            kinds.forEach(declarations::declare);
            if (context.policy.declaresReferences()) {
                kinds.forEach(declarations::releaseUndeclared);
            }
        });
        context.localSchemas.add(kinds);
        for (KindSchema kind : kinds) {
            KindInfo stored = requireNonNull(after.kind(kind.kind()));
            for (Index index : kind.indexes()) {
                IndexInfo info = stored.index(index.withNames(stored::columnFor));
                if (info != null) {
                    context.usage.needed(info.id());
                    if (IndexMaintainer.of(index).isConstraint() && info.state() != IndexStatus.State.READY) {
                        buildOrDrop(List.of(info.definition()));
                    }
                }
            }
        }
        if (!unguarded.isEmpty()) {
            indexWorker.finish(info -> unguarded.contains(info.definition()));
        }
        indexWorker.wake();
    }

    /** Where a property had no index yet, a delete finds none of its stored references until that is whole. */
    private Stream<Index> newReferencesWithoutIndex(KindSchema schema) {
        KindInfo kind = context.catalogs.latest().kind(schema.kind());
        return schema.references().keySet().stream()
                .map(name -> kind == null ? null : kind.property(kind.renames().current(name)))
                .filter(property -> property != null
                        && property.has(PropertyInfo.ON_DEMAND)
                        && property.hasHeld(ValueType.KEY)
                        && property.referencedKind() == null)
                .map(property -> Index.of(schema.kind(), Sort.asc(property.name())));
    }

    /** Builds the unique indexes that a change of collation needs, while the old ones still hold. */
    private void prepareCollations(Collection<KindSchema> kinds) {
        Catalog catalog = context.catalogs.refresh();
        List<Index> needed = new ArrayList<>();
        for (KindSchema schema : kinds) {
            KindInfo kind = catalog.kind(schema.kind());
            if (kind != null && kind.populated()) {
                for (Index index : new CollationChange(kind, schema).uniqueIndexes()) {
                    IndexInfo known = kind.index(index);
                    if (known == null || known.state() != IndexStatus.State.READY) {
                        needed.add(index);
                    }
                }
            }
        }
        if (!needed.isEmpty()) {
            context.catalogs.change((before, declarations, batch) -> needed.forEach(declarations::addIndex));
            buildOrDrop(needed);
        }
    }

    /** Only an empty kind can start or stop being located, and the catalog does not hear of a last entity's deletion.
     *
     * @param located whether the kinds to look at are located now
     */
    private void noteEmpty(Collection<KindSchema> kinds, boolean located, Declarations declarations, Batch batch) {
        Catalog catalog = context.catalogs.latest();
        for (KindSchema schema : kinds) {
            KindInfo kind = catalog.kind(schema.kind());
            if (schema.located() && kind != null && kind.located() == located && kind.populated()) {
                List<Range> all = catalog.namespaces().values().stream()
                        .map(namespace -> Range.prefixed(Layout.entities(namespace, kind.id())))
                        .toList();
                try (View view = context.catalogs.briefView()) {
                    if (all.stream().allMatch(range -> batch.leavesEmpty(range, view.snapshot()))) {
                        all.forEach(batch::expectEmptyAfterwards);
                        declarations.markUnpopulated(kind.name());
                    }
                }
            }
        }
    }

    /** A unique index guards nothing until it is whole, so the caller waits for it. */
    private void buildOrDrop(List<Index> indexes) {
        try {
            indexWorker.finish(info -> indexes.contains(info.definition()));
        } catch (ConstraintException e) {
            context.catalogs.change((before, declarations, batch) -> indexes.forEach(declarations::dropIndex));
            // The rows of an index with folded text keep older releases out until they are gone.
            indexWorker.finish(info -> indexes.contains(info.definition()));
            throw e;
        }
    }

    public void retract(Collection<KindSchema> kinds) {
        context.catalogs.change((before, declarations, batch) -> {
            noteEmpty(kinds, true, declarations, batch);
            kinds.stream().filter(kind -> before.kind(kind.kind()) != null).forEach(declarations::retract);
        });
        context.localSchemas.remove(kinds);
        indexWorker.wake();
    }

    public void truncate(Collection<String> kinds) {
        // Ids restart, and a new entity must not inherit the history of an old one.
        List<String> names = kinds.stream()
                .flatMap(kind -> Stream.of(kind, RevisionEntities.kindFor(kind)))
                .distinct()
                .toList();
        context.catalogs.change((before, declarations, batch) -> {
            for (String name : names) {
                KindInfo kind = before.kind(name);
                if (kind != null) {
                    declarations.markEmpty(name);
                    batch.delete(Layout.idCounter(name));
                    if (kind.populated()) {
                        kind.indexes().forEach(index -> batch.delete(Layout.indexProgress(index.id())));
                        boolean groupsEmpty =
                                before.kindsUnder(name).stream().allMatch(below -> names.contains(below.name()));
                        before.namespaces().values().forEach(id -> deleteRows(kind, id, groupsEmpty, batch));
                    }
                }
            }
        });
    }

    private static void deleteRows(KindInfo kind, int namespace, boolean groupsEmpty, Batch batch) {
        List<byte[]> prefixes = new ArrayList<>(List.of(
                Layout.entities(namespace, kind.id()),
                Layout.chunks(namespace, kind.id()),
                Layout.locators(namespace, kind.id())));
        kind.indexes().forEach(index -> prefixes.add(IndexMaintainer.prefixOf(index, namespace)));
        kind.properties().stream()
                .filter(PropertyInfo::hasOwnEntries)
                .forEach(property -> prefixes.add(Layout.index(namespace, property.indexId())));
        if (groupsEmpty) {
            prefixes.add(Layout.groups(namespace, kind.name()));
        }
        prefixes.forEach(prefix -> batch.deleteRange(Range.prefixed(prefix)));
    }
}
