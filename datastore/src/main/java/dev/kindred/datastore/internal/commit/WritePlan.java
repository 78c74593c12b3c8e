package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.index.IndexUpdate;
import dev.kindred.datastore.internal.index.IndexedEntity;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's batch for a commit: its rows, and the conditions under which they are right. {@link #build} lists the
 * steps. The batch rests on one catalog and on the stored entities that it is given, and is conditional on both, so a
 * plan made from stale ones is rejected by the store and does no harm.
 */
final class WritePlan {
    final Batch batch = new Batch();
    final OrphanChunks orphanChunks = new OrphanChunks();

    private final Commit commit;
    private final View view;
    private final Map<Key, StoredEntity> stored = new HashMap<>();
    /** The dotted names of each written entity's properties. */
    private final Map<Key, Set<String>> names = new HashMap<>();

    private Catalog catalog;
    private Collection<Write> writes;
    private Set<Key> touchedGroups = Set.of();

    private @Nullable Constraints constraints;
    private long version;

    /** @param replaced the stored entities under the written keys, as read from {@code view} */
    WritePlan(Commit commit, Catalog catalog, View view, List<@Nullable StoredEntity> replaced) {
        this.commit = commit;
        this.catalog = catalog;
        this.view = view;
        this.writes = commit.writes;
        for (StoredEntity old : replaced) {
            if (old != null) {
                stored.put(old.key(), old);
            }
        }
    }

    WritePlan build(Assumptions assumed) {
        useCurrentNames();
        addRevisions();
        checkNewKeys();
        updateCatalog();
        chooseVersion();
        guardReads();
        writeEntities();
        writeIndexes(assumed);
        stampGroups(assumed);
        commit.locks.addConditions(catalog, batch);
        return this;
    }

    boolean hasConstraints() {
        return requireNonNull(constraints).areConditions();
    }

    /** Throws the violation of a constraint for which the store would reject the batch, if the view shows one. */
    WritePlan verify() {
        requireNonNull(constraints).verify(view.snapshot());
        return this;
    }

    /** The catalog once the batch is committed. */
    Catalog catalog() {
        return catalog;
    }

    private void useCurrentNames() {
        List<Write> renamed = new ArrayList<>(writes.size());
        String checked = null;
        for (Write write : writes) {
            if (!write.key().kind().equals(checked)) {
                checked = write.key().kind();
                commit.context.localSchemas.checkKeyRule(catalog, checked);
            }
            renamed.add(write.withCurrentNames(catalog));
        }
        writes = renamed;
    }

    private void addRevisions() {
        if (!commit.policy.isVerbatim()) {
            writes = RevisionWrites.addedTo(writes, stored, catalog, view, batch);
        }
    }

    private void checkNewKeys() {
        for (Write write : writes) {
            if (write.expectation() != Write.Expectation.NOTHING && stored.containsKey(write.key())) {
                throw write.expectation() == Write.Expectation.GENERATED
                        ? new ConflictException(write.key())
                        : Violations.alreadyExists(write.key());
            }
        }
    }

    /** Gives numbers to what is new, and records the facts that this commit makes true. */
    private void updateCatalog() {
        CatalogEditor editor = new CatalogEditor(catalog);
        for (Write write : writes) {
            Key key = write.key();
            if (write.entity() != null) {
                Set<String> own = PropertyValues.names(write.entity());
                names.put(key, own);
                editor.noteWrite(write.entity(), own, commit.handNumbered.contains(key) && !stored.containsKey(key));
            }
        }
        touchedGroups = commit.policy.groupsToStamp(
                commit.reads.groups(), () -> commit.writes.stream().map(Write::key));
        touchedGroups.forEach(root -> editor.noteNamespace(root.namespace()));

        catalog = editor.finish(batch);
    }

    /** Whether a key is put, or deleted and has an entity. */
    private boolean changes(Key key) {
        return names.containsKey(key) || stored.containsKey(key);
    }

    private void chooseVersion() {
        long newest = 0;
        for (StoredEntity old : stored.values()) {
            newest = Math.max(newest, StoredEntity.versionOf(old));
        }
        version = commit.versionAbove(newest);
    }

    private void guardReads() {
        commit.reads.addConditions(catalog, batch);
    }

    private void writeEntities() {
        writes.forEach(write -> writeHead(write, stored.get(write.key())));
    }

    private void writeHead(Write write, @Nullable StoredEntity old) {
        Key key = write.key();
        byte[] row = catalog.headRow(key);
        if (row == null) {
            return;
        }
        KindInfo kind = requireNonNull(catalog.kind(key.kind()));
        int namespace = catalog.namespaceId(key.namespace());
        boolean tooLong = row.length > Limits.KEY_BYTES
                && row.length - Layout.entities(namespace, kind.id()).length > Limits.KEY_BYTES;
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
            orphanChunks.delete(new Row(row, old.head()), batch);

        } else if (old != null) {
            OrphanChunks.deleteChunks(row, 0, Bodies.chunkCount(old.head()), batch);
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

    /** The rows that follow from the entities, with the constraints that those rows keep. */
    private void writeIndexes(Assumptions assumed) {
        Constraints kept = new Constraints(catalog, batch);
        for (Write write : writes) {
            if (changes(write.key())) {
                writeIndexes(write.key(), write.entity(), kept);
            }
        }
        kept.addConditions(assumed);
        constraints = kept;
    }

    private void writeIndexes(Key key, @Nullable Entity after, Constraints kept) {
        KindInfo kind = requireNonNull(catalog.kind(key.kind()));
        int namespace = catalog.namespaceId(key.namespace());
        StoredEntity old = stored.get(key);
        // An entity that no index can list, such as a blob's part, stays unread.
        Entity before = old == null
                ? null
                : kind.hasIndexEntries()
                        ? catalog.asRead(old.entityOnce(view))
                        : Entity.builder(key).build();
        if (kind.hasIndexEntries()) {
            Set<String> all = names.getOrDefault(key, Set.of());
            if (before != null && !all.containsAll(PropertyValues.names(before))) {
                all = new HashSet<>(all);
                all.addAll(PropertyValues.names(before));
            }
            new IndexUpdate(
                            key,
                            kind,
                            before == null ? null : IndexedEntity.ofStored(before, kind, namespace),
                            after == null ? null : new IndexedEntity(after, kind, namespace))
                    .writeTo(kept, all);
        }
        kept.addIdentity(key, before, after);
        if (after != null && !commit.policy.isVerbatim()) {
            kept.addTargets(before, after);
        }
    }

    private void stampGroups(Assumptions assumed) {
        Map<Key, Boolean> rootDeleted = new HashMap<>();
        for (Write write : writes) {
            boolean isRoot = write.key().parent() == null;
            if ((!isRoot || write.entity() == null) && changes(write.key())) {
                rootDeleted.merge(write.key().root(), isRoot, Boolean::logicalOr);
            }
        }
        touchedGroups.forEach(root -> rootDeleted.put(root, false));
        rootDeleted.forEach((root, deleted) -> writeStamp(root, deleted, assumed));
    }

    /** A group has a stamp whenever anything lies under its root. The stamp goes when root and all are deleted. */
    private void writeStamp(Key root, boolean rootDeleted, Assumptions assumed) {
        int namespace = catalog.namespaceId(root.namespace());
        byte[] row = Layout.group(namespace, root);
        if (rootDeleted) {
            List<Range> below = catalog.kindsUnder(root.kind()).stream()
                    .map(kind -> Range.prefixed(Layout.entity(namespace, kind.id(), root)))
                    .toList();
            if (below.stream().allMatch(range -> assumed.leavesEmpty(range, batch))) {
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
