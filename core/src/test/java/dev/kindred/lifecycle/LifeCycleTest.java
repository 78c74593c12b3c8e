package dev.kindred.lifecycle;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.lifecycle.Library.Book;
import dev.kindred.lifecycle.Library.Chapter;
import dev.kindred.lifecycle.Library.Cover;
import dev.kindred.lifecycle.Library.Imprint;
import dev.kindred.lifecycle.Library.Loan;
import dev.kindred.lifecycle.Library.Plaque;
import dev.kindred.lifecycle.Library.Shelf;
import dev.kindred.lifecycle.Library.Writer;
import dev.kindred.testing.Scenario;
import jakarta.persistence.EntityGraph;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityNotFoundException;
import jakarta.persistence.LockModeType;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.PersistenceUnitUtil;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.hibernate.Hibernate;
import org.hibernate.SessionFactory;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The entity manager's operations do what they do on Hibernate with H2. */
@ParameterizedClass
@EnumSource(Backend.class)
class LifeCycleTest {
    private final Backend backend;

    LifeCycleTest(Backend backend) {
        this.backend = backend;
    }

    private void agree(Consumer<Scenario> story) {
        Scenario.agree(backend, Library.CLASSES, scenario -> {
            scenario.step(Library::fill);
            story.accept(scenario);
            Library.look(scenario);
        });
    }

    @Test
    void changesAreFoundAndWritten() {
        agree(s -> {
            s.step(em -> {
                Book book = em.find(Book.class, 10L);
                book.title = "changed";
                book.imprint = new Imprint(null, 3);
                book.tags.remove("latin");
                book.tags.add("epic");
                book.chapters.get(0).heading = "first";
                book.add(102);
            });
            Library.look(s);
            s.step(em -> em.find(Book.class, 10L).imprint = null);
            s.step(em -> em.find(Book.class, 10L).tags.clear());
            s.step(em -> em.find(Book.class, 11L).tags = new HashSet<>(Set.of("new")));
            s.step(em -> em.find(Book.class, 11L).add(103));
            s.step(em -> em.find(Shelf.class, 2L).add(12).add(104));
        });
    }

    @Test
    void referencesAndCollectionsAreLazy() {
        agree(s -> {
            s.step(em -> {
                Book book = em.find(Book.class, 10L);
                s.see(
                        Hibernate.isInitialized(book.shelf),
                        Hibernate.isInitialized(book.chapters),
                        Hibernate.isInitialized(book.writer));
                PersistenceUnitUtil util = s.factory().getPersistenceUnitUtil();
                s.see(util.isLoaded(book, "tags"), util.getIdentifier(book.shelf), util.getVersion(book));
                s.see(book.shelf.getLabel(), book.writer.books, book.cover.book.equals(book));
                s.see(em.find(Shelf.class, 1L).equals(book.shelf), Hibernate.size(book.tags));
            });
            s.step(em -> s.see(
                    Hibernate.isInitialized(em.getReference(Shelf.class, 2L)),
                    em.getReference(Shelf.class, 2L).getLabel()));
            s.fails(
                    EntityNotFoundException.class,
                    em -> em.getReference(Shelf.class, 9L).getLabel());
            try (EntityManager em = s.factory().createEntityManager()) {
                s.see(em.find(Shelf.class, 1L).books);
            }
        });
    }

    @Test
    void removingCascadesAndOrphansGo() {
        agree(s -> {
            s.step(em -> {
                Loan loan = new Loan();
                loan.id = 1L;
                loan.book = em.find(Book.class, 10L);
                em.persist(loan);
                em.find(Shelf.class, 1L).books.removeIf(book -> book.equals(em.find(Book.class, 11L)));
            });
            Library.look(s);
            s.step(em -> {
                Shelf shelf = em.find(Shelf.class, 1L);
                shelf.plaque = new Plaque();
                shelf.plaque.text = "pine";
                Book book = em.find(Book.class, 10L);
                book.cover = new Cover();
                book.cover.colour = "blue";
                book.cover.book = book;
                book.chapters.removeIf(chapter -> chapter.id == 100);
            });
            Library.look(s);
            s.step(em -> em.remove(em.find(Shelf.class, 1L)));
        });
    }

    @Test
    void aChildMovesWithItsSubtree() {
        agree(s -> {
            s.step(em -> em.find(Book.class, 10L).shelf = em.getReference(Shelf.class, 2L));
            Library.look(s);
            s.step(em -> {
                Chapter chapter = em.find(Chapter.class, 100L);
                em.find(Book.class, 11L).chapters.add(chapter);
                em.find(Book.class, 10L).chapters.remove(chapter);
                em.find(Book.class, 11L).shelf = null;
            });
            s.step(em -> em.remove(em.find(Shelf.class, 1L)));
            s.step(em -> s.see(em.find(Book.class, 11L)));
        });
    }

