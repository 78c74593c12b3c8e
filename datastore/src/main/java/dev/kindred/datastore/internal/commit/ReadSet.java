package dev.kindred.datastore.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.spi.Batch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a transaction has read, and so what must not have changed when it commits. An entity is either guarded, or merely
 * loaded, and then guarded if it is written. A lock moves the snapshot on; the earliest read of an entity is what counts.
 */
public final class ReadSet {
    public final QueryGuards queries = new QueryGuards();

    /** The guarded version under each key; 0 for no entity. */
    private final Map<Key, Long> versions = new LinkedHashMap<>(4);

    private Set<Key> idsNotFound = Collections.emptySet();

    /** The groups in which any write at all is a conflict. */
    private Map<Key, GroupVersion> groups = Collections.emptyMap();

    /** These count as loaded. */
    private final SnapshotEntities present = new SnapshotEntities();

    /** The versions that were loaded from earlier snapshots. */
    private Map<Key, Long> loaded = Collections.emptyMap();

    /** The versions that had been read of the entities which a refreshing lock found changed. */
    private Map<Key, Long> superseded = Collections.emptyMap();

    /** Set once more was loaded than could be listed; any entity of the present snapshot may then have been among it. */
    private boolean overflowed;

    /** The earliest snapshot of which that is true, if it is not the present one, and the keys that were read anew since. */
    private @Nullable View unlisted;

    private Set<Key> renewed = Collections.emptySet();

    /** The catalog of the first snapshot, once there has been another. */
    private @Nullable Catalog firstCatalog;

    /** What takes back the guards of a trial, while one is under way. */
    private @Nullable List<Runnable> undo;

    /** Reads by key, in one round trip at most. */
    public List<@Nullable StoredEntity> read(View view, List<Key> keys) {
        return read(view, keys, true);
    }

    public List<@Nullable StoredEntity> read(View view, List<Key> keys, boolean guarded) {
        List<@Nullable StoredEntity> found = lookUp(view, keys);
        for (int i = 0; i < keys.size(); i++) {
            Key key = keys.get(i);
            StoredEntity stored = found.get(i);
            boolean listed = present.add(key, stored);
            if (guarded) {
                note(versions, key, StoredEntity.versionOf(stored));
            } else if (!listed) {
                loaded = Mutable.map(loaded);
                note(loaded, key, StoredEntity.versionOf(stored));
            }
        }
        return found;
    }

    private void note(Map<Key, Long> into, Key key, long version) {
        if (into.putIfAbsent(key, version) == null && undo != null) {
            undo.add(() -> into.remove(key));
        }
    }

    /** What the snapshot holds under the keys, without counting that as read. */
    public List<@Nullable StoredEntity> lookUp(View view, List<Key> keys) {
        return present.lookUp(view, keys);
    }

    /** Counts an entity of the present snapshot as loaded. */
    public void remember(StoredEntity stored) {
        overflowed |= !present.add(stored.key(), stored);
    }

    public void rememberScanned(List<StoredEntity> stored) {
        overflowed |= !present.addScanned(stored);
    }

    public boolean hasRead(Key key) {
        return versions.containsKey(key);
    }

    /** Whether an entity was read under the key, so that writing there gives no new id. */
    public boolean hasFound(Key key) {
        return versions.getOrDefault(key, 0L) != 0;
    }

    /** Whether the transaction may have seen the entity in an earlier snapshot. */
    public boolean mayHaveSeen(Key key) {
        return hasRead(key) || loaded.containsKey(key) || unlisted != null;
    }

    public void noteIdNotFound(Key id) {
        idsNotFound = Mutable.set(idsNotFound);
        if (idsNotFound.add(id) && undo != null) {
            undo.add(() -> idsNotFound.remove(id));
        }
    }

    /** Stops guarding what has been read of an entity. */
    public void forget(Key key) {

        versions.remove(key);
        loaded.remove(key);
        present.remove(key);
        if (unlisted != null) {
            renewed = Mutable.set(renewed);
            renewed.add(key);
        }
    }

