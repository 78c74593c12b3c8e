package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Queries;
import dev.kindred.annotations.Indexed;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.TypedQuery;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Conditions on a list or array that is mapped as one column, against Hibernate on H2. */
class BasicListsTest {
    enum Size {
        S,
        M,
        L
    }

    @Entity(name = "Shirt")
    static class Shirt {
        @Id
        long id;

        @Indexed
        @Nullable
        List<String> tags;

        @Nullable
        Set<Size> sizes;

        int @Nullable [] years;
    }

    private static void fill(EntityManager em, int count) {
        for (int i = 0; i < count; i++) {
            Shirt shirt = new Shirt();
            shirt.id = i;
            shirt.tags = i == 0
                    ? null
                    : i == 1 ? List.of() : Arrays.asList("t" + i, i % 2 == 0 ? "even" : null, "t" + (i + 1));
            shirt.sizes = i == 1 ? null : Set.of(Size.values()[i % 3]);
            shirt.years = new int[] {2000 + i, 2020};
            em.persist(shirt);
        }
    }

    @Test
    void conditionsOnElementsAgree() {
        Scenario.agree(Backend.MEMORY, List.of(Shirt.class), story -> {
            story.step(em -> fill(em, 6));
            Outcomes outcomes = new Outcomes(story);
            outcomes.statements("""
                array_contains(tags, 't3')
                tags contains 'even' and id > 2
                tags not contains 'even'
                't5' in s.tags or years contains 2001
                tags includes array_list('t2', 'even')
                not array_includes(tags, array_list('t3', 't4'))
                tags intersects array_list('t2', 't6', 'none')
                tags not intersects array_list('t2')
                array_intersects(array_list('t2'), tags)
                array_length(tags) < 3
                years intersects [2001, 2004]
                tags is null
                exists (select 1 from Shirt o where o.id <> s.id and s.tags intersects o.tags)
                years contains cast(id as integer) + 2000""".replaceAll("(?m)^", "select id from Shirt s where "));
            Map<String, Object> conditions = new TreeMap<>(Map.of(
                    "array_contains(sizes, :x)",
                    Size.M,
                    "years contains :x",
                    2003,
                    "tags = :x",
                    List.of("t2", "even", "t3")));
            conditions.forEach((condition, value) -> story.step(em -> story.see(
                    condition,
                    em.createQuery("select id from Shirt where " + condition + " order by id")
                            .setParameter("x", value)
                            .getResultList())));
        });
    }

    @Test
    void anIndexServesAListThatAsksForOne() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, List.of(Shirt.class))) {
            factory.runInTransaction(em -> fill(em, 100));
            factory.runInTransaction(em -> {
                for (String condition : List.of("tags contains 't50'", "tags intersects array_list('t50', 'none')")) {
                    TypedQuery<Shirt> query = em.createQuery("from Shirt where " + condition, Shirt.class);
                    assertThat(query.getResultList()).map(shirt -> shirt.id).containsExactly(49L, 50L);
                    assertThat(Queries.explain(query).entitiesRead()).isEqualTo(2);
                }
                // Hibernate cannot bind a list to these on H2.
                for (String operator : List.of("intersects", "includes")) {
                    assertThat(em.createQuery("select id from Shirt where tags " + operator + " :x", Long.class)
                                    .setParameter("x", List.of("t7", "t8"))
                                    .getResultList())
                            .containsExactlyInAnyOrderElementsOf(
                                    operator.equals("includes") ? List.of(7L) : List.of(6L, 7L, 8L));
                }
            });
        }
    }
}
