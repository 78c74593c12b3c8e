package dev.kindred.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreCache;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.Cache;
import jakarta.persistence.CacheRetrieveMode;
import jakarta.persistence.CacheStoreMode;
import jakarta.persistence.Cacheable;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Timeout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.hibernate.CacheMode;
import org.hibernate.Session;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CacheTest extends OnEachStore {
    private static final String RETRIEVE_MODE = "jakarta.persistence.cache.retrieveMode";

    @Entity(name = "Tally")
    @Cacheable
    static class Tally {
        @Id
        long id = 1;

        long n;
    }

    @Entity(name = "Plain")
    static class Plain {
        @Id
        long id = 1;

        @OneToMany(cascade = CascadeType.ALL)
        Set<Part> parts = new HashSet<>();
    }

    @Entity(name = "Part")
    static class Part {
        @Id
        @GeneratedValue
        long id;
    }

    @Override
    Class<?>[] classes() {
        return new Class<?>[] {Tally.class, Plain.class, Part.class};
    }

    @BeforeEach
    void fill() {
        factory.runInTransaction(em -> {
            em.persist(new Tally());
            em.persist(new Plain());
        });
    }

    private long hitsOf(Consumer<EntityManager> read) {
        DatastoreCache cache = factory.getCache().unwrap(DatastoreCache.class);
        long before = cache.hits();
        try (EntityManager em = factory.createEntityManager()) {
            read.accept(em);
        }
        return cache.hits() - before;
    }

    private static List<Long> plainIds(EntityManager em) {
        return em.createQuery("select id from Plain", Long.class)
                .setHint("org.hibernate.cacheable", true)
                .getResultList();
    }

    @Test
    void theJournalNeedsNoStalenessAndAnswersForTheCache() {
        Assumptions.assumeTrue(backend == Backend.H2 || backend.isServer(), "an embedded store has no journal");
        try (TestStore journaled = backend.create();
                EntityManagerFactory exact = Kindred.open(journaled.url(), Map.of("kindred.journal", true), classes());
                EntityManagerFactory other = Kindred.open(journaled.url(), classes())) {
            Cache cache = exact.getCache();
            exact.runInTransaction(em -> {
                em.persist(new Tally());
                em.persist(new Plain());
            });
            assertThat(cache.contains(Tally.class, 1L)).isTrue();
            assertThat(cache.contains(Plain.class, 1L)).isFalse();
            for (Runnable eviction : List.<Runnable>of(
                    () -> cache.evict(Tally.class, 1L), () -> cache.evict(Tally.class), cache::evictAll)) {
                eviction.run();
                exact.runInTransaction(em -> em.find(Tally.class, 1L, CacheStoreMode.BYPASS));
                assertThat(cache.contains(Tally.class, 1L)).isFalse();
                exact.runInTransaction(em -> em.find(Tally.class, 1L));
                assertThat(cache.contains(Tally.class, 1L)).isTrue();
            }
            assertThat(exact.callInTransaction(CacheTest::plainIds)).containsExactly(1L);

            other.runInTransaction(em -> {
                em.remove(em.find(Tally.class, 1L));
                em.remove(em.find(Plain.class, 1L));
            });
            assertThat(cache.contains(Tally.class, 1L)).isFalse();
            assertThat(exact.callInTransaction(CacheTest::plainIds)).isEmpty();
        }
    }

    @Test
    void aFindKeepsToTheModesOfItsEntityManager() {
        List<Consumer<EntityManager>> bypasses = List.of(
                em -> em.setCacheRetrieveMode(CacheRetrieveMode.BYPASS),
                em -> em.setProperty(RETRIEVE_MODE, CacheRetrieveMode.BYPASS),
                em -> em.unwrap(Session.class).setCacheMode(CacheMode.IGNORE));
        for (Consumer<EntityManager> bypass : bypasses) {
            assertThat(hitsOf(bypass.andThen(em -> em.find(Tally.class, 1L)))).isZero();
            assertThat(hitsOf(bypass.andThen(em -> em.find(Tally.class, 1L, Map.of("other", 1)))))
                    .isZero();
            assertThat(hitsOf(bypass.andThen(em -> em.find(Tally.class, 1L, Timeout.s(9)))))
                    .isZero();
            assertThat(hitsOf(bypass.andThen(
                            em -> em.find(Tally.class, 1L, Map.of(RETRIEVE_MODE, CacheRetrieveMode.USE)))))
                    .isOne();
        }
    }

    @Test
    void aUnitTakesItsCacheModeInTheWordsOfJpaOrHibernate() {
        for (Object bypass : List.of("BYPASS", " bypass", CacheRetrieveMode.BYPASS, "ignore", CacheMode.IGNORE)) {
            assertThat(hitsInUnit(Map.of(RETRIEVE_MODE, bypass)))
                    .as("%s", bypass)
                    .isZero();
        }
        for (Object use : List.of("USE", CacheMode.NORMAL)) {
            assertThat(hitsInUnit(Map.of(RETRIEVE_MODE, use, "jakarta.persistence.cache.storeMode", use)))
                    .as("%s", use)
                    .isPositive();
        }
        assertThatThrownBy(() -> hitsInUnit(Map.of(RETRIEVE_MODE, "never")))
                .hasMessageContainingAll(RETRIEVE_MODE, "'never'", "[USE, BYPASS]");
    }

    private long hitsInUnit(Map<String, Object> modes) {
        Map<String, Object> settings = new HashMap<>(modes);
        settings.put("kindred.cache_staleness_millis", 60_000);
        try (TestStore other = backend.create();
                EntityManagerFactory unit = Kindred.open(other.url(), settings, classes())) {
            unit.runInTransaction(em -> em.persist(new Tally()));
            unit.runInTransaction(em -> em.find(Tally.class, 1L));
            unit.runInTransaction(em -> em.find(Tally.class, 1L));
            return unit.getCache().unwrap(DatastoreCache.class).hits();
        }
    }

    @Test
    void followsJpasSwitches() {
        Cache cache = factory.getCache();
        assertThat(cache.contains(Tally.class, 1L)).as("after its commit").isTrue();
        cache.evictAll();
        hitsOf(em -> em.find(Tally.class, 1L, CacheStoreMode.BYPASS));
        assertThat(cache.contains(Tally.class, 1L)).isFalse();
        assertThat(hitsOf(em -> em.find(Tally.class, 1L))).isZero();
        assertThat(cache.contains(Tally.class, 1L)).isTrue();
        assertThat(hitsOf(em -> em.find(Tally.class, 1L))).isOne();
        assertThat(hitsOf(em -> em.find(Tally.class, 1L, CacheRetrieveMode.BYPASS)))
                .isZero();
        cache.evict(Tally.class, 1L);
        assertThat(cache.contains(Tally.class, 1L)).isFalse();
        hitsOf(em -> em.find(Tally.class, 1L, CacheStoreMode.REFRESH));
        assertThat(cache.contains(Tally.class, 1L)).isTrue();
        cache.evictAll();
        assertThat(cache.contains(Tally.class, 1L)).isFalse();
        hitsOf(em -> em.find(Plain.class, 1L));
        assertThat(cache.contains(Plain.class, 1L)).isFalse();

        hitsOf(CacheTest::plainIds);
        assertThat(hitsOf(em -> assertThat(plainIds(em)).containsExactly(1L))).isOne();
        assertThat(hitsOf(em -> em.createQuery("select id from Plain").getResultList()))
                .isZero();
        factory.runInTransaction(em -> {
            assertThat(plainIds(em)).containsExactly(1L);
            em.remove(em.find(Plain.class, 1L));
            assertThat(plainIds(em)).isEmpty();
        });
        hitsOf(em -> assertThat(plainIds(em)).isEmpty());
    }

    @Test
    void aCachedQueryKeepsTheCollectionThatItFetchesUntilThatChanges() {
        for (int count = 1; count <= 2; count++) {
            factory.runInTransaction(em -> em.find(Plain.class, 1L).parts.add(new Part()));
            int parts = count;
            Consumer<EntityManager> read =
                    em -> assertThat(em.createQuery("from Plain p left join fetch p.parts", Plain.class)
                                    .setHint("org.hibernate.cacheable", true)
                                    .getSingleResult()
                                    .parts)
                            .hasSize(parts);
            hitsOf(read);
            assertThat(hitsOf(read)).as("the owners and the parts").isEqualTo(2);
        }
        assertThat(hitsOf(em -> assertThat(em.find(Plain.class, 1L).parts).hasSize(2)))
                .isZero();
    }

    @Test
    void losesNoUpdateEvenToAWriterThatTheCacheCannotSee() {
        Threads.run(3, () -> {
            for (int i = 0; i < 5; i++) {
                Kindred.runInTransaction(factory, em -> em.find(Tally.class, 1L).n++);
            }
        });
        hitsOf(em -> assertThat(em.find(Tally.class, 1L).n).isEqualTo(15));
        try (Datastore other = backend == Backend.FILE ? factory.unwrap(Datastore.class) : store.open()) {
            other.put(other.get(Key.of("Tally", 1)).orElseThrow().with("n", 100));
        }

        Kindred.runInTransaction(factory, em -> em.find(Tally.class, 1L).n++);

        hitsOf(em -> assertThat(em.find(Tally.class, 1L).n).isEqualTo(101));
    }
}