    /**
     * Hears that the snapshot is about to be replaced, and says whether the old one has to stay open.
     *
     * @param stillRead whether a query goes on loading entities from it
     */
    public boolean leave(View view, boolean stillRead) {
        boolean kept = needsSnapshot(stillRead);
        unlisted = kept ? view : unlisted;
        firstCatalog = firstCatalog != null ? firstCatalog : view.catalog();
        loaded = Mutable.map(loaded);
        present.retire(loaded::putIfAbsent);
        overflowed = false;
        queries.noteNewSnapshot();
        return kept;
    }

    /** Whether only the present snapshot can tell later what was loaded from it. */
    public boolean needsSnapshot(boolean stillRead) {
        return unlisted == null && (overflowed || stillRead);
    }

    public boolean hasMoved() {
        return firstCatalog != null;
    }

    /** Begins reads that may yet be taken back. They must be the first from their snapshot that are not of locked entities. */
    public void beginTrial() {
        undo = new ArrayList<>();
    }

    public void endTrial(boolean keep) {
        if (!keep) {
            requireNonNull(undo).forEach(Runnable::run);
            present.clear();
            overflowed = false;
            queries.discardLatest();
        }
        undo = null;
    }

    /** Hears what a former holder's commit, which no snapshot shows yet, makes of a locked entity. */
    public void handOver(StoredEntity stored) {
        present.handOver(stored);
    }

    /** Takes back what locking an entity has done. */
    public void noteUnlocked(Key key) {
        forget(key);
        present.noteUnlocked(key);
    }

    /**
     * Guards entities that have been locked, as they were first read.
     *
     * @param renews hears of each that has changed since, and says whether it is guarded as it is now instead
     */
    public void guardLocked(View view, List<Key> keys, Predicate<Key> renews) {
        List<@Nullable StoredEntity> found = lookUp(view, keys);
        Map<Key, Long> outdated = outdatedVersions(keys, found);
        for (int i = 0; i < keys.size(); i++) {
            Key key = keys.get(i);
            long now = StoredEntity.versionOf(found.get(i));
            Long before = outdated.get(key);
            if (before != null && before != 0) {
                superseded = Mutable.map(superseded);
                superseded.putIfAbsent(key, before);
            }
            if (before != null && !renews.test(key)) {
                versions.put(key, before);
            } else {
                forget(key);
                versions.put(key, now);
            }
            present.add(key, found.get(i));
        }
    }

    public boolean isSuperseded(Key key) {
        return superseded.containsKey(key);
    }

    /** Such an entity as it had been read, if that is still known. */
    public Optional<Entity> superseded(View view, Key key) {
        long version = requireNonNull(superseded.get(key));
        StoredEntity kept = present.earlier(key);
        if (StoredEntity.versionOf(kept) == version) {
            return Optional.of(requireNonNull(kept).entity(view));
        }
        return Optional.ofNullable(unlisted)
                .flatMap(old -> Optional.ofNullable(old.getAll(List.of(key)).get(0))
                        .filter(stored -> StoredEntity.versionOf(stored) == version)
                        .map(stored -> stored.entity(old)));
    }

    /** The versions in which entities were, or may have been, seen before they became what they are now. */
    private Map<Key, Long> outdatedVersions(List<Key> keys, List<@Nullable StoredEntity> now) {
        if (!hasMoved()) {
            return Map.of();
        }
        Map<Key, Long> outdated = new HashMap<>();
        List<Key> possible = unlisted == null
                ? List.of()
                : keys.stream().filter(key -> !renewed.contains(key)).toList();
        if (!possible.isEmpty()) {
            Iterator<@Nullable StoredEntity> old =
                    requireNonNull(unlisted).getAll(possible).iterator();
            possible.forEach(key -> outdated.put(key, StoredEntity.versionOf(old.next())));
        }
        for (int i = 0; i < keys.size(); i++) {
            Key key = keys.get(i);
            Long current = StoredEntity.versionOf(now.get(i));
            outdated.remove(key, current);
            for (Map<Key, Long> seen : List.of(loaded, versions)) {
                if (!seen.getOrDefault(key, current).equals(current)) {
                    outdated.put(key, seen.get(key));
                }
            }
        }
        return outdated;
    }

