package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Tests that were written for tables expect a query without ORDER BY to give their few rows by id. */
class UnorderedResultsTest {
    @Entity(name = "Crew")
    static class Crew {
        @Id
        long id;

        @OneToMany(mappedBy = "crew", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Sailor> sailors = new ArrayList<>();
    }

    @Entity(name = "Sailor")
    static class Sailor {
        @Id
        long id;

        @dev.kindred.annotations.Indexed
        @Nullable
        String name;

        @ManyToOne
        @Nullable
        Crew crew;
    }

    @Test
    void aFewComeInTheOrderOfTheirIds() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Kindred.open(store.url(), Crew.class, Sailor.class)) {
            factory.runInTransaction(em -> {
                long id = 0;
                for (String name : List.of("John", "Job", "Joan")) {
                    Sailor sailor = new Sailor();
                    sailor.id = ++id;
                    sailor.name = name;
                    sailor.crew = new Crew();
                    sailor.crew.id = 10 - id;
                    sailor.crew.sailors.add(sailor);
                    em.persist(sailor.crew);
                }
            });
            factory.runInTransaction(em -> {
                for (String where : List.of("", " where name like 'Jo%'", " where name in ('Joan', 'Job', 'John')")) {
                    String query = "select id from Sailor" + where;
                    assertThat(em.createQuery(query, Long.class).getResultList())
                            .as(query)
                            .isEqualTo(List.of(1L, 2L, 3L));
                    assertThat((List<?>) em.createNativeQuery(query).getResultList())
                            .as(query)
                            .isEqualTo(List.of(1L, 2L, 3L));
                }
            });
        }
    }
}
