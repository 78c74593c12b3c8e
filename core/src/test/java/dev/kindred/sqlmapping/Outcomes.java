package dev.kindred.sqlmapping;

import dev.kindred.testing.Scenario;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Notes what reads and statements give, or how they fail, each in a transaction that is rolled back. */
public record Outcomes(Scenario story, Consumer<EntityManager> setUp) {
    public Outcomes(Scenario story) {
        this(story, em -> {});
    }

    public void see(String name, Function<EntityManager, ?> work) {
        try (EntityManager em = story.factory().createEntityManager()) {
            em.getTransaction().begin();
            try {
                setUp.accept(em);
                story.see(name, rendered(work.apply(em)));
            } catch (PersistenceException e) {
                story.see(name, e.getClass().getSimpleName());
            } finally {
                em.getTransaction().rollback();
            }
        }
    }

    /** One statement on each line. Results count in their order only if it has an ORDER BY. */
    public void statements(String lines) {
        lines.lines()
                .forEach(hql -> see(hql, em -> {
                    if (hql.matches("(update|delete) .*")) {
                        return em.createQuery(hql).executeUpdate();
                    }
                    List<?> results = em.createQuery(hql).getResultList();
                    return hql.contains("order by") ? results : sorted(results);
                }));
    }

    /** Native queries, which also see what the mapping hides. */
    public void tables(String... queries) {
        for (String sql : queries) {
            see(sql, em -> sorted(em.createNativeQuery(sql).getResultList()));
        }
    }

    public static List<String> sorted(Collection<?> values) {
        return values.stream().map(Outcomes::rendered).sorted().toList();
    }

    private static String rendered(@Nullable Object value) {
        return value instanceof Object[] row
                ? rendered(Arrays.asList(row))
                : value instanceof Set<?> set
                        ? sorted(set).toString()
                        : value instanceof Map<?, ?> map
                                ? new TreeMap<>(map).toString()
                                : value instanceof List<?> list
                                        ? list.stream()
                                                .map(Outcomes::rendered)
                                                .toList()
                                                .toString()
                                        : String.valueOf(value);
    }
}
