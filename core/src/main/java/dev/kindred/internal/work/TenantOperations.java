package dev.kindred.internal.work;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Cursor;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Operations;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Results;
import dev.kindred.datastore.Revisions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes as one tenant sees them. */
public class TenantOperations implements Operations {
    final Tenant tenant;
    private final Operations all;

    public TenantOperations(Operations all, Tenant tenant) {
        this.all = all;
        this.tenant = tenant;
    }

    /** The stored form of those keys that the tenant can reach. */
    final List<Key> reachable(Collection<Key> keys) {
        return keys.stream().map(tenant::stored).filter(Objects::nonNull).toList();
    }

    final Map<Key, Entity> shown(Map<Key, Entity> stored) {
        Map<Key, Entity> shown = new LinkedHashMap<>();
        for (Entity entity : stored.values()) {
            Entity own = tenant.shown(entity);
            if (own != null) {
                shown.put(own.key(), own);
            }
        }
        return shown;
    }

    /** One of the results of a query that the tenant has translated. Those of a query for keys have nothing to check. */
    final Entity shown(Entity result, Query query) {
        return query.isKeysOnly() || !query.projection().isEmpty() || query.needed() != null
                ? Objects.requireNonNullElse(tenant.shown(result), result)
                : requireNonNull(tenant.shown(result));
    }

    private List<Key> stored(Collection<Key> keys) {
        return keys.stream().map(tenant::require).toList();
    }

    @Override
    public Map<Key, Entity> getAll(Collection<Key> keys) {
        return shown(all.getAll(reachable(keys)));
    }

    @Override
    public Map<Key, Key> locateAll(Collection<Key> ids) {
        Map<Key, Key> located = new LinkedHashMap<>();
        all.locateAll(reachable(ids)).forEach((id, key) -> located.put(tenant.shown(id), tenant.shown(key)));
        return located;
    }

    @Override
    public List<Key> putAll(Collection<Entity> entities) {
        return all.putAll(entities.stream().map(tenant::stored).toList()).stream()
                .map(tenant::shown)
                .toList();
    }

    @Override
    public Key insert(Entity entity) {
        return tenant.shown(all.insert(tenant.stored(entity)));
    }

    @Override
    public void update(Entity entity) {
        all.update(tenant.stored(entity));
    }

    @Override
    public void update(Entity entity, long expectedVersion) {
        all.update(tenant.stored(entity), expectedVersion);
    }

    @Override
    public void deleteAll(Collection<Key> keys) {
        all.deleteAll(stored(keys));
    }

    @Override
    public void deleteAll(Collection<Key> keys, DeleteOption option) {
        all.deleteAll(stored(keys), option);
    }

    @Override
    public void delete(Key key, long expectedVersion) {
        all.delete(tenant.require(key), expectedVersion);
    }

    @Override
    public void deleteWithoutCascade(Collection<Key> keys) {
        all.deleteWithoutCascade(stored(keys));
    }

    @Override
    public void deleteTree(Key key) {
        all.deleteTree(tenant.require(key));
    }

    @Override
    public Revisions history(Key key) {
        return new TenantRevisions(all.history(tenant.require(key)), tenant);
    }

    @Override
    public long count(Query query) {
        return all.count(tenant.stored(query));
    }

    @Override
    public Results run(Query query) {
        Results results = all.run(tenant.stored(query));
        return new Results() {
            @Override
            public boolean hasNext() {
                return results.hasNext();
            }

            @Override
            public Entity next() {
                return shown(results.next(), query);
            }

            @Override
            public Entity whole(Entity latest) {
                return query.needed() == null ? latest : shown(results.whole(latest), query);
            }

            @Override
            public long rowsRead() {
                return results.rowsRead();
            }

            @Override
            public @Nullable Cursor cursor() {
                return results.cursor();
            }

            @Override
            public Explanation explain() {
                return results.explain();
            }

            @Override
            public void close() {
                results.close();
            }
        };
    }
}
