package dev.kindred.appengine.services.internal.memcache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.spotify.folsom.GetResult;
import com.spotify.folsom.MemcacheClient;
import com.spotify.folsom.MemcacheStatus;
import com.spotify.folsom.MemcachedStats;
import dev.kindred.appengine.services.internal.protocol.StoredVersions;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.cache.MemcachedClients;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Items on a memcached server, which others may use too. Their keys begin with a random generation, which the server
 * holds under the store's own id. Clearing the cache replaces only that.
 */
final class MemcachedItems implements Items {
    private static final Key STORE_ID = Key.of("_MemcacheGroup", "memcached");
    private static final int TIMEOUT_SECONDS = 3;

    private static final long LONGEST_SECONDS = Duration.ofDays(29).toSeconds();

    private final String generationKey;
    private final MemcacheClient<byte[]> client;

    MemcachedItems(InetSocketAddress address, Datastore datastore) {
        // Processes may spell one store's URL differently.
        StoredVersions.replace(
                datastore,
                Entity.builder(STORE_ID).setUnindexed("id", randomName()).build(),
                StoredVersions.ABSENT);
        generationKey =
                "kindred-memcache:" + datastore.get(STORE_ID).orElseThrow().getString("id");
        client = MemcachedClients.connect(address);
    }

    private static String randomName() {
        return UUID.randomUUID().toString();
    }

    private static <T> T await(CompletionStage<T> reply) {
        try {
            return reply.toCompletableFuture()
                    .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw new Unavailable("memcached does not answer", e);
        }
    }

    private static boolean isDone(CompletionStage<MemcacheStatus> reply) {
        MemcacheStatus status = await(reply);
        return switch (status) {
            case OK -> true;
            case KEY_EXISTS, KEY_NOT_FOUND, ITEM_NOT_STORED -> false;
            default -> throw new Unavailable("memcached answers " + status, null);
        };
    }

    private String prefix() {
        byte[] generation = await(client.get(generationKey));
        if (generation == null) {
            byte[] proposed = randomName().getBytes(UTF_8);
            generation = isDone(client.add(generationKey, proposed, 0)) ? proposed : await(client.get(generationKey));
        }
        if (generation == null) {
            throw new Unavailable("memcached keeps nothing", null);
        }
        return new String(generation, UTF_8) + ":";
    }

    /** The item's own time decides. This only frees its room, a little later. */
    private static int secondsToKeep(Item item) {
        long seconds = Math.max(0, item.expires() - System.currentTimeMillis()) / 1_000 + 2;
        return item.expires() == 0 || seconds > LONGEST_SECONDS ? 0 : (int) seconds;
    }

    @Override
    public Map<String, Item> getAll(List<String> keys) {
        String prefix = prefix();
        Iterator<@Nullable GetResult<byte[]>> results =
                await(client.casGet(keys.stream().map(prefix::concat).toList())).iterator();
        Map<String, Item> found = new HashMap<>();
        for (String key : keys) {
            GetResult<byte[]> result = results.next();
            if (result != null) {
                found.put(key, Item.fromBytes(result.getValue(), result.getCas()));
            }
        }
        return found;
    }

    @Override
    public void put(String key, Item item) {
        isDone(client.set(prefix() + key, item.toBytes(), secondsToKeep(item)));
    }

    @Override
    public boolean replace(String key, @Nullable Item read, Item item) {
        return isDone(
                read == null
                        ? client.add(prefix() + key, item.toBytes(), secondsToKeep(item))
                        : client.set(prefix() + key, item.toBytes(), secondsToKeep(item), read.version()));
    }

    @Override
    public boolean remove(String key) {
        return isDone(client.delete(prefix() + key));
    }

    @Override
    public void clear() {
        isDone(client.delete(generationKey));
    }

    /** That of the whole server. */
    @Override
    public Size size() {
        MemcachedStats stats = await(client.getStats("")).values().iterator().next();
        Map<String, String> figures = stats.getStats();
        return new Size(
                Long.parseLong(figures.getOrDefault("curr_items", "0")),
                Long.parseLong(figures.getOrDefault("bytes", "0")));
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
