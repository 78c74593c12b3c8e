package dev.kindred.appengine.services.internal.memcache;

import static java.util.Objects.requireNonNullElse;

import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheBatchIncrementRequest;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheBatchIncrementResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheDeleteRequest;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheDeleteResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheDeleteResponse.DeleteStatusCode;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheFlushResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheGetRequest;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheGetResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheIncrementRequest;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheIncrementResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheIncrementResponse.IncrementStatusCode;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheServiceError;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheSetRequest;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheSetResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheSetResponse.SetStatusCode;
import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheStatsResponse;
import com.google.appengine.api.memcache.MemcacheServicePb.MergedNamespaceStats;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.MessageLite;
import com.google.apphosting.api.ApiProxy;
import dev.kindred.appengine.services.internal.config.ServiceSettings;
import dev.kindred.appengine.services.internal.protocol.Digests;
import dev.kindred.appengine.services.internal.protocol.ProtoService;
import dev.kindred.datastore.CacheSettings;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Memcache's calls. Each conditional one is a read and a compare-and-set, so it is atomic wherever the items are. */
public final class MemcacheCalls extends ProtoService implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(MemcacheCalls.class.getName());
    private static final String SETTING = "kindred.memcache";

    private static final int ITEM_BYTES = (1 << 20) - 96;

    private final Items items;
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder hitBytes = new LongAdder();

    private MemcacheCalls(Items items) {
        super("memcache");
        this.items = items;
    }

    /** By default the cache is shared if the store can be, since locks and Objectify's cache depend on that. */
    public static MemcacheCalls open(ServiceSettings settings, String url, Datastore datastore) {
        CacheSettings cache = datastore.settings().cache();
        boolean embedded = url.startsWith("kindred:file:") || url.startsWith("kindred:mem:");
        String usual = cache.memcached() != null ? cache.place() : embedded ? "local" : "store";
        String place = requireNonNullElse(settings.text(SETTING), usual);
        return new MemcacheCalls(
                switch (place) {
                    case "local" -> new LocalItems((long) cache.megabytes() << 20);
                    case "store" -> new StoredItems(datastore);
                    default -> onServer(place, cache, datastore);
                });
    }

    private static Items onServer(String place, CacheSettings cache, Datastore datastore) {
        String refusal = SETTING + " must be local, store or memcached:HOST:PORT, not '" + place + "'.";
        InetSocketAddress address;
        try {
            address = new CacheSettings(place, null, cache.megabytes(), cache.lease()).memcached();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(refusal, e);
        }
        if (address == null) {
            throw new IllegalArgumentException(refusal);
        }
        try {
            return new MemcachedItems(address, datastore);
        } catch (NoClassDefFoundError e) {
            throw new IllegalStateException("Memcache on memcached needs com.spotify:folsom on the class path.", e);
        }
    }

    @Override
    protected @Nullable MessageLite call(String method, byte[] request) throws InvalidProtocolBufferException {
        try {
            return switch (method) {
                case "Get" -> get(MemcacheGetRequest.parseFrom(request));
                case "Set" -> set(MemcacheSetRequest.parseFrom(request));
                case "Delete" -> delete(MemcacheDeleteRequest.parseFrom(request));
                case "Increment" -> {
                    MemcacheIncrementRequest one = MemcacheIncrementRequest.parseFrom(request);
                    yield increment(one.getNameSpace(), one);
                }
                case "BatchIncrement" -> incrementAll(MemcacheBatchIncrementRequest.parseFrom(request));
                case "FlushAll" -> clear();
                case "Stats" -> statistics();
                default -> null;
            };
        } catch (Counters.NotANumber e) {
            throw new ApiProxy.ApplicationException(
                    MemcacheServiceError.ErrorCode.INVALID_VALUE_VALUE, "The value is no unsigned 64-bit number.");
        } catch (Items.Unavailable | DatastoreException | IllegalArgumentException e) {
            // The client's usual error handler takes this for a miss, and logs it below the usual level.
            LOG.log(System.Logger.Level.WARNING, "The memcache call " + method + " failed: " + e.getMessage());
            throw new ApiProxy.ApplicationException(MemcacheServiceError.ErrorCode.UNAVAILABLE_VALUE, e.getMessage());
        }
    }

    /** No namespace has a slash in it. */
    private static String keyOf(String namespace, ByteString key) {
        return Digests.nameOf(
                ByteString.copyFromUtf8(namespace + "/").concat(key).toByteArray());
    }

    private MemcacheGetResponse get(MemcacheGetRequest request) {
        List<String> keys = request.getKeyList().stream()
                .map(key -> keyOf(request.getNameSpace(), key))
                .toList();
        Map<String, Item> found = keys.isEmpty() ? Map.of() : items.getAll(keys);
        MemcacheGetResponse.Builder response = MemcacheGetResponse.newBuilder();
        for (int i = 0; i < keys.size(); i++) {
            Item item = found.get(keys.get(i));
            if (item == null || !item.isValue()) {
                misses.increment();
                continue;
            }
            hits.increment();
            hitBytes.add(item.value().size());
            MemcacheGetResponse.Item.Builder hit = response.addItemBuilder()
                    .setKey(request.getKey(i))
                    .setValue(item.value())
                    .setFlags(item.flags())
                    .setCasId(item.version());
            if (request.getForPeek() && item.expires() != 0) {
                hit.getTimestampsBuilder().setExpirationTimeSec(item.expires() / 1_000);
            }
        }
        return response.build();
    }

    private MemcacheSetResponse set(MemcacheSetRequest request) {
        MemcacheSetResponse.Builder response = MemcacheSetResponse.newBuilder();
        request.getItemList()
                .forEach(asked -> response.addSetStatus(set(keyOf(request.getNameSpace(), asked.getKey()), asked)));
        return response.build();
    }

    private SetStatusCode set(String key, MemcacheSetRequest.Item asked) {
        if (asked.getKey().size() + asked.getValue().size() > ITEM_BYTES) {
            // The earlier value must not pass for the new one.
            items.remove(key);
            return SetStatusCode.ERROR;
        }
        Item item =
                Item.of(asked.getValue(), asked.getFlags(), Integer.toUnsignedLong(asked.getExpirationTime()) * 1_000);
        if (asked.getSetPolicy() == MemcacheSetRequest.SetPolicy.SET) {
            items.put(key, item);
            return SetStatusCode.STORED;
        }
        while (true) {
            Item read = items.get(key);
            boolean allowed = switch (asked.getSetPolicy()) {
                case ADD -> read == null || read.hasExpired();
                case CAS -> read != null && read.isValue() && read.version() == asked.getCasId();
                default -> read != null && read.isValue();
            };
            if (!allowed) {
                return SetStatusCode.NOT_STORED;
            }
            if (items.replace(key, read, item)) {
                return SetStatusCode.STORED;
            }
        }
    }

    private MemcacheDeleteResponse delete(MemcacheDeleteRequest request) {
        MemcacheDeleteResponse.Builder response = MemcacheDeleteResponse.newBuilder();
        for (MemcacheDeleteRequest.Item asked : request.getItemList()) {
            boolean deleted = delete(keyOf(request.getNameSpace(), asked.getKey()), asked.getDeleteTime());
            response.addDeleteStatus(deleted ? DeleteStatusCode.DELETED : DeleteStatusCode.NOT_FOUND);
        }
        return response.build();
    }

    private boolean delete(String key, int holdSeconds) {
        while (true) {
            Item read = items.get(key);
            boolean hadValue = read != null && read.isValue();
            if (holdSeconds <= 0) {
                return read != null && items.remove(key) && hadValue;
            }
            if (items.replace(key, read, Item.holdUntil(System.currentTimeMillis() + holdSeconds * 1_000L))) {
                return hadValue;
            }
        }
    }

    private MemcacheIncrementResponse increment(String namespace, MemcacheIncrementRequest request) {
        Long number = Counters.increment(items, keyOf(namespace, request.getKey()), request);
        MemcacheIncrementResponse.Builder response = MemcacheIncrementResponse.newBuilder();
        return number == null
                ? response.setIncrementStatus(IncrementStatusCode.NOT_CHANGED).build()
                : response.setIncrementStatus(IncrementStatusCode.OK)
                        .setNewValue(number)
                        .build();
    }

    private MemcacheBatchIncrementResponse incrementAll(MemcacheBatchIncrementRequest request) {
        MemcacheBatchIncrementResponse.Builder response = MemcacheBatchIncrementResponse.newBuilder();
        for (MemcacheIncrementRequest one : request.getItemList()) {
            try {
                response.addItem(increment(request.getNameSpace(), one));
            } catch (Counters.NotANumber e) {
                response.addItemBuilder().setIncrementStatus(IncrementStatusCode.NOT_CHANGED);
            }
        }
        return response.build();
    }

    private MemcacheFlushResponse clear() {
        items.clear();
        Stream.of(hits, misses, hitBytes).forEach(LongAdder::reset);
        return MemcacheFlushResponse.getDefaultInstance();
    }

    private MemcacheStatsResponse statistics() {
        Items.Size size = items.size();
        return MemcacheStatsResponse.newBuilder()
                .setStats(MergedNamespaceStats.newBuilder()
                        .setHits(hits.sum())
                        .setMisses(misses.sum())
                        .setByteHits(hitBytes.sum())
                        .setItems(size.items())
                        .setBytes(size.bytes())
                        .setOldestItemAge(0))
                .build();
    }

    @Override
    public void close() {
        items.close();
    }
}
