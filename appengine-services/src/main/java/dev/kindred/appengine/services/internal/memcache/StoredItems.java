package dev.kindred.appengine.services.internal.memcache;

import static java.util.Objects.requireNonNull;

import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.Bytes;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Items as entities, which all processes share with no further server. Expiry takes the place of eviction. */
final class StoredItems implements Items {
    private static final String KIND = "_Memcache";
    private static final String GROUP = "_MemcacheGroup";
    private static final String ITEM = "item";
    private static final String EXPIRES = "expires";
    private static final Duration KEPT = Duration.ofDays(7);

    private final Datastore datastore;
    private volatile boolean declared;

    StoredItems(Datastore datastore) {
        this.datastore = datastore;
    }

    /** Strict mode keeps a row for each entity group that it has ever written, so the items share a few. */
    private static Key keyOf(String key) {
        return Key.of(GROUP, key.substring(0, 1)).child(KIND, key);
    }

    private static Item itemOf(Entity entity) {
        return Item.fromBytes(requireNonNull(entity.get(ITEM, Bytes.class)).toArray(), entity.version());
    }

    private Entity entityOf(String key, Item item) {
        if (!declared) {
            datastore.declare(List.of(KindSchema.of(KIND).expiringAt(EXPIRES)));
            declared = true;
        }
        long latest = System.currentTimeMillis() + KEPT.toMillis();
        return Entity.builder(keyOf(key))
                .setUnindexed(ITEM, item.toBytes())
                .set(EXPIRES, Instant.ofEpochMilli(item.expires() == 0 ? latest : Math.min(item.expires(), latest)))
                .build();
    }

    @Override
    public Map<String, Item> getAll(List<String> keys) {
        Map<String, Item> found = new HashMap<>();
        datastore
                .getAll(keys.stream().map(StoredItems::keyOf).toList())
                .forEach((key, entity) -> found.put(requireNonNull(key.name()), itemOf(entity)));
        return found;
    }

    @Override
    public void put(String key, Item item) {
        datastore.put(entityOf(key, item));
    }

    @Override
    public boolean replace(String key, @Nullable Item read, Item item) {
        return StoredVersions.replace(
                datastore, entityOf(key, item), read == null ? StoredVersions.ABSENT : read.version());
    }

    @Override
    public boolean remove(String key) {
        return StoredVersions.remove(datastore, keyOf(key));
    }

    @Override
    public void clear() {
        datastore.truncate(List.of(KIND));
    }

    @Override
    public Size size() {
        try (Stream<Entity> all = datastore.stream(Query.kind(KIND))) {
            LongSummaryStatistics sizes =
                    all.mapToLong(entity -> itemOf(entity).value().size()).summaryStatistics();
            return new Size(sizes.getCount(), sizes.getSum());
        }
    }
}