    /** Guards the entities that are being written, if they were loaded, and throws a conflict if one has changed since. */
    void noteOverwritten(List<Key> keys, List<@Nullable StoredEntity> stored) {
        Map<Key, Long> outdated = outdatedVersions(keys, stored);
        for (int i = 0; i < keys.size(); i++) {
            Key key = keys.get(i);
            long now = StoredEntity.versionOf(stored.get(i));
            if (outdated.containsKey(key)) {
                throw new ConflictException(key);
            }
            if (present.contains(key) || loaded.containsKey(key) || ((overflowed || unlisted != null) && now != 0)) {
                versions.put(key, now);
            }
        }
    }

    /** Whether conditions on rows can guard all that was read, although the catalog has changed since. */
    boolean isGuardedUnder(Catalog later, Catalog seen) {
        // What was read in a namespace that has been dropped since has no row to make a condition of.
        return later.keepsNamespacesOf(firstCatalog != null ? firstCatalog : seen) && queries.areGuardedByRows(later);
    }

    public Set<Key> groups() {
        return groups.keySet();
    }

    /** Has the commit check that nothing was written in a group since {@code view}, or since it was first guarded. */
    public GroupVersion guardGroup(View view, Key root) {
        groups = Mutable.map(groups);
        return groups.computeIfAbsent(
                root, unused -> GroupVersion.read(view, List.of(root)).get(0));
    }

    /** Throws a conflict if a guarded group has changed by the time of a later view, and guards more groups from it. */
    public void extendGroups(View later, Collection<Key> more) {
        List<Key> roots = Stream.concat(groups.keySet().stream(), more.stream()).toList();
        List<GroupVersion> now = GroupVersion.read(later, roots);
        groups = Mutable.map(groups);
        for (int i = 0; i < roots.size(); i++) {
            GroupVersion before = groups.putIfAbsent(roots.get(i), now.get(i));
            if (before != null && !before.equals(now.get(i))) {
                throw new ConflictException(roots.get(i));
            }
        }
    }

    /** A row that the catalog has no place for needs no condition: the catalog's own covers it. */
    void addConditions(Catalog catalog, Batch batch) {
        BiConsumer<Key, Long> expectVersion = (key, version) ->
                expect(batch, catalog.headRow(key), version == 0 ? null : Bodies.versionPrefix(version));
        versions.forEach(expectVersion);
        // A batch has one condition for each row, and a read by key may be the earlier.
        queries.rootVersions()
                .forEach((root, version) -> expectVersion.accept(root, versions.getOrDefault(root, version)));
        queries.stamps().forEach((root, stamp) -> expect(batch, catalog.groupRow(root), stamp));
        groups.forEach((root, group) -> {
            expectVersion.accept(root, group.root());
            expect(batch, catalog.groupRow(root), group.stampBytes());
        });
        idsNotFound.forEach(id -> expect(batch, catalog.locatorRow(id), null));
    }

    private static void expect(Batch batch, byte @Nullable [] row, byte @Nullable [] prefix) {
        if (row != null) {
            batch.expect(row, prefix);
        }
    }

    /** Throws a conflict if a later view differs in anything that was read, and else moves the guards up to it. */
    void revalidate(View later) {
        extendGroups(later, List.of());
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
        queries.revalidate(later);
    }

    /** The guarded keys, and an incomplete one for each kind that a guarded query could find. */
    public Stream<Key> footprint(Catalog catalog) {
        return Stream.of(versions.keySet().stream(), groups.keySet().stream(), queries.scopes(catalog))
                .flatMap(keys -> keys);
    }
}
