package dev.kindred.internal.work;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Mode;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.internal.model.KindModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows references to keys and entities within one transaction. It knows nothing of changes that still wait. */
final class References {
    private static final int REMEMBERED_KEYS = 20_000;
    private static final int MOST_UNLISTED = 1_000;

    private final Transaction transaction;
    private final Map<String, KindModel> kinds;
    private final Mode mode;
    private Map<Key, Key> listedKeys = Collections.emptyMap();

    /** Keys that have been noted since anyone last asked for one, which few transactions ever do. */
    private List<Key> unlistedKeys = Collections.emptyList();
    /** A strict transaction does not see its own writes, yet a second flush must build on the first. */
    private Map<Key, Optional<Entity>> unseenWrites = Collections.emptyMap();

    References(Transaction transaction, Map<String, KindModel> kinds, Mode mode) {
        this.transaction = transaction;
        this.kinds = kinds;
        this.mode = mode;
    }

    /** Null if the persistence unit has no such kind. */
    @Nullable
    KindModel kindOf(Key key) {
        return kinds.get(key.kind());
    }

    @Nullable
    Entity read(Key reference) {
        Key key = knownKey(reference);
        return key != null && unseenWrites.isEmpty()
                ? transaction.get(key).orElse(null)
                : read(List.of(reference)).get(reference);
    }

    Map<Key, Entity> read(Collection<Key> references) {
        if (unseenWrites.isEmpty() && areKeys(references)) {
            if (references.size() != 1) {
                return transaction.getAll(references);
            }
            Key only = references.iterator().next();
            return transaction
                    .get(only)
                    .map(entity -> Collections.singletonMap(only, entity))
                    .orElse(Collections.emptyMap());
        }
        Map<Key, Key> keys = keysOf(references);
        Map<Key, Entity> stored = transaction.getAll(keys.values());
        Map<Key, Entity> found = new LinkedHashMap<>();
        keys.forEach((reference, key) -> {
            Optional<Entity> unseen = unseenWrites.isEmpty() ? null : unseenWrites.get(key);
            Entity entity = unseen == null ? stored.get(key) : unseen.orElse(null);
            if (entity != null) {
                found.put(reference, entity);
            }
        });
        return found;
    }

    boolean areKeys(Collection<Key> references) {
        for (Key reference : references) {
            if (needsLocating(reference)) {
                return false;
            }
        }
        return true;
    }

    private boolean needsLocating(Key reference) {
        KindModel kind = kinds.get(reference.kind());
        return kind != null && kind.isLocated() && reference.parent() == null;
    }

    private @Nullable Key knownKey(Key reference) {
        return needsLocating(reference) ? keysByReference().get(reference) : reference;
    }

    Map<Key, Key> keysOf(Collection<Key> references) {
        Map<Key, Key> keys = new LinkedHashMap<>();
        List<Key> unknown = new ArrayList<>();
        for (Key reference : references) {
            Key key = knownKey(reference);
            keys.put(reference, key);
            if (key == null) {
                unknown.add(reference);
            }
        }
        if (!unknown.isEmpty()) {
            Map<Key, Key> located = transaction.locateAll(unknown);
            located.values().forEach(this::noteKey);
            unknown.forEach(reference -> keys.compute(reference, (unused, none) -> located.get(reference)));
        }
        return keys;
    }

    /** Remembers where an entity that this transaction has read lies, and so where its ancestors do. */
    void noteKey(Key key) {
        unlistedKeys = Mutable.list(unlistedKeys);
        unlistedKeys.add(key);
        if (unlistedKeys.size() > MOST_UNLISTED) {
            listKeys();
        }
    }

    private Map<Key, Key> keysByReference() {
        if (!unlistedKeys.isEmpty()) {
            listKeys();
        }
        return listedKeys;
    }

    private void listKeys() {
        listedKeys =
                listedKeys.size() > REMEMBERED_KEYS && mode.seesOwnWrites() ? new HashMap<>() : Mutable.map(listedKeys);
        for (Key key : unlistedKeys) {
            for (Key step = key; step != null; step = step.parent()) {
                KindModel kind = kinds.get(step.kind());
                if (kind != null && kind.isLocated() && step.equals(listedKeys.put(step.withParent(null), step))) {
                    break;
                }
            }
        }
        unlistedKeys.clear();
    }

    /** What a query found under a key, as the earlier flushes of a strict transaction have left it. */
    List<Entity> withUnseenWrites(Key top, List<Entity> found) {
        List<Entity> current = new ArrayList<>(found);
        current.removeIf(entity -> unseenWrites.containsKey(entity.key()));
        unseenWrites.forEach(
                (key, entity) -> entity.filter(unused -> key.isWithin(top)).ifPresent(current::add));
        return current;
    }

    @Nullable
    Key ownerIn(Key key) {
        Key parent = key.parent();
        KindModel kind = parent == null ? null : kinds.get(parent.kind());
        return parent == null || kind == null ? parent : kind.referenceTo(parent);
    }

    @Nullable
    Key keyOf(Key reference) {
        return keysOf(List.of(reference)).get(reference);
    }

    /** A null entity has left the key. */
    void noteWritten(Key key, @Nullable Entity entity) {
        if (entity == null) {
            listedKeys = Mutable.map(keysByReference());
            listedKeys.remove(key.withParent(null), key);
        } else {
            noteKey(key);
        }
        if (!mode.seesOwnWrites()) {
            unseenWrites = Mutable.map(unseenWrites);
            unseenWrites.put(key, Optional.ofNullable(entity));
        }
    }

    /** Entities may have moved by the time of a new snapshot, but not those among some that are locked and still there. */
    void noteNewSnapshot(Collection<Key> some) {
        if (mode.seesOwnWrites() && !keysByReference().isEmpty()) {
            List<Key> kept = some.stream()
                    .filter(key -> key.equals(keysByReference().get(key.withParent(null)))
                            && transaction.holdsLock(key)
                            && transaction.get(key).isPresent())
                    .toList();
            forgetKeys();
            kept.forEach(this::noteKey);
        }
    }

    void forgetKeys() {
        listedKeys.clear();
        unlistedKeys.clear();
    }
}
