package dev.kindred.datastore.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.spotify.folsom.MemcacheClient;
import com.spotify.folsom.MemcacheStatus;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Digests;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One memcached server. */
final class Memcached implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 500;

    private static final int KEPT_SECONDS = 3_600;
    private static final int UNSETTLED_SECONDS = 10;

    /** Tells the server that an epoch began on from one that has restarted, or that only has the same address. */
    private static final String MARK = "mark";

    private final MemcacheClient<byte[]> client;
    private final SecureRandom random = new SecureRandom();

    Memcached(InetSocketAddress address) {
        this.client = MemcachedClients.connect(address);
    }

    Epoch in(long epoch) {
        return new Epoch("kindred:" + Long.toHexString(epoch) + ":");
    }

    private static <T> T await(CompletionStage<T> reply) {
        try {
            return reply.toCompletableFuture().get(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CacheStore.Unavailable("the wait for memcached was interrupted", e);
        } catch (ExecutionException | TimeoutException e) {
            throw new CacheStore.Unavailable("memcached does not answer", e);
        }
    }

    private static byte[] bytesOf(long token) {
        return ByteBuffer.allocate(Long.BYTES).putLong(token).array();
    }

    /** The entries of one store in one epoch. */
    final class Epoch implements CacheStore {
        private final String prefix;

        private Epoch(String prefix) {
            this.prefix = prefix;
        }

        private String key(String name) {
            return prefix
                    + Base64.getUrlEncoder().withoutPadding().encodeToString(Digests.sha256(name.getBytes(UTF_8)));
        }

        void mark() {
            await(client.set(prefix + MARK, new byte[] {1}, 0));
        }

        boolean isMarked() {
            return await(client.get(prefix + MARK)) != null;
        }

        private void requireMark(boolean found) {
            if (!found) {
                throw new Unavailable("memcached has restarted, or is not the one that other processes use", null);
            }
        }

        @Override
        public Found find(Collection<String> tokens, Collection<String> results) {
            List<String> keys = new ArrayList<>(List.of(prefix + MARK));
            Stream.concat(tokens.stream(), results.stream()).forEach(name -> keys.add(key(name)));
            Iterator<byte @Nullable []> values = await(client.get(keys)).iterator();
            requireMark(values.next() != null);
            Found found = new Found(new HashMap<>(), new HashMap<>());
            try {
                tokens.forEach(name -> read(values.next(), in -> found.tokens().put(name, in.bigEndian(Long.BYTES))));
                results.forEach(name ->
                        read(values.next(), in -> found.results().put(name, stampedIn(in))));
            } catch (IllegalArgumentException e) {
                throw new Unavailable("memcached holds a malformed value", e);
            }
            return found;
        }

        private static void read(byte @Nullable [] value, Consumer<ByteReader> reader) {
            if (value != null) {
                reader.accept(new ByteReader(value));
            }
        }

        private static Stamped stampedIn(ByteReader in) {
            List<Long> tokens = new ArrayList<>();
            for (int left = in.next(); left > 0; left--) {
                tokens.add(in.bigEndian(Long.BYTES));
            }
            return new Stamped(tokens, CachedResult.read(in));
        }

        @Override
        public Map<String, Long> addTokens(Collection<String> names) {
            Map<String, Long> values = new HashMap<>();
            Map<String, CompletionStage<MemcacheStatus>> replies = new HashMap<>();
            for (String name : names) {
                long token = random.nextLong();
                values.put(name, token);
                replies.put(name, client.add(key(name), bytesOf(token), KEPT_SECONDS));
            }
            replies.forEach((name, reply) -> {
                if (await(reply) != MemcacheStatus.OK) {
                    values.remove(name);
                }
            });
            return values;
        }

        /**
         * Gives them short-lived values, which covers a commit under way whose process dies before it has ended them
         * again. Deleting them would let one writer take that cover from another.
         */
        @Override
        public void invalidateTokens(Collection<String> names) {
            List<CompletionStage<MemcacheStatus>> replies = names.stream()
                    .map(name -> client.set(key(name), bytesOf(random.nextLong()), UNSETTLED_SECONDS))
                    .toList();
            requireMark(isMarked());
            for (CompletionStage<MemcacheStatus> reply : replies) {
                MemcacheStatus status = await(reply);
                if (status != MemcacheStatus.OK) {
                    throw new Unavailable("memcached answers " + status, null);
                }
            }
        }

        @Override
        public void put(String name, Stamped cachedResult) {
            ByteWriter out = new ByteWriter().put(cachedResult.tokens().size());
            cachedResult.tokens().forEach(token -> out.bigEndian(token, Long.BYTES));
            await(client.set(key(name), cachedResult.cachedResult().write(out).toArray(), KEPT_SECONDS));
        }
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
