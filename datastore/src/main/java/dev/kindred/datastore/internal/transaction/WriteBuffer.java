package dev.kindred.datastore.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.collect.Mutable;
import dev.kindred.datastore.internal.commit.TransactionSize;
import dev.kindred.datastore.internal.commit.Write;
import dev.kindred.datastore.internal.query.QueryContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A transaction's writes, arranged so that its queries look only at those that could match. */
final class WriteBuffer {
    private Map<Key, Write> writes = Collections.emptyMap();
    private final TransactionSize size = new TransactionSize();
    private Map<Key, Key> putsById = Collections.emptyMap();
    private Map<String, BufferedKind> byKind = Collections.emptyMap();

    /** The writes that the two maps above still lack, in their order. Most transactions never ask those. */
    private List<Write> unarranged = Collections.emptyList();

    private boolean hasPuts;

    Collection<Write> all() {
        return writes.values();
    }

    boolean isEmpty() {
        return writes.isEmpty();
    }

    /** Whether any entity has been put, even if it was deleted since. */
    boolean hasPuts() {
        return hasPuts;
    }

    boolean isLarge() {
        return size.total() > 4 << 20;
    }

    @Nullable
    Write get(Key key) {
        return writes.get(key);
    }

    /** The key under which an entity with this id was last put, unless it was deleted since. */
    @Nullable
    Key locate(Key id) {
        arrange();
        return putsById.get(id);
    }

    void add(Key key, @Nullable Entity entity, Write.Expectation expectation) {
        Write earlier = writes.get(key);
        size.replace(earlier, key, entity);
        Write write = earlier == null
                ? new Write(key, entity, expectation, writes.size())
                : new Write(key, entity, earlier.expectation(), earlier.sequence());
        hasPuts |= entity != null;
        writes = Mutable.map(writes);
        writes.put(key, write);
        unarranged = Mutable.list(unarranged);
        unarranged.add(write);
        if (earlier != null) {
            // The list must not keep what has been replaced.
            arrange();
        }
    }

    private void arrange() {
        for (Write write : unarranged) {
            Key key = write.key();
            byKind = Mutable.map(byKind);
            putsById = Mutable.map(putsById);
            byKind.computeIfAbsent(key.kind(), unused -> new BufferedKind(this::entityAt))
                    .add(key);
            if (write.entity() == null) {
                putsById.remove(key.withParent(null), key);
            } else {
                putsById.put(key.withParent(null), key);
            }
        }
        unarranged.clear();
    }

    QueryContext.OwnWrites overlay(Query query, Catalog catalog) {
        arrange();
        Map<String, BufferedKind> kinds = query.kind() == null
                ? byKind
                : byKind.containsKey(query.kind()) ? Map.of(query.kind(), byKind.get(query.kind())) : Map.of();
        if (kinds.isEmpty()) {
            return QueryContext.OwnWrites.NONE;
        }
        int written = 0;
        for (BufferedKind kind : kinds.values()) {
            written += kind.size();
        }
        int writtenBefore = writes.size();
        QueryContext.Candidates candidates = isResult -> {
            List<Entity> entities = new ArrayList<>();
            kinds.forEach((name, kind) -> kind.addCandidates(query, catalog, catalog.kind(name), isResult, entities));
            return entities;
        };
        Predicate<Key> hides = key -> {
            Write write = writes.get(key);
            return write != null && write.sequence() < writtenBefore;
        };
        return new QueryContext.OwnWrites(candidates, hides, written);
    }

    private @Nullable Entity entityAt(Key key) {
        return requireNonNull(writes.get(key)).entity();
    }
}
