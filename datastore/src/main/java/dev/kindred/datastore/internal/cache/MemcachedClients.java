package dev.kindred.datastore.internal.cache;

import com.spotify.folsom.MemcacheClient;
import com.spotify.folsom.MemcacheClientBuilder;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Connects to memcached, for the result cache and for App Engine's memcache. */
public final class MemcachedClients {
    private static final int CONNECT_SECONDS = 3;
    private static final int MOST_REQUESTS = 100_000;

    private MemcachedClients() {}

    /** The client reconnects by itself, and never sends a request twice. If the server is down, work starts without it. */
    public static MemcacheClient<byte[]> connect(InetSocketAddress address) {
        MemcacheClient<byte[]> client = MemcacheClientBuilder.newByteArrayClient()
                .withAddress(address.getHostString(), address.getPort())
                .withRetry(false)
                .withReplyExecutor(null)
                .withMaxOutstandingRequests(MOST_REQUESTS)
                .connectAscii();
        client.connectFuture()
                .toCompletableFuture()
                .completeOnTimeout(null, CONNECT_SECONDS, TimeUnit.SECONDS)
                .exceptionally(e -> null)
                .join();
        return client;
    }
}
