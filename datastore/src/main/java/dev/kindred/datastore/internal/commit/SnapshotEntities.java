package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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
    private static final long MOST_SCANNED_LISTS = Math.max(16, CACHED_BYTES >> 16);

    /** Null for no entity. */
    private final Map<Key, @Nullable StoredEntity> entities = new HashMap<>();

    /** Locked entities as their former holders' commits leave them. These hold for every snapshot. */
    private final Map<Key, StoredEntity> handedOver = new HashMap<>();

    /** The entities as they were first read from earlier snapshots, as far as they fit. */
    private final Map<Key, StoredEntity> earlier = new HashMap<>();

    /** What scans have given. Few transactions ever ask about those, so they are listed by key only then. */
    private final List<List<StoredEntity>> scanned = new ArrayList<>(0);

    private final Map<Key, Long> scannedVersions = new HashMap<>(0);

    private long bytes;
    private long earlierBytes;

    /** What the snapshot holds under the keys, in one round trip at most. */
    List<@Nullable StoredEntity> lookUp(View view, List<Key> keys) {
        if (entities.isEmpty() && handedOver.isEmpty()) {
            return view.getAll(keys);
        }
        List<Key> unknown = new ArrayList<>(0);
        for (Key key : keys) {
            if (!isKnown(key)) {
                unknown.add(key);
            }
        }
        Iterator<@Nullable StoredEntity> fetched = unknown.isEmpty()
                ? Collections.emptyIterator()
                : view.getAll(unknown).iterator();
        List<@Nullable StoredEntity> found = new ArrayList<>(keys.size());
        for (Key key : keys) {
            StoredEntity known = handedOver.getOrDefault(key, entities.get(key));
            found.add(known != null || isKnown(key) ? known : fetched.next());
        }
        return found;
    }

    private boolean isKnown(Key key) {
        return entities.containsKey(key) || handedOver.containsKey(key);
    }

    /** False if there is no room for it. */
    boolean add(Key key, @Nullable StoredEntity stored) {
        if (stored != null && (bytes > CACHED_BYTES || Bodies.chunkCount(stored.head()) > 0)) {
            return false;
        }
        if (entities.put(key, stored) == null && stored != null) {
            bytes += BYTES_PER_ENTITY + stored.head().length;
        }
        return true;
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
        return scanned.add(some);
    }

    private Map<Key, Long> scannedVersions() {
        scanned.forEach(
                some -> some.forEach(stored -> scannedVersions.put(stored.key(), StoredEntity.versionOf(stored))));
        scanned.clear();
        return scannedVersions;
    }

    boolean contains(Key key) {
        return entities.containsKey(key) || scannedVersions().containsKey(key);
    }

    void handOver(StoredEntity stored) {
        handedOver.put(stored.key(), stored);
    }

    void remove(Key key) {
        entities.remove(key);
        scannedVersions().remove(key);
    }

    /** Ends the present snapshot, tells the version of each of its entities, and keeps them for {@link #earlier}. */
    void retire(ObjLongConsumer<Key> versions) {
        entities.values().forEach(this::keepAsEarlier);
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
        entities.forEach((key, stored) -> action.accept(key, StoredEntity.versionOf(stored)));
        scannedVersions().forEach(action::accept);
    }

    void clear() {
        entities.clear();
        scanned.clear();
        scannedVersions.clear();
        bytes = 0;
    }
}
