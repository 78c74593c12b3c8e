package dev.kindred.datastore.internal.transaction;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Expiry;
import dev.kindred.datastore.internal.catalog.IndexInfo;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.PropertyValues;
import dev.kindred.datastore.internal.catalog.StoredEntity;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.KeyPaths;
import dev.kindred.datastore.internal.commit.Violations;
import dev.kindred.datastore.internal.commit.Write;
import dev.kindred.datastore.internal.index.IndexMaintainer;
import dev.kindred.datastore.internal.index.IndexedEntity;
import dev.kindred.datastore.spi.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the expired entities that are in the way of some writes: those with the same key, located id or unique values,
 * and those that refer to a deleted one. Nobody sees them, so the transaction deletes them rather than fail.
 */
final class ExpiredEntities {
    private ExpiredEntities() {}

    /** Refuses an entity whose owner has expired, or whose time of expiry is no instant. */
    static List<Key> to(Collection<Entity> entities, View view, Expiry expiry, WriteBuffer writes) {
        Catalog catalog = view.catalog();
        List<Entity> expiring = new ArrayList<>(0);
        for (Entity entity : entities) {
            if (catalog.mayExpire(entity.key().kind())) {
                expiring.add(catalog.asWritten(entity));
            }
        }
        if (expiring.isEmpty()) {
            return List.of();
        }
        Set<Key> keys =
                expiring.stream().map(Entity::key).filter(Key::isComplete).collect(Collectors.toSet());
        for (Entity entity : expiring) {
            checkTime(entity, catalog);
            Key owner = expiry.expiredOwner(entity.key(), view);
            if (owner != null && !keys.contains(owner) && writes.get(owner) == null) {
                throw Violations.noOwner(entity.key());
            }
        }
        keys.addAll(holders(expiring, view));
        keys.removeIf(key -> writes.get(key) != null);
        return view.getAll(List.copyOf(keys)).stream()
                .filter(stored -> stored != null && expiry.hasExpired(stored.entity(view), view))
                .map(StoredEntity::key)
                .toList();
    }

    /** The expired entities that refer to those which a transaction deletes. */
    static List<Key> expiredReferrers(EngineTransaction transaction) {
        if (transaction.view.catalog().expiring().isEmpty()) {
            return List.of();
        }
        List<Key> expired = new ArrayList<>();
        for (Query query : referrers(transaction.writes.all(), transaction.view.catalog())) {
            QueryReads.forEachStored(transaction, query, entity -> {
                if (transaction.writes.get(entity.key()) == null
                        && transaction.expiry.hasExpired(entity, transaction.view)) {
                    expired.add(entity.key());
                }
            });
        }
        return expired;
    }

    /** The queries for the entities that refer to deleted ones, where those may have expired. */
    private static List<Query> referrers(Collection<Write> writes, Catalog catalog) {
        List<Query> queries = new ArrayList<>();
        for (KindInfo kind : catalog.kinds().values()) {
            if (kind.references().isEmpty() || !catalog.mayExpire(kind.name())) {
                continue;
            }
            kind.references()
                    .forEach((property, target) -> writes.stream()
                            .filter(write ->
                                    write.entity() == null && write.key().kind().equals(target))
                            .map(write -> catalog.identityOf(write.key()))
                            .collect(Collectors.groupingBy(Key::namespace))
                            .forEach((namespace, keys) -> queries.add(Query.kind(kind.name())
                                    .inNamespace(namespace)
                                    .where(Filter.in(property, keys)))));
        }
        return queries;
    }

    private static void checkTime(Entity entity, Catalog catalog) {
        String property = catalog.features(entity.key().kind()).expiresAt();
        for (Object value : property == null ? List.of() : PropertyValues.all(entity, property, null)) {
            if (value != null && Expiry.instantOf(value) == null) {
                throw new IllegalArgumentException(
                        "Property '%s' of %s says when it expires, but holds a %s. Give it an Instant, or null for never."
                                .formatted(
                                        property, entity.key(), value.getClass().getSimpleName()));
            }
        }
    }

    private static List<Key> holders(List<Entity> entities, View view) {
        Catalog catalog = view.catalog();
        List<byte[]> rows = new ArrayList<>();
        List<Function<byte[], Key>> decoders = new ArrayList<>();
        for (Entity entity : entities) {
            Key key = entity.key();
            byte[] locator = key.isComplete() ? catalog.locatorRow(key) : null;
            if (locator != null) {
                rows.add(locator);
                decoders.add(parent -> KeyPaths.under(parent, key));
            }
            KindInfo kind = requireNonNull(catalog.kind(key.kind()));
            int namespace = catalog.namespaceId(key.namespace());
            IndexedEntity indexed = new IndexedEntity(entity, kind, namespace);
            for (IndexInfo index : kind.indexes()) {
                if (namespace != 0 && index.isMaintained()) {
                    for (Row row : IndexMaintainer.of(index).claims(index, indexed)) {
                        rows.add(row.key());
                        decoders.add(path -> KeyPaths.decode(key.namespace(), path, 0));
                    }
                }
            }
        }
        List<byte @Nullable []> held =
                rows.isEmpty() ? List.of() : view.snapshot().getAll(rows);
        List<Key> holders = new ArrayList<>();
        for (int i = 0; i < held.size(); i++) {
            byte[] value = held.get(i);
            if (value != null) {
                holders.add(decoders.get(i).apply(value));
            }
        }
        return holders;
    }
}
