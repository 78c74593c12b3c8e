package dev.kindred.datastore.internal.transaction;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.commit.Violations;
import dev.kindred.datastore.internal.commit.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** One transaction's puts on their way to its buffer: they get their ids, and expired entities are cleared out of their way. */
final class KeyWrites {
    private final EngineTransaction transaction;
    private final WriteBuffer writes;
    private final Cascades cascades;

    KeyWrites(EngineTransaction transaction, WriteBuffer writes, Cascades cascades) {
        this.transaction = transaction;
        this.writes = writes;
        this.cascades = cascades;
    }

    /** Buffers none of the entities if a hook refuses one. */
    List<Key> write(Collection<Entity> entities, Write.Expectation expectation) {
        for (Entity entity : entities) {
            transaction.policy.admit(entity);
            // Ids given by hand come first, so that none in the same call is generated.
            if (entities.size() > 1 || !transaction.reads.hasFound(entity.key())) {
                transaction.context.ids.noteWrite(entity.key());
            }
        }
        List<Key> keys = new ArrayList<>(entities.size());
        for (Entity entity : entities) {
            keys.add(entity.key().isComplete() ? entity.key() : generate(entity.key()));
        }
        transaction.touch(keys);
        if (!transaction.policy.isVerbatim()) {
            deleteExpired(ExpiredEntities.to(entities, transaction.view, transaction.expiry, writes));
        }
        Iterator<Key> inOrder = keys.iterator();
        for (Entity entity : entities) {
            Key key = inOrder.next();
            if (entity.key().isComplete()) {
                writes.add(key, entity.withVersion(0), expectation);
            } else {
                writes.add(key, entity.withKey(key), Write.Expectation.GENERATED);
            }
        }
        return Collections.unmodifiableList(keys);
    }

    Key insert(Entity entity) {
        Write earlier = writes.get(entity.key());
        if (earlier != null && earlier.entity() != null) {
            throw Violations.alreadyExists(entity.key());
        }
        return write(List.of(entity), Write.Expectation.INSERTED).get(0);
    }

    private void deleteExpired(List<Key> keys) {
        if (!keys.isEmpty()) {
            transaction.reads.read(transaction.view, keys);
            keys.forEach(key -> cascades.deleteWithOwned(key, false));
            cascades.resolve();
        }
    }

    /** Adds the writes that follow from the others. Nobody sees expired referrers, so they must not block a delete. */
    void finish() {
        transaction.checkActive();
        for (boolean more = !writes.isEmpty(); more; ) {
            cascades.resolve();
            List<Key> expired = ExpiredEntities.expiredReferrers(transaction);
            deleteExpired(expired);
            more = !expired.isEmpty();
        }
    }

    private Key generate(Key incomplete) {
        Key key = transaction.context.ids.generate(incomplete);
        while (writes.get(key) != null) {
            key = transaction.context.ids.generate(incomplete);
        }
        return key;
    }

    Entity requireExisting(Key key) {
        transaction.checkWritable();
        Entity existing = transaction.byKey.readOne(List.of(key), true);
        if (existing == null) {
            throw Violations.notFound(key);
        }
        return existing;
    }

    void requireVersion(Key key, long expected) {
        long actual = requireExisting(key).version();
        if (actual != expected) {
            throw Violations.staleVersion(key, expected, actual);
        }
    }
}
