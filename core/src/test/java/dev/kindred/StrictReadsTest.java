package dev.kindred;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceConfiguration;
import org.junit.jupiter.api.Test;

class StrictReadsTest {
    @Entity(name = "Tally")
    static class Tally {
        @Id
        long id;

        int score;
    }

    @Test
    void outsideATransactionAQueryNeedsNoAncestorAndSpansAnyGroups() {
        PersistenceConfiguration unit = new PersistenceConfiguration("strict")
                .provider(KindredPersistenceProvider.class.getName())
                .managedClass(Tally.class)
                .property("kindred.url", Backend.MEMORY.create().url())
                .property("kindred.strict", true);
        try (EntityManagerFactory factory = unit.createEntityManagerFactory();
                EntityManager manager = factory.createEntityManager()) {
            for (int id = 1; id <= 30; id++) {
                Tally tally = new Tally();
                tally.id = id;
                tally.score = id;
                factory.runInTransaction(writer -> writer.persist(tally));
            }

            assertThat(manager.createQuery("select t from Tally t where t.score > 2 order by t.score desc", Tally.class)
                            .getResultList())
                    .extracting(tally -> tally.score)
                    .hasSize(28)
                    .startsWith(30, 29);
        }
    }
}
