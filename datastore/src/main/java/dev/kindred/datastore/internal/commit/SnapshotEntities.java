package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.collect.Mutable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The entities that a transaction has read from its present snapshot, as far as they fit, so that none is read twice. */
final class SnapshotEntities {
    private static final long CACHED_BYTES =
            Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 256);
    private static final int BYTES_PER_ENTITY = 100;
    private static final int SEARCHED_IN_TURN = 32;
    private static final long MOST_SCANNED_LISTS = Math.max(16, CACHED_BYTES >> 16);

    /** Null for no entity. */
    private Map<Key, @Nullable StoredEntity> byKey = Collections.emptyMap();

    /** Those that have been added since anyone last asked by key, which many transactions never do. */
    private final List<StoredEntity> unlisted = new ArrayList<>();

    /** Locked entities as their former holders' commits leave them. These hold for every snapshot. */
    private Map<Key, StoredEntity> handedOver = Collections.emptyMap();

    /** The entities as they were first read from earlier snapshots, as far as they fit. */
    private Map<Key, StoredEntity> earlier = Collections.emptyMap();

    /** What scans have given. Few transactions ever ask about those, so they are listed by key only then. */
    private List<List<StoredEntity>> scanned = Collections.emptyList();

    private Map<Key, Long> scannedVersions = Collections.emptyMap();

    private long bytes;
    private long earlierBytes;

    private Map<Key, @Nullable StoredEntity> entities() {
        for (int i = 0; i < unlisted.size(); i++) {
            StoredEntity stored = unlisted.get(i);
            byKey = Mutable.map(byKey);
            bytes -= byKey.put(stored.key(), stored) == null ? 0 : bytesOf(stored);
        }
        unlisted.clear();
        return byKey;
    }

    private static int bytesOf(StoredEntity stored) {
        return BYTES_PER_ENTITY + stored.head().length;
    }

    /** What the snapshot holds under the keys, in one round trip at most. */
    List<@Nullable StoredEntity> lookUp(View view, List<Key> keys) {
        if (keys.isEmpty() || (byKey.isEmpty() && unlisted.isEmpty() && handedOver.isEmpty())) {
            return view.getAll(keys);
        }
        if (keys.size() == 1 && byKey.isEmpty() && handedOver.isEmpty() && unlisted.size() <= SEARCHED_IN_TURN) {
            return lookUpUnlisted(view, keys);
        }
        Map<Key, @Nullable StoredEntity> entities = entities();
        List<@Nullable StoredEntity> found = new ArrayList<>(keys.size());
        List<Key> unknown = Collections.emptyList();
        for (Key key : keys) {
            StoredEntity known = handedOver.getOrDefault(key, entities.get(key));
            found.add(known);
            if (known == null && !entities.containsKey(key)) {
                unknown = Mutable.list(unknown);
                unknown.add(key);
            }
        }
        if (!unknown.isEmpty()) {
            Iterator<@Nullable StoredEntity> fetched = view.getAll(unknown).iterator();
            for (int i = 0; i < keys.size(); i++) {
                if (found.get(i) == null && !entities.containsKey(keys.get(i))) {
                    found.set(i, fetched.next());
                }
            }
        }
        return found;
    }

    /** For a list of one key. */
    private List<@Nullable StoredEntity> lookUpUnlisted(View view, List<Key> keys) {
        for (int i = unlisted.size() - 1; i >= 0; i--) {
            if (unlisted.get(i).key().equals(keys.get(0))) {
                return Collections.singletonList(unlisted.get(i));
            }
        }
        return view.getAll(keys);
    }

    /** False if there is no room for it. */
    boolean add(Key key, @Nullable StoredEntity stored) {
        if (stored == null) {
            byKey = Mutable.map(entities());
            byKey.put(key, null);
            return true;
        }
        if (!unlisted.isEmpty() && unlisted.get(unlisted.size() - 1).equals(stored)) {
            return true;
        }
        if (bytes > CACHED_BYTES) {
            // Those that were added twice count twice until they are listed.
            entities();
        }
        if (bytes > CACHED_BYTES || Bodies.chunkCount(stored.head()) > 0) {
            return false;
        }
        bytes += bytesOf(stored);
        return unlisted.add(stored);
    }

    /** False if there is no room for them. A list keeps its whole segment in memory, so only a few wait. */
    boolean addScanned(List<StoredEntity> some) {
        if (bytes > CACHED_BYTES) {
            return false;
        }
        bytes += (long) BYTES_PER_ENTITY * some.size();
        if (scanned.size() == MOST_SCANNED_LISTS) {
            scannedVersions();
        }
        scanned = Mutable.list(scanned);
        return scanned.add(some);
    }

    private Map<Key, Long> scannedVersions() {
        if (!scanned.isEmpty()) {
            scannedVersions = Mutable.map(scannedVersions);
            scanned.forEach(
                    some -> some.forEach(stored -> scannedVersions.put(stored.key(), StoredEntity.versionOf(stored))));
            scanned = Collections.emptyList();
        }
        return scannedVersions;
    }

    boolean contains(Key key) {
        return entities().containsKey(key) || scannedVersions().containsKey(key);
    }

    void handOver(StoredEntity stored) {
        handedOver = Mutable.map(handedOver);
        handedOver.put(stored.key(), stored);
    }

    void remove(Key key) {
        entities().remove(key);
        scannedVersions().remove(key);
    }

    /** Ends the present snapshot, tells the version of each of its entities, and keeps them for {@link #earlier}. */
    void retire(ObjLongConsumer<Key> versions) {
        earlier = Mutable.map(earlier);
        entities().values().forEach(this::keepAsEarlier);
        scanned.forEach(some -> some.forEach(this::keepAsEarlier));
        forEachVersion(versions);
        clear();
    }

    private void keepAsEarlier(@Nullable StoredEntity stored) {
        if (stored != null
                && earlierBytes <= CACHED_BYTES
                && Bodies.chunkCount(stored.head()) == 0
                && earlier.putIfAbsent(stored.key(), stored) == null) {
            earlierBytes += BYTES_PER_ENTITY + stored.head().length;
        }
    }

    @Nullable
    StoredEntity earlier(Key key) {
        return earlier.get(key);
    }

    void noteUnlocked(Key key) {
        handedOver.remove(key);
    }

    private void forEachVersion(ObjLongConsumer<Key> action) {
        entities().forEach((key, stored) -> action.accept(key, StoredEntity.versionOf(stored)));
        scannedVersions().forEach(action::accept);
    }

    void clear() {
        byKey.clear();
        unlisted.clear();
        scanned = Collections.emptyList();
        scannedVersions.clear();
        bytes = 0;
    }
}
