package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Kindred on one store and plain Hibernate on H2, both with the {@link PressData}. */
final class Providers implements AutoCloseable {
    static final List<Class<?>> CLASSES =
            Stream.concat(Press.CLASSES.stream(), Fleet.CLASSES.stream()).toList();
    private static final Pattern PARAMETER = Pattern.compile("(?<![\\w']):([a-z]+)");
    private static final EntityManagerFactory ORACLE = Scenario.hibernate(CLASSES);
    private static final Map<String, Object> EXPECTED = new ConcurrentHashMap<>();

    static {
        PressData.fill(ORACLE);
    }

    final EntityManagerFactory kindred;
    private final TestStore store;

    Providers(Backend backend) {
        this(backend, Map.of("kindred.sync", false));
    }

    Providers(Backend backend, Map<String, ?> settings) {
        store = backend.create();
        kindred = Kindred.open(store.url(), settings, CLASSES.toArray(Class<?>[]::new));
        PressData.fill(kindred);
    }

    static jakarta.persistence.Query bound(String hql, EntityManager em) {
        return bind(em.createQuery(hql), hql, em);
    }

    static jakarta.persistence.Query bind(jakarta.persistence.Query query, String text, EntityManager em) {
        PARAMETER
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .forEach(name -> query.setParameter(name, PressData.parameter(name, em)));
        return query;
    }

    /** Runs the work in a transaction that is rolled back. */
    static <T> T observe(EntityManagerFactory factory, Function<EntityManager, T> work) {
        try (EntityManager em = factory.createEntityManager()) {
            em.getTransaction().begin();
            try {
                return work.apply(em);
            } finally {
                em.getTransaction().rollback();
            }
        }
    }

    /** Requires the work to observe the same on both. Hibernate runs it once for each name. */
    void agree(String name, Function<EntityManager, ?> work) {
        Object expected = EXPECTED.computeIfAbsent(name, unused -> {
            try {
                return observe(ORACLE, work);
            } catch (RuntimeException e) {
                throw new AssertionError("Hibernate itself fails on " + name + ": " + e, e);
            }
        });
        Object actual = observe(kindred, work);
        assertThat(actual).as(name).isEqualTo(expected);
    }

    /** A query that ends in ORDER BY must order its results fully. */
    static boolean isOrdered(String query) {
        String outermost = query;
        while (!outermost.equals(outermost.replaceAll("\\([^()]*\\)", ""))) {
            outermost = outermost.replaceAll("\\([^()]*\\)", "");
        }
        return outermost.contains("order by");
    }

    void agree(String hql) {
        boolean ordered = isOrdered(hql);
        agree(
                hql,
                em -> new Rendering(em.getEntityManagerFactory(), hql.contains("join fetch") ? 2 : 0)
                        .all(bound(hql, em).getResultList(), ordered));
    }

    /** Requires a statement to fail on both, and to leave a transaction that cannot commit. */
    void bothFail(String hql) {
        for (EntityManagerFactory factory : List.of(ORACLE, kindred)) {
            observe(factory, em -> {
                jakarta.persistence.Query query = bound(hql, em);
                assertThatThrownBy(
                                hql.matches("(update|delete) .*") ? query::executeUpdate : query::getResultList,
                                "%s on %s",
                                hql,
                                factory.getName())
                        .isInstanceOf(PersistenceException.class);
                return assertThat(em.getTransaction().getRollbackOnly()).as(hql).isTrue();
            });
        }
    }

    /**
     * Requires the same results, and some.
     *
     * @param depth how many levels of loaded relations to compare
     */
    void agree(String name, int depth, boolean ordered, Function<EntityManager, List<?>> results) {
        agree(name, em -> {
            List<String> rendered = new Rendering(em.getEntityManagerFactory(), depth).all(results.apply(em), ordered);
            assertThat(rendered).as(name).isNotEmpty();
            return rendered;
        });
    }

    @Override
    public void close() {
        try (store) {
            kindred.close();
        }
    }
}
