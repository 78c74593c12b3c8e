package dev.kindred.datastore.internal.catalog;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindFeatures;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One immutable version of the catalog.
 *
 * @param nextId the next free number for a namespace, kind or index
 * @param dropped the numbers of dropped namespaces whose rows have yet to be deleted
 * @param cache null unless processes share a memcached
 * @param expiring the kinds that {@linkplain #mayExpire may expire}, which follows from the others
 */
public record Catalog(
        long version,
        int nextId,
        Map<String, Integer> namespaces,
        Map<String, KindInfo> kinds,
        Set<Integer> dropped,
        @Nullable CacheState cache,
        boolean journaled,
        Set<String> expiring) {
    private static final int DEFAULT_NAMESPACE = 1;

    static final Catalog EMPTY =
            new Catalog(0, DEFAULT_NAMESPACE + 1, Map.of("", DEFAULT_NAMESPACE), Map.of(), Set.of(), null, false);

    Catalog(
            long version,
            int nextId,
            Map<String, Integer> namespaces,
            Map<String, KindInfo> kinds,
            Set<Integer> dropped,
            @Nullable CacheState cache,
            boolean journaled) {
        this(version, nextId, namespaces, kinds, dropped, cache, journaled, expiringAmong(kinds.values()));
    }

    private static Set<String> expiringAmong(Collection<KindInfo> kinds) {
        Set<String> expiring = new HashSet<>();
        for (boolean grown = true; grown; ) {
            grown = false;
            for (KindInfo kind : kinds) {
                if (kind.features().expiresAt() != null || !Collections.disjoint(expiring, kind.owners())) {
                    grown |= expiring.add(kind.name());
                }
            }
        }
        return expiring;
    }

    /** The same version with these kinds. */
    Catalog with(Map<String, KindInfo> others) {
        return new Catalog(version, nextId, namespaces, others, dropped, cache, journaled);
    }

    /** Being the time, it is also above the versions that a restored database has lost, which a process may still know. */
    long nextVersion() {
        return Math.max(version + 1, System.currentTimeMillis());
    }
    /** The next version, with the same kinds and namespaces. */
    Catalog next(@Nullable CacheState nextCache, boolean nextJournaled) {
        return new Catalog(nextVersion(), nextId, namespaces, kinds, dropped, nextCache, nextJournaled);
    }

    /** The namespace's number, or 0 if nothing was ever written in it. */
    public int namespaceId(String namespace) {
        return namespace.isEmpty() ? DEFAULT_NAMESPACE : namespaces.getOrDefault(namespace, 0);
    }

    /** Whether no namespace has been dropped since an earlier catalog. */
    public boolean keepsNamespacesOf(Catalog earlier) {
        return version == earlier.version || namespaces.entrySet().containsAll(earlier.namespaces.entrySet());
    }

    public @Nullable KindInfo kind(String name) {
        return kinds.get(name);
    }

    /** The key of an entity's head row, or null if its kind or namespace was never written. */
    public byte @Nullable [] headRow(Key key) {
        KindInfo kind = kinds.get(key.kind());
        int namespace = namespaceId(key.namespace());
        return kind == null || namespace == 0 ? null : Layout.entity(namespace, kind.id(), key);
    }

    /** The key of the row that leads from an id to its parent, or null if there can be none. */
    public byte @Nullable [] locatorRow(Key key) {
        KindInfo kind = kinds.get(key.kind());
        int namespace = namespaceId(key.namespace());
        return kind == null || namespace == 0 || !kind.located() ? null : Layout.locator(namespace, kind.id(), key);
    }

    /** What references and histories know an entity by: its key, or in a located kind its id, which survives a move. */
    public Key identityOf(Key key) {
        KindInfo kind = kinds.get(key.kind());
        return kind != null && kind.located() ? key.withParent(null) : key;
    }

    /** The row that must exist for a reference to hold, or null if the value can name no target. */
    public byte @Nullable [] targetRow(Key referrer, @Nullable Object value, String targetKind) {
        if (!(value instanceof Key target)
                || !target.kind().equals(targetKind)
                || !target.namespace().equals(referrer.namespace())) {
            return null;
        }
        byte[] locator = locatorRow(target);
        return locator == null ? headRow(target) : target.parent() == null ? locator : null;
    }

    /** The key of a group's stamp, or null if its namespace was never written. */
    public byte @Nullable [] groupRow(Key root) {
        int namespace = namespaceId(root.namespace());
        return namespace == 0 ? null : Layout.group(namespace, root);
    }

    /** Whether a lock may have a row: that of an entity, or for an incomplete key that of its whole kind. */
    public boolean mayBeLocked(Key name) {
        KindInfo kind = kinds.get(name.kind());
        return kind != null && (name.isComplete() ? kind.locked : kind.lockedWhole);
    }

    /** Whether no lock of a kind can have a row. */
    public boolean isNeverLocked(String name) {
        KindInfo kind = kinds.get(name);
        return kind == null || !(kind.locked || kind.lockedWhole);
    }

    /** The kinds that have been written anywhere under a key of the given kind. */
    public List<KindInfo> kindsUnder(String ancestorKind) {
        List<KindInfo> under = new ArrayList<>(kinds.values());
        under.removeIf(kind -> !kind.ancestors().contains(ancestorKind));
        return under;
    }

    /** A stored entity under the current names of its properties. */
    public Entity asRead(Entity stored) {
        KindInfo kind = kinds.get(stored.key().kind());
        return kind == null ? stored : kind.renames.asRead(stored);
    }

    /** An entity that is to be written, under the current names of its properties. */
    public Entity asWritten(Entity given) {
        KindInfo kind = kinds.get(given.key().kind());
        return kind == null ? given : kind.renames.asWritten(given);
    }

    public boolean declares(Index index) {
        KindInfo kind = kinds.get(index.kind());
        return kind != null && kind.index(index.withNames(kind::columnFor)) != null;
    }

    /** Whether some index holds folded text, which a release that knows no collations could not keep. */
    public boolean hasCollatedIndex() {
        return kinds.values().stream()
                .flatMap(kind -> kind.indexes().stream())
                .anyMatch(index -> index.definition().isCollated());
    }

    public boolean owns(String parentKind, String childKind) {
        KindInfo child = kinds.get(childKind);
        return child != null && child.owners().contains(parentKind);
    }

    public KindFeatures features(String kind) {
        KindInfo info = kinds.get(kind);
        return info == null ? KindFeatures.NONE : info.features();
    }

    /** Whether the entities of a kind can expire, or those of a kind that owns it at any depth. */
    public boolean mayExpire(String kind) {
        return !expiring.isEmpty() && expiring.contains(kind);
    }

    /** Makes a batch conditional on this version. */
    public void guard(Batch batch) {
        batch.expectEpoch(Layout.catalogVersion(), version == 0 ? null : Bodies.versionPrefix(version));
    }
}
