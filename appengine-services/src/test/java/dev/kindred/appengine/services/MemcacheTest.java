package dev.kindred.appengine.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.memcache.ErrorHandlers;
import com.google.appengine.api.memcache.Expiration;
import com.google.appengine.api.memcache.MemcacheService;
import com.google.appengine.api.memcache.MemcacheService.IdentifiableValue;
import com.google.appengine.api.memcache.MemcacheService.SetPolicy;
import com.google.appengine.api.memcache.MemcacheServiceFactory;
import com.google.appengine.tools.development.testing.LocalMemcacheServiceTestConfig;
import com.googlecode.objectify.ObjectifyFactory;
import com.googlecode.objectify.annotation.Cache;
import com.googlecode.objectify.annotation.Entity;
import com.googlecode.objectify.annotation.Id;
import dev.kindred.appengine.AppEngineBridge;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MemcacheTest {
    private static final int OPERATIONS = Integer.getInteger("kindred.test.operations", 1_000);
    private static final List<Object> KEYS = List.of("a", "b", 1L, "k".repeat(300), "ä b\r\n");
    private static final List<Object> VALUES =
            Arrays.asList("text", "7", 5L, 3, -2L, true, null, (short) 9, Instant.EPOCH, List.of(1, 2));

    private static AppEngineBridge install(String place) {
        String server = System.getenv("KINDRED_TEST_MEMCACHED");
        Assumptions.assumeTrue(server != null || !place.equals("memcached"), "scripts/memcached starts the server");
        return AppEngineBridge.install(
                Backend.MEMORY.create().url(),
                Map.of("kindred.memcache", place.equals("memcached") ? place + ":" + server : place));
    }

    private static MemcacheService cache(String namespace) {
        MemcacheService cache = MemcacheServiceFactory.getMemcacheService(namespace);
        cache.setErrorHandler(ErrorHandlers.getStrict());
        return cache;
    }

    private static <T> T pick(Random random, List<T> from) {
        return from.get(random.nextInt(from.size()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "store", "memcached"})
    void answersAsGooglesLocalMemcache(String place) throws Exception {
        Random random = new Random(7);
        Set<String> outcomes = new HashSet<>();
        // Skips, if it must, before Google's side is set up.
        install(place).close();
        try (Sides sides = new Sides(() -> install(place), new LocalMemcacheServiceTestConfig())) {
            List<Map<List<Object>, IdentifiableValue>> read = List.of(new HashMap<>(), new HashMap<>());
            for (int i = 0; i < OPERATIONS; i++) {
                MemcacheService cache = cache(pick(random, List.of("", "", "", "tenant")));
                Object key = pick(random, KEYS);
                Object other = pick(random, KEYS);
                Object value = pick(random, VALUES);
                List<Object> id = List.of(cache.getNamespace(), key);
                SetPolicy policy = pick(random, List.of(SetPolicy.values()));
                Expiration expires = pick(
                        random,
                        Arrays.asList(null, null, Expiration.byDeltaSeconds(9_999_999), Expiration.byDeltaSeconds(-5)));
                long delta = random.nextInt(20) - 10L;
                Long initial = random.nextBoolean() ? null : (Long) 4L;
                int choice = random.nextInt(10);
                String outcome = sides.agree("operation " + i + ", of sort " + choice, side -> switch (choice) {
                    case 0, 1 -> cache.put(key, value, expires, policy);
                    case 2 ->
                        cache.getAll(KEYS).entrySet().stream()
                                .map(String::valueOf)
                                .sorted()
                                .toList();
                    // Google's deletes an item that has expired as if it had not.
                    case 3 -> cache.contains(key) + " " + cache.delete(key);
                    case 4, 5 -> {
                        // Google's lets a compare-and-set overwrite an increment.
                        read.get(side).remove(id);
                        yield choice == 4
                                ? cache.increment(key, delta, initial)
                                : cache.incrementAll(List.of(key), delta, initial);
                    }
                    case 6 -> {
                        read.get(side).put(id, cache.getIdentifiable(key));
                        yield read.get(side).get(id) == null
                                ? "miss"
                                : read.get(side).get(id).getValue();
                    }
                    case 7 ->
                        read.get(side).get(id) == null
                                ? "unread"
                                : cache.putIfUntouched(key, read.get(side).get(id), value);
                    case 8 -> cache.putAll(Collections.singletonMap(other, value), expires, policy);
                    default -> {
                        if (delta == 0) {
                            cache.clearAll();
                        }
                        yield cache.get(key);
                    }
                });
                outcomes.add(choice + " " + outcome);
            }
            MemcacheService cache = cache("edges");
            sides.agree(
                    "wrapping",
                    side -> List.of(cache.increment("n", Long.MAX_VALUE, Long.MAX_VALUE), cache.increment("n", 5)));
            sides.agree(
                    "a hold",
                    side -> List.of(
                            cache.delete("held", 60_000),
                            cache.put("held", 1, null, SetPolicy.ADD_ONLY_IF_NOT_PRESENT),
                            cache.contains("held"),
                            cache.put("held", 2, null, SetPolicy.SET_ALWAYS),
                            cache.get("held")));
            sides.agree(
                    "a large value",
                    side -> cache.put("large", new byte[1_000_000], null, SetPolicy.SET_ALWAYS) + " "
                            + ((byte[]) cache.get("large")).length);
            // Google's takes any size. App Engine does not.
            assertThat(sides.outcome(
                            Sides.KINDRED, side -> cache.put("large", new byte[1_100_000], null, SetPolicy.SET_ALWAYS)))
                    .isEqualTo("MemcacheServiceException");
        }
        assertThat(List.of("7 true", "7 false", "0 false", "4 InvalidValueException", "4 0", "4 null"))
                .allMatch(outcomes::contains);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "store", "memcached"})
    void rivalsLoseNoIncrementAndGetEachLockOnce(String place) throws Exception {
        try (AppEngineBridge unused = install(place)) {
            MemcacheService cache = cache("");
            cache.put("swapped", 0);
            AtomicInteger locks = new AtomicInteger();
            Callable<Void> rival = () -> {
                for (int i = 0; i < 50; i++) {
                    cache.increment("count", 1, 0L);
                    locks.addAndGet(cache.put("lock" + i, 1, null, SetPolicy.ADD_ONLY_IF_NOT_PRESENT) ? 1 : 0);
                    IdentifiableValue read;
                    do {
                        read = cache.getIdentifiable("swapped");
                    } while (!cache.putIfUntouched("swapped", read, (Integer) read.getValue() + 1));
                }
                return null;
            };
            ExecutorService threads = Executors.newCachedThreadPool();
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(4, rival))) {
                done.get();
            }
            threads.shutdown();
            assertThat(List.of(cache.get("count"), cache.get("swapped"), locks.get()))
                    .containsExactly(200L, 200, 50);

            IdentifiableValue before = cache.getIdentifiable("count");
            cache.increment("count", 1);
            assertThat(cache.putIfUntouched("count", before, 0L)).isFalse();
            assertThat(cache.getStatistics().getItemCount()).isGreaterThanOrEqualTo(52);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "MYSQL", "POSTGRESQL"})
    void processesOnOneDatabaseShareTheCacheByDefault(Backend backend) {
        AppEngineBridge.install("jdbc:h2:mem:", Map.of()).close();
        try (TestStore store = backend.create();
                AppEngineBridge first = AppEngineBridge.install(store.url(), Map.of())) {
            assertThat(cache("").put("lock", 1, null, SetPolicy.ADD_ONLY_IF_NOT_PRESENT))
                    .isTrue();
            try (AppEngineBridge second = AppEngineBridge.install(store.url(), Map.of())) {
                assertThat(cache("").put("lock", 2, null, SetPolicy.ADD_ONLY_IF_NOT_PRESENT))
                        .isFalse();
                cache("").clearAll();
            }
            assertThat(cache("").get("lock")).isNull();
        }
    }

    @Test
    void aFullCacheDropsWhatWasUsedLongestAgo() {
        try (AppEngineBridge unused =
                AppEngineBridge.install(Backend.MEMORY.create().url(), Map.of("kindred.cache_megabytes", 1))) {
            MemcacheService cache = cache("");
            for (int i = 0; i < 30; i++) {
                cache.put(i, new byte[100_000]);
                cache.get(0);
            }
            assertThat(cache.getAll(List.of(0, 1, 29))).containsOnlyKeys(0, 29);
            assertThat(cache.getStatistics().getTotalItemBytes()).isLessThan(1 << 20);
        }
    }

    @Entity
    @Cache
    static class Note {
        @Id
        long id = 1;

        String text = "cached";
    }

    @Test
    void objectifyReadsFromItsCache() {
        try (AppEngineBridge bridge = install("local")) {
            ObjectifyFactory factory = new ObjectifyFactory();
            factory.register(Note.class);
            Supplier<Note> load =
                    () -> factory.begin().load().type(Note.class).id(1).now();
            factory.begin().save().entity(new Note()).now();
            assertThat(load.get()).isNotNull();
            bridge.datastore().delete(Key.of("Note", 1));
            assertThat(load.get().text).isEqualTo("cached");
            factory.begin().delete().type(Note.class).id(1).now();
            assertThat(load.get()).isNull();
        }
    }
}
