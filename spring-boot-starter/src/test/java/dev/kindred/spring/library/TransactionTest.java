package dev.kindred.spring.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Threads;
import dev.kindred.spring.library.Book.Genre;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.IncorrectResultSizeDataAccessException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionTest extends StockedLibrary {
    @Autowired
    Binder binder;

    /** Runs work as {@code @Transactional} does, with some of its attributes changed. */
    private void inTransaction(Consumer<TransactionTemplate> attributes, Runnable work) {
        TransactionTemplate template = new TransactionTemplate(transaction.getTransactionManager());
        attributes.accept(template);
        template.executeWithoutResult(status -> work.run());
    }

    private void inNewTransaction(Runnable work) {
        inTransaction(
                template -> template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW), work);
    }

    private void add(String title) {
        books.save(new Book(title, Genre.NOVEL, 1, null));
    }

    @Test
    void seesItsOwnWritesAndRollsThemBack() {
        assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
                    add("Draft");
                    throw new IllegalStateException("Found " + books.countByGenre(Genre.NOVEL));
                }))
                .hasMessage("Found 4");
        assertThat(books.existsByTitle("Draft")).isFalse();
    }

    @Test
    void writesNothingWhenReadOnly() {
        inTransaction(template -> template.setReadOnly(true), () -> books.findByTitle("Atlas").pageCount = 1);
        assertThat(books.findByTitle("Atlas").pageCount).isEqualTo(500);
    }

    /** As MySQL and PostgreSQL do under Hibernate. */
    @Test
    void refusesWhatWouldWriteWhenReadOnly(@Autowired EntityManager manager) {
        List<Runnable> writes = List.of(
                () -> books.thicken(Genre.SCIENCE, 1),
                () -> books.discardThinnerThan(1000),
                () -> books.saveAndFlush(new Book("Draft", Genre.NOVEL, 1, null)),
                () -> shelves.save(new Shelf("inserted at once")),
                () -> manager.unwrap(Datastore.class).delete(Key.of("Book", 1)));
        for (Runnable write : writes) {
            assertThatThrownBy(() -> inTransaction(template -> template.setReadOnly(true), write))
                    .hasMessageContaining("A read-only transaction cannot write");
        }
        assertThat(List.of(books.count(), shelves.count())).containsExactly(5L, 2L);
        assertThat(books.findByTitle("Atlas").pageCount).isEqualTo(500);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void makesWhatAConflictedAttemptSavedNewAgain(boolean openInView, @Autowired EntityManagerFactory factory) {
        Shelf added = new Shelf("added", new Book("Fables", Genre.POETRY, 9, "Kos", "short"));
        Consumer<Runnable> attempt = meanwhile -> transaction.executeWithoutResult(status -> {
            shelves.findByLabel("top").label = "renamed";
            assertThat(shelves.save(added)).isSameAs(added);
            meanwhile.run();
        });
        try (EntityManager request = factory.createEntityManager()) {
            if (openInView) {
                TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(request));
            }
            assertThat(shelves.count()).isEqualTo(2);
            Runnable rival = () -> inNewTransaction(() -> shelves.findByLabel("top").label = "first");
            assertThatThrownBy(() -> attempt.accept(rival)).isInstanceOf(OptimisticLockingFailureException.class);
            inNewTransaction(() -> shelves.findByLabel("first").label = "top");
            attempt.accept(() -> {});
        } finally {
            TransactionSynchronizationManager.unbindResourceIfPossible(factory);
        }
        assertThat(shelves.findAll()).extracting("label").containsExactlyInAnyOrder("renamed", "bottom", "added");
        transaction.executeWithoutResult(status -> {
            assertThat(shelves.findById(added.id).orElseThrow().books)
                    .singleElement()
                    .satisfies(book -> assertThat(book.tags).containsExactly("short"));
        });
    }

    @Test
    void commitsANewTransactionApartFromTheOuter() {
        transaction.executeWithoutResult(status -> {
            add("Outer");
            books.flush();
            inNewTransaction(() -> add(books.existsByTitle("Outer") ? "Leaked" : "Inner"));
            status.setRollbackOnly();
        });
        assertThat(titles(books.findByPageCountBetweenOrPageCountIsNull(1, 1)))
                .containsExactlyInAnyOrder("Inner", "E_cho");
    }

    @Test
    void commitsNothingAfterItsTimeout() {
        inTransaction(template -> template.setTimeout(600), () -> add("Early"));
        assertThatThrownBy(() -> inTransaction(template -> template.setTimeout(1), () -> {
                    add("Late");
                    CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(1100, TimeUnit.MILLISECONDS))
                            .join();
                }))
                .isInstanceOfAny(DataAccessException.class, TransactionException.class)
                .hasMessageMatching("(?is).*time.*");
        assertThat(books.existsByTitle("Early")).isTrue();
        assertThat(books.existsByTitle("Late")).isFalse();
    }

    @Test
    void takesEveryIsolationLevelThatItMeets() {
        inTransaction(
                template -> template.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ),
                () -> add("Fine"));
        assertThat(books.existsByTitle("Fine")).isTrue();
    }

    @Test
    void guardsReadsAtTheStatedLevel() {
        long id = books.findByTitle("Atlas").id;
        inTransaction(template -> template.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED), () -> {
            add("Copy of " + books.findById(id).orElseThrow().title);
            inNewTransaction(() -> binder.addPage(id));
        });
        assertThat(books.existsByTitle("Copy of Atlas")).isTrue();

        assertThatThrownBy(() -> inTransaction(
                        template -> template.setIsolationLevel(TransactionDefinition.ISOLATION_SERIALIZABLE), () -> {
                            add("Number " + books.count());
                            inNewTransaction(() -> add("Phantom"));
                        }))
                .isInstanceOf(OptimisticLockingFailureException.class);
    }

    @Test
    void translatesConflicts() {
        Book stale = books.findByTitle("Atlas");
        binder.addPage(stale.id);
        assertThatThrownBy(() -> books.save(stale)).isInstanceOf(OptimisticLockingFailureException.class);

        // A shelf has no @Version.
        assertThatThrownBy(() -> transaction.executeWithoutResult(status -> {
                    Shelf shelf = shelves.findByLabel("top");
                    inNewTransaction(() -> shelves.findByLabel("top").label = "first");
                    shelf.label = "second";
                }))
                .isInstanceOf(OptimisticLockingFailureException.class);
        assertThat(shelves.findAll()).extracting("label").containsExactlyInAnyOrder("first", "bottom");
    }

    @Test
    void makesLockHoldersWaitAndTranslatesTheirFailures(@Autowired EntityManager manager) {
        int pages = books.findByTitle("Atlas").pageCount;
        Threads.run(8, () -> transaction.executeWithoutResult(status -> books.findLockedByTitle("Atlas").pageCount++));
        assertThat(books.findByTitle("Atlas").pageCount).isEqualTo(pages + 8);

        transaction.executeWithoutResult(status -> {
            books.findLockedByTitle("Atlas");
            assertThatThrownBy(() -> inNewTransaction(() -> {
                        manager.setProperty("jakarta.persistence.lock.timeout", 0);
                        books.findLockedByTitle("Atlas");
                    }))
                    .isInstanceOf(CannotAcquireLockException.class);
        });

        String other = books.findAll().stream()
                .map(book -> book.title)
                .filter(title -> !title.equals("Atlas"))
                .findFirst()
                .orElseThrow();
        Queue<List<String>> orders =
                new ConcurrentLinkedQueue<>(List.of(List.of("Atlas", other), List.of(other, "Atlas")));
        Phaser bothHoldOne = new Phaser(2);
        assertThatThrownBy(() -> Threads.run(
                        2,
                        () -> transaction.executeWithoutResult(status -> {
                            List<String> titles = orders.remove();
                            books.findLockedByTitle(titles.get(0));
                            bothHoldOne.arriveAndAwaitAdvance();
                            books.findLockedByTitle(titles.get(1));
                        })))
                .hasCauseInstanceOf(CannotAcquireLockException.class);
    }

    @Test
    void translatesOtherFailures() {
        assertThatThrownBy(() -> add("Atlas")).isInstanceOf(DataIntegrityViolationException.class);
        Shelf gone = shelves.save(new Shelf("gone"));
        shelves.delete(gone);
        Book homeless = new Book("Homeless", Genre.NOVEL, 1, null);
        homeless.shelf = shelves.getReferenceById(gone.id);
        assertThatThrownBy(() -> books.save(homeless)).isInstanceOf(DataIntegrityViolationException.class);
        assertThatThrownBy(() -> add(null)).isInstanceOf(DataIntegrityViolationException.class);
        assertThatThrownBy(() -> books.findOneByGenre(Genre.NOVEL))
                .isInstanceOf(IncorrectResultSizeDataAccessException.class);
        assertThat(books.count()).isEqualTo(5);
    }

    /** Open-in-view binds one entity manager to the thread, so each attempt meets what the one before left in it. */
    @Test
    void losesNoUpdateWhenARequestKeepsItsEntityManager(@Autowired EntityManagerFactory factory) {
        long id = books.findByTitle("Atlas").id;
        Threads.run(2, () -> {
            try (EntityManager manager = factory.createEntityManager()) {
                TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(manager));
                assertThat(books.findByTitle("Atlas").tags).hasSize(2);
                IntStream.range(0, 10).forEach(i -> binder.addPage(id));
            } finally {
                TransactionSynchronizationManager.unbindResource(factory);
            }
        });
        assertThat(books.findByTitle("Atlas").pageCount).isEqualTo(520);
    }

    @Test
    void losesNoUpdateWhenConflictsAreRetried() {
        long id = books.findByTitle("Atlas").id;
        Threads.run(4, () -> IntStream.range(0, 10).forEach(i -> binder.addPage(id)));
        assertThat(books.findByTitle("Atlas").pageCount).isEqualTo(540);
    }
}
