package dev.kindred.lifecycle;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.lifecycle.Library.Book;
import dev.kindred.lifecycle.Library.Chapter;
import dev.kindred.lifecycle.Library.Cover;
import dev.kindred.lifecycle.Library.Imprint;
import dev.kindred.lifecycle.Library.Plaque;
import dev.kindred.lifecycle.Library.Shelf;
import dev.kindred.lifecycle.Library.Writer;
import dev.kindred.testing.Scenario;
import jakarta.persistence.EntityManager;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.hibernate.Hibernate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded runs of life-cycle steps leave the same data as on Hibernate with H2. */
class RandomStepsTest {
    private static final int SEEDS = Integer.getInteger("kindred.test.seeds", 3);

    @ParameterizedTest
    @EnumSource(Backend.class)
    void agreeWithHibernate(Backend backend) {
        for (int seed = 0; seed < (backend == Backend.MEMORY ? SEEDS : 1); seed++) {
            long mixed = backend.name().hashCode() + (long) seed;
            Scenario.agree(backend, Library.CLASSES, scenario -> new Steps(scenario, mixed).run());
        }
    }

    private static final class Steps {
        private final Scenario scenario;
        private final Random random;
        private long lastId = 1_000;

        Steps(Scenario scenario, long seed) {
            this.scenario = scenario;
            this.random = new Random(seed);
        }

        void run() {
            scenario.step(Library::fill);
            for (int round = 0; round < 40; round++) {
                try (EntityManager em = scenario.factory().createEntityManager()) {
                    em.getTransaction().begin();
                    for (int steps = 1 + random.nextInt(5); steps > 0; steps--) {
                        step(em);
                    }
                    if (random.nextInt(8) == 0) {
                        em.getTransaction().rollback();
                    } else {
                        em.getTransaction().commit();
                    }
                }
                scenario.step(this::look);
            }
        }

        private void look(EntityManager em) {
            scenario.see(
                    em.createQuery("from Book order by id", Book.class).getResultList(),
                    em.createQuery("select s.id, size(s.books), p.text from Shelf s left join s.plaque p order by s.id")
                            .getResultList()
                            .toArray(),
                    em.createQuery("select id from Chapter order by id").getResultList(),
                    em.createQuery("select count(*) from Cover").getSingleResult(),
                    em.createQuery("select count(*) from Plaque").getSingleResult());
        }

        /** The query flushes the steps before it. */
        private <T> T any(EntityManager em, Class<T> type) {
            List<T> all = em.createQuery("from " + type.getSimpleName() + " order by id", type)
                    .getResultList();
            return all.isEmpty() ? null : type.cast(Hibernate.unproxy(all.get(random.nextInt(all.size()))));
        }

        private void step(EntityManager em) {
            Shelf shelf = any(em, Shelf.class);
            Book book = any(em, Book.class);
            Book other = any(em, Book.class);
            if (shelf == null || book == null) {
                Shelf fresh = new Shelf(++lastId);
                fresh.add(++lastId).add(++lastId);
                em.persist(fresh);
                return;
            }
            // Two changes in a row reach the store in one flush.
            for (int changes = 1 + random.nextInt(2);
                    changes > 0 && em.contains(shelf) && em.contains(book);
                    changes--) {
                change(em, shelf, book, other);
            }
        }

        private void change(EntityManager em, Shelf shelf, Book book, Book other) {
            switch (random.nextInt(13)) {
                case 0 -> em.persist(new Shelf(++lastId));
                case 1, 2 -> shelf.add(++lastId).add(++lastId);
                case 3 -> book.add(++lastId);
                case 4 -> book.imprint = random.nextBoolean() ? null : new Imprint("city " + random.nextInt(3), null);
                case 5 -> book.tags.add("tag " + random.nextInt(4));
                case 6 -> book.writer = random.nextBoolean() ? null : em.find(Writer.class, 1L);
                case 7 -> {
                    // Without its collections in memory, only the reference says where the book is.
                    book.shelf = random.nextInt(4) == 0 ? null : shelf;
                    em.flush();
                    em.clear();
                }
                case 8 -> {
                    if (!book.chapters.isEmpty()) {
                        Chapter chapter = book.chapters.stream()
                                .min(Comparator.comparing(each -> each.id))
                                .orElseThrow();
                        book.chapters.remove(chapter);
                        if (random.nextBoolean()) {
                            other.chapters.add(chapter);
                        }
                    }
                }
                case 9 -> {
                    shelf.plaque = new Plaque();
                    shelf.plaque.text = "plaque " + ++lastId;
                }
                case 10 -> {
                    // Hibernate inserts before it deletes, which the cover's unique key would refuse.
                    Optional.ofNullable(book.cover).ifPresent(em::remove);
                    book.cover = null;
                    em.flush();
                    book.cover = new Cover();
                    book.cover.colour = "colour " + ++lastId;
                    book.cover.book = book;
                    em.flush();
                }
                case 11 -> {
                    em.flush();
                    em.detach(book);
                    em.clear();
                    book.title = "merged " + ++lastId;
                    em.merge(book);
                }
                default -> {
                    em.flush();
                    em.clear();
                    em.remove(random.nextInt(3) == 0 ? em.find(Shelf.class, shelf.id) : em.find(Book.class, book.id));
                    em.flush();
                    em.clear();
                }
            }
        }
    }
}
