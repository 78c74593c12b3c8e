package dev.kindred.datastore.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.ByteWriter;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.index.IndexRows;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The batch for some writes: entities, changed index entries, locators, stamps and the catalog, with conditions. */
final class WritePlan {
    private final Batch batch = new Batch();
    private final Leftovers leftovers = new Leftovers();
    private final Catalog catalog;
    private final Constraints constraints;
    private final long version;

    /**
     * @param handNumbered the written keys whose ids an allocator may yet reach
     * @param stored the entities that the writes replace, as read from {@code view}
     * @param verified if given, constraints are checked against it at once, and not only by the batch's conditions
     */
    WritePlan(
            Engine engine,
            Catalog base,
            ReadSet reads,
            Collection<Write> given,
            Set<Key> handNumbered,
            Map<Key, StoredEntity> stored,
            View view,
            @Nullable Snapshot verified) {
        List<Write> asked = new ArrayList<>(given.size());
        for (Write write : given) {
            engine.vocabulary.checkKeyRule(base, write.key().kind());
            asked.add(write.inTermsOf(base));
        }
        Collection<Write> writes = reads.verbatim ? asked : RevisionWrites.addedTo(asked, stored, base, view, batch);
        CatalogEditor editor = new CatalogEditor(base);
        Map<Key, Set<String>> names = new HashMap<>();
        long newest = 0;
        for (Write write : writes) {
            StoredEntity old = stored.get(write.key());
            if (old != null && write.expectation() != Write.Expectation.NOTHING) {
                throw write.expectation() == Write.Expectation.GENERATED
                        ? new ConflictException(write.key())
                        : Violations.alreadyExists(write.key());
            }
            newest = Math.max(newest, StoredEntity.versionOf(old));
            if (write.entity() != null) {
                names.put(write.key(), PropertyValues.names(write.entity()));
                editor.noteWrite(
                        write.entity(),
                        requireNonNull(names.get(write.key())),
                        old == null && handNumbered.contains(write.key()));
            }
        }
        Set<Key> alwaysStamped = engine.settings.strict() ? touchedGroups(reads, asked) : Set.of();
        alwaysStamped.forEach(root -> editor.noteNamespace(root.namespace()));
        List<Key> signed =
                reads.locks.toSign(!asked.isEmpty(), key -> names.containsKey(key) || stored.containsKey(key));
        signed.forEach(editor::noteLock);
        this.catalog = editor.finish(batch);
        signed.forEach(key -> reads.locks.sign(key, catalog, batch));
        this.version = engine.nextVersion(newest);
        this.constraints = new Constraints(catalog, batch);
        reads.addConditions(catalog, batch);

        Map<Key, Boolean> rootDeleted = new HashMap<>();
        for (Write write : writes) {
            StoredEntity old = stored.get(write.key());
            writeHead(write, old);
            if (old != null || write.entity() != null) {
                Entity before = old == null ? null : replaced(old, view);
                writeIndexes(write.key(), before, write.entity(), names.getOrDefault(write.key(), Set.of()));
                constraints.add(write.key(), before, write.entity());
                boolean isRoot = write.key().parent() == null;
                if (!isRoot || write.entity() == null) {
                    rootDeleted.merge(write.key().root(), isRoot, Boolean::logicalOr);
                }
            }
        }
        if (reads.verbatim) {
            constraints.waiveDependencies();
        }
        constraints.finish(verified);
        alwaysStamped.forEach(root -> rootDeleted.put(root, false));
        rootDeleted.forEach((root, deleted) -> writeStamp(root, deleted, verified));
    }

    /** On App Engine a commit moves the version of every group that it touched, even by a read or an idle delete. */
    private static Set<Key> touchedGroups(ReadSet reads, Collection<Write> writes) {
        Set<Key> roots = new HashSet<>(writes.isEmpty() ? Set.of() : reads.groups());
        writes.forEach(write -> roots.add(write.key().root()));
        roots.removeIf(root -> KeyPaths.encode(root).length > Limits.KEY_BYTES);
        return roots;
    }

    Batch batch() {
        return batch;
    }

    Leftovers leftovers() {
        return leftovers;
    }

    /** The catalog once the batch is committed. */
    Catalog catalog() {
        return catalog;
    }

    /** The stored entity as far as indexes know it. One that no index can list, such as a blob's part, stays unread. */
    private Entity replaced(StoredEntity old, View view) {
        KindInfo kind = requireNonNull(catalog.kind(old.key().kind()));
        return kind.hasIndexEntries()
                ? catalog.asRead(old.entity(view))
                : Entity.builder(old.key()).build();
    }