    @Test
    void mergeCopiesDetachedAndNewGraphs() {
        agree(s -> {
            Shelf detached = s.factory().callInTransaction(em -> {
                Shelf shelf = em.find(Shelf.class, 1L);
                s.see(shelf.books);
                return shelf;
            });
            detached.label = "merged";
            detached.books.remove(0);
            detached.books.get(0).tags.add("merged");
            detached.add(13).add(105);
            s.step(em -> em.merge(detached));
            Shelf fresh = new Shelf(3);
            fresh.add(14).add(106);
            s.step(em -> em.merge(fresh));
        });
    }

    @Test
    void theSecondOfTwoDetachedCopiesIsStale() {
        agree(s -> {
            Book first = s.factory().callInTransaction(em -> em.find(Book.class, 11L));
            Book second = s.factory().callInTransaction(em -> em.find(Book.class, 11L));
            first.title = "first";
            second.title = "second";
            s.step(em -> em.merge(first));
            s.fails(OptimisticLockException.class, em -> em.merge(second));
        });
    }

    @Test
    void aRollbackLeavesNothing() {
        agree(s -> s.fails(IllegalStateException.class, em -> {
            em.persist(new Shelf(3));
            em.remove(em.find(Shelf.class, 1L));
            em.flush();
            em.clear();
            s.see(em.find(Shelf.class, 3L).label, em.find(Chapter.class, 100L));
            throw new IllegalStateException();
        }));
    }

    @Test
    void constraintsHold() {
        agree(s -> {
            s.fails(PersistenceException.class, em -> em.persist(new Shelf(1)));
            s.fails(PersistenceException.class, em -> em.find(Shelf.class, 2L).add(10));
            s.fails(ConstraintViolationException.class, em -> em.persist(new Writer(2, "Ovid")));
            s.fails(PersistenceException.class, em -> em.persist(new Writer(2, null)));
            s.fails(ConstraintViolationException.class, em -> em.remove(em.find(Writer.class, 1L)));
            s.fails(ConstraintViolationException.class, em -> {
                em.find(Book.class, 11L).writer = em.getReference(Writer.class, 7L);
                em.flush();
                s.see("not reached");
            });
            s.step(em -> {
                em.find(Book.class, 10L).writer = null;
                em.remove(em.find(Writer.class, 1L));
                em.flush();
                em.persist(new Writer(1, "Ovid"));
            });
        });
    }

    @Test
    void refreshAndDetachCascade() {
        agree(s -> s.step(em -> {
            Shelf shelf = em.find(Shelf.class, 1L);
            Book book = shelf.books.get(1);
            Chapter chapter = book.chapters.get(0);
            shelf.label = "unsaved";
            book.title = "unsaved";

            book.cover.colour = "unsaved";
            em.refresh(shelf);
            s.see(shelf.label, book.title, book.cover.colour);
            s.see(shelf.books);
            em.detach(shelf);
            s.see(em.contains(book), em.contains(chapter));
            book.title = "detached";
        }));
    }

    @Test
    void locksAndGraphsApplyToFind() {
        agree(s -> {
            s.step(em -> em.lock(em.find(Book.class, 10L), LockModeType.OPTIMISTIC_FORCE_INCREMENT));
            s.step(em -> em.lock(em.find(Book.class, 11L), LockModeType.PESSIMISTIC_FORCE_INCREMENT));
            s.step(em -> s.see(em.getLockMode(em.find(Shelf.class, 1L, LockModeType.PESSIMISTIC_WRITE))));
            s.step(em -> em.lock(em.find(Book.class, 11L), LockModeType.OPTIMISTIC));
            s.step(em -> {
                EntityGraph<Shelf> graph = em.createEntityGraph(Shelf.class);
                graph.addSubgraph("books").addAttributeNodes("tags");
                Shelf shelf = em.find(Shelf.class, 1L, Map.of("jakarta.persistence.loadgraph", graph));
                s.see(
                        Hibernate.isInitialized(shelf.books),
                        Hibernate.isInitialized(shelf.books.get(0).tags),
                        Hibernate.isInitialized(shelf.books.get(0).chapters));
            });
        });
    }

    @Test
    void aStatelessSessionReadsAndWrites() {
        agree(s -> s.factory().unwrap(SessionFactory.class).inStatelessTransaction(session -> {
            session.insert(new Writer(2, "Virgil"));
            session.upsert(new Writer(2, "Vergil"));
            session.upsert(new Writer(3, "Horace"));
            Book book = session.get(Book.class, 10L);
            session.fetch(book.tags);
            session.fetch(book.chapters);
            book.title = "stateless";
            session.update(book);
            session.delete(session.get(Writer.class, 3L));
            s.see(session.getMultiple(Writer.class, List.of(2L, 3L, 1L)).stream()
                    .map(writer -> writer == null ? null : writer.name)
                    .toList());
        }));
    }
}
