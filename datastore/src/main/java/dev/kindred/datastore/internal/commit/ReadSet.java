package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.query.AncestorRead;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has read, and so what must not have changed when it commits.
 *
 * <p>A read by ancestor is guarded by its group's stamp, which every write below the root replaces. A changed stamp is
 * no conflict yet: the read is repeated, and if it gives the same result, the commit is tried again on the new stamp.
 */
public final class ReadSet {

    public final LockSet locks = new LockSet();

    private static final long CACHED_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 256);
    private static final int BYTES_PER_ENTITY = 100;

    /** The version that was read under each key; 0 for no entity. */
    private final Map<Key, Long> versions = new LinkedHashMap<>();

    private final Set<Key> idsNotFound = new LinkedHashSet<>();
    private final List<AncestorRead> ancestorReads = new ArrayList<>();
    /** The subtrees of deleted entities that were not looked for, since the catalog allowed for none. */
    private final List<Subtree> impossible = new ArrayList<>();

    private final Map<Key, StoredEntity> cache = new HashMap<>();
    private long cachedBytes;
    /** Set once queries have loaded more than the cache holds; any entity may then have been among it. */
    private boolean cacheOverflowed;

    private final Map<Key, byte @Nullable []> stamps = new HashMap<>();
    private final Map<Key, Long> rootVersions = new HashMap<>();
    /** The groups in which any write at all is a conflict. */
    private final Map<Key, GroupVersion> groups = new LinkedHashMap<>();

    /** Reads by key, in one round trip at most. */
    public List<@Nullable StoredEntity> read(View view, List<Key> keys) {
        List<@Nullable StoredEntity> found = lookUp(view, keys);
        for (int i = 0; i < keys.size(); i++) {
            StoredEntity stored = found.get(i);
            versions.put(keys.get(i), StoredEntity.versionOf(stored));
            if (stored != null) {
                remember(stored);
            }
        }
        return found;
    }

    /** What the snapshot holds under the keys, without counting that as read. */
    public List<@Nullable StoredEntity> lookUp(View view, List<Key> keys) {
        if (cache.isEmpty() && versions.isEmpty()) {
            return view.getAll(keys);
        }
        List<@Nullable StoredEntity> found = new ArrayList<>(keys.size());
        List<Key> unknown = new ArrayList<>();
        for (Key key : keys) {
            StoredEntity known = cache.get(key);
            found.add(known);
            if (known == null && !wasAbsent(key)) {
                unknown.add(key);
            }
        }
        if (!unknown.isEmpty()) {
            Iterator<@Nullable StoredEntity> fetched = view.getAll(unknown).iterator();
            for (int i = 0; i < keys.size(); i++) {
                if (found.get(i) == null && !wasAbsent(keys.get(i))) {
                    found.set(i, fetched.next());
                }
            }
        }
        return found;
    }

    private boolean wasAbsent(Key key) {
        return versions.getOrDefault(key, -1L) == 0;
    }

    public void remember(StoredEntity stored) {
        if (cachedBytes > CACHED_BYTES || Bodies.chunkCount(stored.head()) > 0) {
            cacheOverflowed = true;
        } else if (cache.putIfAbsent(stored.key(), stored) == null) {
            cachedBytes += BYTES_PER_ENTITY + stored.head().length;
        }
    }

    /** Counts an entity that is being written as read, if a query has loaded it. */
    void noteOverwritten(Key key, @Nullable StoredEntity stored) {
        if (stored != null && (cacheOverflowed || cache.containsKey(key))) {
            versions.put(key, StoredEntity.versionOf(stored));
        }
    }

    public boolean hasRead(Key key) {
        return versions.containsKey(key);
    }

    public void noteIdNotFound(Key id) {
        idsNotFound.add(id);
    }

    public void add(AncestorRead read) {
        ancestorReads.add(read);
    }

    public void noteImpossible(Subtree subtree) {
        impossible.add(subtree);
    }

    /** Whether conditions on rows can guard all that was read, although the catalog has changed since. */
    boolean isGuardedUnder(Catalog later, Catalog seen) {
        // What was read in a namespace that has been dropped since has no row to make a condition of.
        return later.version() == seen.version()
                || (later.keepsNamespacesOf(seen)
                        && impossible.stream().noneMatch(subtree -> subtree.isPossible(later)));
    }

    public Set<Key> groups() {
        return groups.keySet();
    }

    /** Has the commit check that nothing was written in a group since {@code view}, or since it was first guarded. */
    public GroupVersion guardGroup(View view, Key root) {
        return groups.computeIfAbsent(
                root, unused -> GroupVersion.read(view, List.of(root)).get(0));
    }

    /** Throws a conflict if a guarded group has changed by the time of a later view, and guards more groups from it. */
    public void extendGroups(View later, Collection<Key> more) {
        List<Key> roots = Stream.concat(groups.keySet().stream(), more.stream()).toList();
        List<GroupVersion> now = GroupVersion.read(later, roots);
        for (int i = 0; i < roots.size(); i++) {
            GroupVersion before = groups.putIfAbsent(roots.get(i), now.get(i));
            if (before != null && !before.equals(now.get(i))) {
                throw new ConflictException(roots.get(i));
            }
        }
    }

    /** Reads the stamps that guard the reads by ancestor. Only a transaction that writes pays for this. */
    void readGuards(View view) {
        if (ancestorReads.isEmpty()) {
            return;
        }
        List<Key> roots = ancestorReads.stream()
                .map(read -> read.ancestor().root())
                .distinct()
                .toList();
        List<byte @Nullable []> found = view.rowsOf(roots, Catalog::groupRow);
        for (int i = 0; i < roots.size(); i++) {
            stamps.put(roots.get(i), found.get(i));
        }
        // A write to the root itself leaves the stamp alone.
        List<Key> included = ancestorReads.stream()
                .filter(read -> read.includesAncestor() && read.ancestor().parent() == null)
                .map(AncestorRead::ancestor)
                .toList();
        List<@Nullable StoredEntity> stored = view.getAll(included);
        for (int i = 0; i < included.size(); i++) {
            rootVersions.put(included.get(i), StoredEntity.versionOf(stored.get(i)));
        }
    }

    /** A row that the catalog has no place for needs no condition: the catalog's own covers it. */
    void addConditions(Catalog catalog, Batch batch) {
        BiConsumer<Key, Long> expectVersion = (key, version) ->
                expect(batch, catalog.headRow(key), version == 0 ? null : Bodies.versionPrefix(version));
        versions.forEach(expectVersion);
        rootVersions.forEach(expectVersion);
        stamps.forEach((root, stamp) -> expect(batch, catalog.groupRow(root), stamp));
        groups.forEach((root, group) -> {
            expectVersion.accept(root, group.root());
            expect(batch, catalog.groupRow(root), group.stampBytes());
        });
        idsNotFound.forEach(id -> expect(batch, catalog.locatorRow(id), null));
        locks.addConditions(catalog, batch);
    }

    private static void expect(Batch batch, byte @Nullable [] row, byte @Nullable [] prefix) {
        if (row != null) {
            batch.expect(row, prefix);
        }
    }

    /** Throws a conflict if a later view differs in anything that was read, and else moves the guards up to it. */
    void revalidate(View later) {
        extendGroups(later, List.of());
        locks.revalidate(later);
        List<Key> keys = List.copyOf(versions.keySet());
        List<@Nullable StoredEntity> now = later.getAll(keys);
        for (int i = 0; i < keys.size(); i++) {
            if (StoredEntity.versionOf(now.get(i)) != requireNonNull(versions.get(keys.get(i)))) {
                throw new ConflictException(keys.get(i));
            }
        }
        for (Key found : later.locateAll(List.copyOf(idsNotFound))) {
            if (found != null) {
                throw new ConflictException(found);
            }
        }
        for (Subtree subtree : impossible) {
            if (subtree.isPossible(later.exactCatalog())) {
                ancestorReads.add(subtree);
                // The group's stamp may have been read for another reason, and then says nothing of this subtree.
                stamps.remove(subtree.ancestor().root());
            }
        }
        impossible.removeIf(subtree -> subtree.isPossible(later.exactCatalog()));
        // The guards come from the same view as the repeated reads.
        Map<Key, byte @Nullable []> oldStamps = new HashMap<>(stamps);
        Map<Key, Long> oldRoots = new HashMap<>(rootVersions);
        readGuards(later);
        for (AncestorRead read : ancestorReads) {
            Key root = read.ancestor().root();
            boolean untouched = Arrays.equals(oldStamps.get(root), stamps.get(root))
                    && Objects.equals(oldRoots.get(root), rootVersions.get(root));
            if (!untouched && !read.isSameIn(later)) {
                throw new ConflictException(read.ancestor());
            }
        }
    }

    /** Some key that was read. */
    Optional<Key> anyKey() {
        return Stream.concat(versions.keySet().stream(), groups.keySet().stream())
                .findFirst();
    }
}