    private void writeHead(Write write, @Nullable StoredEntity old) {
        Key key = write.key();
        byte[] row = catalog.headRow(key);
        if (row == null) {
            return;
        }
        KindInfo kind = requireNonNull(catalog.kind(key.kind()));
        int namespace = catalog.namespaceId(key.namespace());
        boolean tooLong = row.length - Layout.entities(namespace, kind.id()).length > Limits.KEY_BYTES;
        if (tooLong && write.entity() != null) {
            throw new IllegalArgumentException(
                    "A key of kind %s, %d levels deep, is longer than %d bytes. Use shorter names or fewer levels (in JPA, @Unowned)."
                            .formatted(key.kind(), key.depth(), Limits.KEY_BYTES));
        }
        if (tooLong) {
            return;
        }
        batch.expect(row, old == null ? null : Bodies.versionPrefix(StoredEntity.versionOf(old)));
        if (old != null && write.entity() == null) {
            batch.delete(row);
            leftovers.delete(new Row(row, old.head()), batch);
            if (kind.locked()) {
                batch.delete(Layout.lock(namespace, key));
            }
        } else if (old != null) {
            Leftovers.deleteChunks(row, 0, Bodies.chunkCount(old.head()), batch);
        }
        if (write.entity() != null) {
            byte[] payload = Bodies.payload(
                    kind.renames().asStored(write.entity()),
                    name -> requireNonNull(kind.property(name)).id());
            Bodies.Body body = Bodies.encode(payload, version);
            batch.put(row, body.head());
            for (int i = 0; i < body.chunks().size(); i++) {
                batch.put(Layout.chunk(row, i), body.chunks().get(i));
            }
        }
    }

    private void writeIndexes(Key key, @Nullable Entity before, @Nullable Entity after, Set<String> namesAfter) {
        KindInfo kind = requireNonNull(catalog.kind(key.kind()));
        int namespace = catalog.namespaceId(key.namespace());
        IndexRows old = before == null ? null : IndexRows.ofStored(before, kind, namespace);
        IndexRows now = after == null ? null : new IndexRows(after, kind, namespace);
        Set<String> names = namesAfter;
        if (before != null && !namesAfter.containsAll(PropertyValues.names(before))) {
            names = new HashSet<>(PropertyValues.names(before));
            names.addAll(namesAfter);
        }
        Predicate<String> unchanged =
                name -> before != null && after != null && PropertyValues.areSame(before, after, name);
        for (String name : names) {
            PropertyInfo property = kind.property(name);
            // A catalog that lacks a stored property is stale, and its condition will fail.
            if (property != null
                    && property.has(PropertyInfo.INDEXED)
                    && !property.has(PropertyInfo.RETIRED)
                    && !unchanged.test(name)) {
                diff(old, now, rows -> rows.of(property), batch::delete, row -> batch.put(row.key(), row.value()));
            }
        }
        for (IndexInfo index : kind.indexes()) {
            if (before != null
                    && after != null
                    && !index.holdsPostings()
                    && index.columns().stream().allMatch(column -> unchanged.test(column.property()))) {
                continue;
            }
            if (index.isMaintained() && index.definition().unique()) {
                diff(old, now, rows -> rows.of(index), constraints::release, row -> constraints.claim(row, key, index));
            } else if (index.isMaintained()
                    && !(index.holdsPostings() && old != null && now != null && old.hasSameText(now))) {
                diff(old, now, rows -> rows.of(index), batch::delete, row -> batch.put(row.key(), row.value()));
            }
        }
    }

    private static void diff(
            @Nullable IndexRows before,
            @Nullable IndexRows after,
            Function<IndexRows, List<Row>> rowsOf,
            Consumer<byte[]> removed,
            Consumer<Row> added) {
        List<Row> now = after == null ? List.of() : rowsOf.apply(after);
        if (before == null) {
            now.forEach(added);
            return;
        }
        NavigableMap<byte[], byte[]> old = new TreeMap<>(ByteArrays.ORDER);
        rowsOf.apply(before).forEach(row -> old.put(row.key(), row.value()));
        for (Row row : now) {
            if (!Arrays.equals(old.get(row.key()), row.value())) {
                added.accept(row);
            }
        }
        now.forEach(row -> old.remove(row.key()));
        old.keySet().forEach(removed);
    }

    /** A group has a stamp whenever anything lies under its root. The stamp goes when root and all are deleted. */
    private void writeStamp(Key root, boolean rootDeleted, @Nullable Snapshot verified) {
        int namespace = catalog.namespaceId(root.namespace());
        byte[] row = Layout.group(namespace, root);
        if (rootDeleted) {
            List<Range> below = catalog.kindsUnder(root.kind()).stream()
                    .map(kind -> Range.prefixed(Layout.entity(namespace, kind.id(), root)))
                    .toList();
            if (verified == null || below.stream().allMatch(range -> batch.leavesEmpty(range, verified))) {
                below.forEach(batch::expectEmptyAfterwards);
                if (!below.isEmpty()) {
                    batch.delete(row);
                }
                return;
            }
        }
        // Two processes may pick the same version, and a stamp is written without being read.
        ByteWriter stamp = new ByteWriter().put(Bodies.versionPrefix(version));
        batch.put(
                row,
                stamp.bigEndian(ThreadLocalRandom.current().nextLong(), Long.BYTES)
                        .toArray());
    }
}
