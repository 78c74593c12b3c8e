package dev.kindred;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Relay;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.QueryTimeoutException;
import jakarta.persistence.RollbackException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ServerTimeoutsTest {
    /** Below the pool's and the network's timeouts, so that only JPA's can end the waits in time. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(28);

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
        List<Consumer<Datastore>> nativeWaits = List.of(
                datastore -> datastore.get(Key.of("Memo", 1)),
                datastore -> datastore.stream(dev.kindred.datastore.Query.kind("Tally"))
                        .forEach(Objects::requireNonNull),
                datastore -> datastore.transact(transaction -> transaction.get(Key.of("Memo", 2))));
        try (TestStore store = Backend.POSTGRESQL.create();
                Relay relay = new Relay(store.url());
                EntityManagerFactory factory = Kindred.open(relay.url(), Tally.class, Note.class);
                EntityManager writer = factory.createEntityManager()) {
            factory.runInTransaction(em -> em.persist(new Tally()));
            // Parsing for the first time must not use up a transaction's time.
            factory.runInTransaction(em -> em.createQuery("from Tally").getResultList());
            begin(writer).find(Tally.class, 1L).count++;
            writer.flush();
            relay.freeze(true);
            try {
                // Under a lease, reads would not need the server.
                Threads.await(() ->
                        !factory.unwrap(Datastore.class).journal().orElseThrow().leased());
                List<CompletableFuture<Void>> others = waits.stream()
                        .map(wait -> CompletableFuture.runAsync(
                                () -> assertTimesOut(factory, wait, QueryTimeoutException.class),
                                task -> new Thread(task).start()))
                        .toList();
                List<CompletableFuture<Void>> natives = nativeWaits.stream()
                        .map(wait -> CompletableFuture.runAsync(
                                () -> assertTimesOut(
                                        factory,
                                        em -> {
                                            Datastore datastore = em.unwrap(Datastore.class);
                                            begin(em);
                                            wait.accept(datastore);
                                        },
                                        StoreException.class),
                                task -> new Thread(task).start()))
                        .toList();
                assertTimeout(LONGEST_WAIT, () -> {
                    assertThatThrownBy(writer.getTransaction()::commit).isInstanceOf(RollbackException.class);
                    others.forEach(CompletableFuture::join);
                    natives.forEach(CompletableFuture::join);
                });
            } finally {
                relay.freeze(false);
            }
            int count = factory.callInTransaction(em -> em.find(Tally.class, 1L).count);
            assertThat(count).isZero();
        }
    }

    private static EntityManager begin(EntityManager em) {
        em.getTransaction().setTimeout(10);
        em.getTransaction().begin();
        return em;
    }

    private static void assertTimesOut(EntityManagerFactory factory, Consumer<EntityManager> wait, Class<?> failure) {
        try (EntityManager em = factory.createEntityManager()) {
            assertThatThrownBy(() -> wait.accept(em)).isInstanceOf(failure);
            if (em.getTransaction().isActive()) {
                em.getTransaction().rollback();
            }
        }
    }
}
