package dev.kindred;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.QueryTimeoutException;
import jakarta.persistence.RollbackException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test's own limit is below the network timeout, so only JPA's timeouts can end these waits. */
@Timeout(25)
class ServerTimeoutsTest {
    private static final String HINT = "jakarta.persistence.query.timeout";

    @Entity(name = "Tally")
    static class Tally {
        @Id
        long id = 1;

        int count;
    }

    @Entity(name = "Note")
    static class Note {
        @Id
        @GeneratedValue
        Long id;
    }

    @Test
    void theyEndTheWaitForAFrozenServer() throws IOException {
        List<Consumer<EntityManager>> waits = List.of(
                em -> em.createQuery("from Tally").setHint(HINT, 1000).getResultList(),
                em -> em.createQuery("from Tally", Tally.class)
                        .setHint(HINT, 1000)
                        .getResultStream()
                        .forEach(em::detach),
                em -> {
                    em.getTransaction().begin();
                    em.createQuery("delete from Tally").setHint(HINT, 1000).executeUpdate();
                },
                em -> begin(em).find(Tally.class, 1L),
                em -> begin(em).createQuery("from Tally").getResultList(),
                em -> begin(em).persist(new Note()));
        try (TestStore store = Backend.POSTGRESQL.create();
                Relay relay = new Relay(store.url());
                EntityManagerFactory factory = Kindred.open(relay.url(), Tally.class, Note.class);
                EntityManager writer = factory.createEntityManager()) {
            factory.runInTransaction(em -> em.persist(new Tally()));
            begin(writer).find(Tally.class, 1L).count++;
            writer.flush();
            relay.freeze(true);
            try {
                List<CompletableFuture<Void>> others = waits.stream()
                        .map(wait -> CompletableFuture.runAsync(
                                () -> assertTimesOut(factory, wait), task -> new Thread(task).start()))
                        .toList();
                assertThatThrownBy(writer.getTransaction()::commit).isInstanceOf(RollbackException.class);
                others.forEach(CompletableFuture::join);
            } finally {
                relay.freeze(false);
            }
            int count = factory.callInTransaction(em -> em.find(Tally.class, 1L).count);
            assertThat(count).isZero();
        }
    }

    private static EntityManager begin(EntityManager em) {
        em.getTransaction().setTimeout(3);
        em.getTransaction().begin();
        return em;
    }

    private static void assertTimesOut(EntityManagerFactory factory, Consumer<EntityManager> wait) {
        try (EntityManager em = factory.createEntityManager()) {
            assertThatThrownBy(() -> wait.accept(em)).isInstanceOf(QueryTimeoutException.class);
            if (em.getTransaction().isActive()) {
                em.getTransaction().rollback();
            }
        }
    }
}
