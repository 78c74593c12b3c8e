package dev.kindred.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import dev.kindred.lifecycle.Library.Book;
import dev.kindred.lifecycle.Library.Shelf;
import dev.kindred.lifecycle.Library.Writer;
import dev.kindred.testing.Scenario;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.RollbackException;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** No update is lost, and only conflicts are retried. */
@ParameterizedClass
@EnumSource(Backend.class)
class ConcurrencyTest {
    private final Backend backend;
    private TestStore store;
    private EntityManagerFactory factory;

    ConcurrencyTest(Backend backend) {
        this.backend = backend;
    }

    @BeforeEach
    void open() {
        store = backend.create();
        factory = Scenario.kindred(store, Library.CLASSES);
        factory.runInTransaction(Library::fill);
    }

    @AfterEach
    void close() {
        if (factory != null) {
            factory.close();
            store.close();
        }
    }

    private void elsewhere(Consumer<EntityManager> work) {
        factory.runInTransaction(work);
    }

    @Test
    void eightThreadsCountToFourHundred() {
        Threads.run(
                8,
                () -> IntStream.range(0, 50)
                        .forEach(i -> Kindred.runInTransaction(factory, em -> em.find(Shelf.class, 2L).label += "+")));
        assertThat(Kindred.<String>transact(factory, em -> em.find(Shelf.class, 2L).label))
                .isEqualTo("shelf 2" + "+".repeat(400));
    }

    @Test
    void sixteenThreadsAddChildrenWithoutConflicts() {
        AtomicLong ids = new AtomicLong(1_000);
        Threads.run(
                16,
                () -> IntStream.range(0, 5)
                        .forEach(i -> factory.runInTransaction(
                                em -> em.find(Shelf.class, 2L).add(ids.incrementAndGet()))));
        assertThat(Kindred.<Integer>transact(
                        factory, em -> em.find(Shelf.class, 2L).books.size()))
                .isEqualTo(80);
    }

    @Test
    void aConflictNamesItsKeyAndRunsOnceWithOneAttempt() {
        factory.close();
        factory = Kindred.open(store.url(), Map.of("kindred.attempts", 1), Library.CLASSES.toArray(Class<?>[]::new));
        AtomicInteger runs = new AtomicInteger();
        assertThatThrownBy(() -> Kindred.runInTransaction(factory, em -> {
                    runs.incrementAndGet();
                    em.find(Shelf.class, 2L).label = "mine";
                    elsewhere(other -> other.find(Shelf.class, 2L).label = "theirs");
                }))
                .isInstanceOf(RollbackException.class)
                .cause()
                .isInstanceOf(OptimisticLockException.class)
                .hasMessageContaining("Shelf(2)");
        assertThat(runs).hasValue(1);
    }

    @Test
    void theWorksOwnFailureIsNotRetried() {
        AtomicInteger runs = new AtomicInteger();
        assertThatThrownBy(() -> Kindred.runInTransaction(factory, em -> {
                    runs.incrementAndGet();
                    throw new ConcurrentModificationException();
                }))
                .isInstanceOf(ConcurrentModificationException.class);
        assertThat(runs).hasValue(1);
    }

    @Test
    void anEntityManagerThatOutlivesItsTransactionLosesNoUpdate() {
        try (EntityManager em = factory.createEntityManager()) {
            Shelf shelf = em.find(Shelf.class, 1L);
            for (String label : List.of("one", "two")) {
                em.getTransaction().begin();
                shelf.label = label;
                em.getTransaction().commit();
            }
            elsewhere(other -> other.find(Shelf.class, 1L).label = "theirs");
            em.getTransaction().begin();
            shelf.label = "mine";
            assertThatThrownBy(em.getTransaction()::commit).hasCauseInstanceOf(OptimisticLockException.class);
        }
        assertThat(Kindred.<String>transact(factory, em -> em.find(Shelf.class, 1L).label))
                .isEqualTo("theirs");
    }

    @Test
    void aStaleCollectionIsRefusedEvenAfterAnotherAttributeWasWritten() {
        try (TestStore other = backend.create();
                EntityManagerFactory lists = Scenario.kindred(other, List.of(Checklist.class));
                EntityManager em = lists.createEntityManager()) {
            Checklist mine = new Checklist();
            em.getTransaction().begin();
            em.persist(mine);
            em.getTransaction().commit();
            lists.runInTransaction(
                    theirs -> theirs.find(Checklist.class, 0L).items.add("theirs"));
            em.getTransaction().begin();
            mine.title = "renamed";
            em.flush();
            mine.items.add("mine");
            assertThatThrownBy(em.getTransaction()::commit).hasCauseInstanceOf(OptimisticLockException.class);
        }
    }

    @jakarta.persistence.Entity(name = "Checklist")
    static class Checklist {
        @Id
        long id;

        String title;

        @ElementCollection
        List<String> items = new ArrayList<>();
    }

    @Test
    void anOptimisticLockIsCheckedAtCommitEvenWithoutWrites() {
        assertThatThrownBy(() -> factory.runInTransaction(em -> {
                    em.find(Book.class, 11L, LockModeType.OPTIMISTIC);
                    elsewhere(other -> other.find(Book.class, 11L).pages++);
                }))
                .hasCauseInstanceOf(OptimisticLockException.class);
    }

    @Test
    void constraintsHoldAgainstAConcurrentWriter() {
        assertThatThrownBy(() -> factory.runInTransaction(em -> {
                    em.persist(new Writer(2, "Virgil"));
                    em.flush();
                    elsewhere(other -> other.persist(new Writer(3, "Virgil")));
                }))
                .hasCauseInstanceOf(ConstraintViolationException.class);
        assertThatThrownBy(() -> factory.runInTransaction(em -> {
                    em.remove(em.find(Writer.class, 3L));
                    em.flush();
                    elsewhere(other -> other.find(Book.class, 11L).writer = other.getReference(Writer.class, 3L));
                }))
                .hasCauseInstanceOf(ConstraintViolationException.class);
    }
}
