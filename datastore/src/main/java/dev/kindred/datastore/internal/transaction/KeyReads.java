package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Isolation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.commit.ReadSet;
import dev.kindred.datastore.internal.commit.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One transaction's reads by key and by id: its snapshot under its own writes, without what has expired. */
final class KeyReads {
    private final EngineTransaction transaction;
    private final ReadSet reads;
    private final WriteBuffer writes;

    KeyReads(EngineTransaction transaction, ReadSet reads, WriteBuffer writes) {
        this.transaction = transaction;
        this.reads = reads;
        this.writes = writes;
    }

    Map<Key, Entity> read(Collection<Key> keys, boolean withOwnWrites) {
        transaction.prepare();
        List<Key> unwritten = new ArrayList<>(keys.size());
        for (Key key : keys) {
            if (writes.get(EngineTransaction.complete(key)) == null || !withOwnWrites) {
                unwritten.add(key);
            }
        }
        transaction.touch(keys);
        Iterator<@Nullable StoredEntity> stored =
                reads.read(transaction.view, unwritten, isGuarded()).iterator();
        Map<Key, Entity> found = new LinkedHashMap<>();
        for (Key key : keys) {
            Write write = withOwnWrites ? writes.get(key) : null;
            Entity entity = seen(key, write, write == null ? stored.next() : null);
            if (entity != null) {
                found.put(key, entity);
            }
        }
        return found;
    }

    /** As {@link #read}, for a list of one key. */
    @Nullable
    Entity readOne(List<Key> keys, boolean withOwnWrites) {
        transaction.prepare();
        Key key = EngineTransaction.complete(keys.get(0));
        transaction.touch(keys);
        Write write = withOwnWrites ? writes.get(key) : null;
        return seen(
                key,
                write,
                write == null ? reads.read(transaction.view, keys, isGuarded()).get(0) : null);
    }

    /** What the caller gets for a key that has this write, or else this stored entity. */
    private @Nullable Entity seen(Key key, @Nullable Write write, @Nullable StoredEntity stored) {
        View view = transaction.view;
        Entity entity = write != null ? write.entity() : stored != null ? stored.entity(view) : null;
        if (entity == null) {
            return key.depth() == 2 && key.equals(Metadata.entityGroupKey(key))
                    ? reads.guardGroup(view, key.root()).asEntity(key)
                    : null;
        }
        Entity current = write == null ? entity : view.catalog().asWritten(entity);
        return transaction.expiry.hasExpired(current, view)
                ? null
                : transaction.localCatalog().shown(current);
    }

    Map<Key, Key> locate(Collection<Key> ids) {
        transaction.prepare();
        List<Key> unwritten = new ArrayList<>(ids.size());
        for (Key id : ids) {
            if (EngineTransaction.complete(id).parent() != null
                    || !(isLocated(transaction.view.catalog(), id) || isLocated(transaction.view.exactCatalog(), id))) {
                throw new IllegalArgumentException(
                        id + " cannot be located. Give an id without a parent, of a kind declared as locatedById.");
            }
            if (writes.locate(id) == null) {
                unwritten.add(id);
            }
        }
        Iterator<@Nullable Key> stored = transaction.view.locateAll(unwritten).iterator();
        Map<Key, Key> found = new LinkedHashMap<>();
        for (Key id : ids) {
            Key written = writes.locate(id);
            Key key = written != null ? written : stored.next();
            if (key == null) {
                if (isGuarded()) {
                    reads.noteIdNotFound(id);
                }
            } else if (written != null || writes.get(key) == null) {
                found.put(id, key);
            }
        }
        List<Key> expiring = new ArrayList<>();
        for (Key key : found.values()) {
            if (transaction.view.catalog().mayExpire(key.kind())) {
                expiring.add(key);
            }
        }
        if (!expiring.isEmpty()) {
            Map<Key, Entity> alive = read(expiring, true);
            expiring.stream().filter(key -> !alive.containsKey(key)).forEach(key -> found.remove(key.withParent(null)));
        }
        return found;
    }

    @Nullable
    Entity written(Key key) {
        Write write = writes.get(key);
        return write == null
                ? null
                : write.withCurrentNames(transaction.view.catalog()).entity();
    }

    private boolean isGuarded() {
        return transaction.isolation() != Isolation.READ_COMMITTED;
    }

    private static boolean isLocated(Catalog catalog, Key id) {
        KindInfo kind = catalog.kind(id.kind());
        return kind != null && kind.located();
    }
}
