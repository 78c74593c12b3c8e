package dev.kindred.evolution;

import static dev.kindred.evolution.Versions.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.annotations.Parent;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.internal.evolution.Evolution;
import dev.kindred.internal.hibernate.mapping.Mapping;
import dev.kindred.internal.hibernate.session.Unit;
import dev.kindred.testing.WithId;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes that give stored entities other keys, or put a relation in another place. */
@ParameterizedClass
@EnumSource(Backend.class)
@SuppressWarnings("SameNameButDifferent") // each version has the same classes
class MoveTest {
    /** More books than a move takes in one transaction. */
    private static final int OVER_A_STEP = 230;

    private static final int FEW = 6;
    private static final String EVERYTHING =
            "select b.title, s.name, b.color, p.id, p.cites.title from Page p join p.book b left join b.shelf s order by p.id";

    enum Color {
        RED,
        BLUE
    }

    enum MoreColors {
        GREEN,
        RED,
        BLUE
    }

    @MappedSuperclass
    abstract static class Titled {
        @Id
        @GeneratedValue
        Long id;

        @Column(unique = true)
        String title;
    }

    @MappedSuperclass
    abstract static class PageOf<B> extends WithId {
        @Parent
        @ManyToOne
        B book;

        @ManyToOne
        B cites;
    }

    static class Loose {
        @Entity(name = "Shelf")
        static class Shelf extends WithId {
            String name;

            @OneToMany(mappedBy = "shelf")
            List<Book> books;

            @ManyToMany
            Set<Book> wishes = new HashSet<>();
        }

        @Entity(name = "Book")
        static class Book extends Titled {
            Color color;

            @ManyToOne
            Shelf shelf;

            @ManyToMany(mappedBy = "wishes")
            Set<Shelf> wishers;
        }

        @Entity(name = "Page")
        static class Page extends PageOf<Book> {}
    }

    static class Tight {
        @Entity(name = "Shelf")
        static class Shelf {
            @Id
            String id;

            String name;

            @OneToMany(mappedBy = "shelf", cascade = CascadeType.ALL)
            List<Book> books;

            @ManyToMany(mappedBy = "wishers")
            Set<Book> wishes;
        }

        @Entity(name = "Book")
        static class Book extends Titled {
            MoreColors color;

            @ManyToOne
            Shelf shelf;

            @ManyToMany
            Set<Shelf> wishers;
        }

        @Entity(name = "Page")
        static class Page extends PageOf<Book> {}
    }

    static class Generalized {
        @Entity(name = "Shelf")
        static class Shelf {
            @Id
            String name;

            long id;
        }

        @Entity(name = "Work")
        static class Work {
            @Id
            @GeneratedValue
            Long id;

            String title;
        }

        @Entity(name = "Book")
        static class Book extends Work {
            Color color;

            @ManyToOne
            Shelf shelf;
        }

        @Entity(name = "Page")
        static class Page extends PageOf<Book> {}
    }

    private final Versions versions;

    MoveTest(Backend backend) {
        versions = new Versions(backend);
    }

    /** Stores books as {@link Loose} has them, and gives what {@link #EVERYTHING} then finds. */
    private List<String> fill(int books) {
        try (EntityManagerFactory factory = versions.open(Loose.class)) {
            factory.runInTransaction(em -> fill(em, books));
            return factory.callInTransaction(em -> rows(em, EVERYTHING));
        }
    }

    private static void fill(EntityManager em, int books) {
        List<Loose.Shelf> shelves = new ArrayList<>();
        for (long id = 1; id <= 2; id++) {
            Loose.Shelf shelf = new Loose.Shelf();
            shelf.id = id;
            shelf.name = "s" + id;
            em.persist(shelf);
            shelves.add(shelf);
        }
        Loose.Book last = null;
        for (int i = 0; i < books; i++) {
            Loose.Book book = new Loose.Book();
            book.title = "b" + i;
            book.color = Color.values()[i % 2];
            book.shelf = i % 3 == 2 ? null : shelves.get(i % 3);
            em.persist(book);
            Loose.Page page = new Loose.Page();
            page.id = i;
            page.book = book;
            page.cites = last == null ? book : last;
            em.persist(page);
            last = book;
        }
        shelves.get(0).wishes.add(last);
        em.flush();
        em.unwrap(Datastore.class)
                .put(dev.kindred.datastore.Entity.builder(Key.of("Book", 1).child("Scan", 1))
                        .set("of", Key.of("Shelf", 2))
                        .build());
    }

    @AfterEach
    void close() {
        versions.closeSound();
    }

    @Test
    void bootRefusesAndNamesTheCallWhichMovesEverythingThereAndBack() {
        List<String> before = fill(OVER_A_STEP);
        assertThatThrownBy(() -> versions.open(Tight.class))
                .hasMessageContainingAll(
                        "Book is stored as unowned, but mapped as owned by Shelf",
                        "the id of Shelf is stored as Long, but mapped as String",
                        "Shelf.wishes is stored in a property of its own, but mapped in a property of its targets",
                        "Book.color is stored by position among [RED, BLUE]",
                        "Kindred.moveData(url, classes)");
        assertThat(versions.rows(Loose.class, EVERYTHING)).hasSize(OVER_A_STEP).isEqualTo(before);

        versions.move(Tight.class);
        versions.as(Tight.class, em -> {
            assertThat(rows(em, EVERYTHING)).isEqualTo(before);
            assertThat(em.find(Tight.Shelf.class, "1").wishes)
                    .extracting(book -> book.title)
                    .containsExactly("b229");
            assertThat(em.find(Tight.Shelf.class, "2").books).hasSize(77);
            assertThat(em.unwrap(Datastore.class)
                            .get(Key.of("Shelf", "1").child("Book", 1).child("Scan", 1))
                            .orElseThrow()
                            .get("of"))
                    .isEqualTo(Key.of("Shelf", "2"));
            Tight.Book added = new Tight.Book();
            em.persist(added);
            assertThat(added.id).isGreaterThan(OVER_A_STEP);
        });
        assertThatThrownBy(() -> versions.as(Tight.class, em -> em.find(Tight.Book.class, 1L).title = "b7"))
                .hasStackTraceContaining("same values");
        assertThatThrownBy(() -> versions.open(Loose.class)).hasMessageContaining("Kindred.moveData");

        versions.move(Loose.class);
        assertThat(versions.rows(Loose.class, EVERYTHING)).isEqualTo(before);
        assertThat(versions.rows(Loose.class, "select s.id, b.title from Shelf s join s.wishes b"))
                .containsExactly("1 b229");
    }

    @Test
    void aClassGainsASuperclassAndAnAttributeBecomesTheId() {
        List<String> before = fill(FEW);
        assertThatThrownBy(() -> versions.open(Generalized.class))
                .hasMessageContaining("Book is mapped to the kind Work, but has entities of the kind Book");
        versions.move(Generalized.class);
        assertThat(versions.rows(Generalized.class, EVERYTHING)).isEqualTo(before);
        assertThat(versions.rows(Generalized.class, "select name, id from Shelf order by id"))
                .containsExactly("s1 1", "s2 2");
        assertThat(versions.rows(Generalized.class, "select count(*) from Work"))
                .containsExactly(String.valueOf(FEW));
    }

    @Test
    void anAttributeThatBecomesTheIdKeepsItsText() {
        fill(FEW);
        versions.as(Loose.class, em -> em.find(Loose.Shelf.class, 2L).name = "a|b\\c");
        versions.move(Generalized.class);
        assertThat(versions.rows(Generalized.class, "select name from Shelf order by id"))
                .containsExactly("s1", "a|b\\c");
    }

    @Test
    void historiesFollowAndWhatHasExpiredStaysGone() {
        fill(FEW);
        try (Datastore datastore = versions.store.open()) {
            datastore.declare(List.of(
                    KindSchema.of("Book").withHistory(HistoryLimit.NONE),
                    KindSchema.of("Page").expiringAt("ends")));
            datastore.put(datastore.get(Key.of("Book", 1)).orElseThrow().with("title", "second"));
            datastore.put(datastore
                    .get(Key.of("Book", 1).child("Page", -1))
                    .orElseThrow()
                    .with("ends", Instant.EPOCH));
        }
        versions.move(Tight.class);
        try (Datastore datastore = versions.store.open()) {
            Revision last = datastore
                    .history(Key.of("Book", 1))
                    .before(Long.MAX_VALUE, 1)
                    .get(0);
            assertThat(last.entity())
                    .isEqualTo(
                            datastore.get(Key.of("Shelf", "1").child("Book", 1)).orElseThrow());
            assertThat(datastore.count(Query.kind("Page"))).isEqualTo(FEW - 1);
        }
    }

    @Test
    void dataThatCannotMoveIsLeftAsItWas() {
        fill(FEW);
        versions.as(Loose.class, em -> em.find(Loose.Shelf.class, 2L).name = "s1");
        List<String> twins = versions.rows(Loose.class, EVERYTHING);
        assertThatThrownBy(() -> versions.move(Generalized.class))
                .hasMessageContainingAll("is as it was", "Shelf(1) and Shelf(2) would both have the id");
        assertThat(versions.rows(Loose.class, EVERYTHING)).isEqualTo(twins);
    }

    @Test
    void aVersionThatStillRunsIsStopped() {
        Assumptions.assumeFalse(versions.store.url().startsWith("kindred:file:"), "a file has one owner");
        fill(FEW);
        try (EntityManagerFactory running = versions.open(Loose.class)) {
            versions.move(Tight.class);
            assertThatThrownBy(() -> running.runInTransaction(em -> em.persist(new Loose.Book())))
                    .hasStackTraceContaining("Stop this one");
            assertThatThrownBy(() -> running.runInTransaction(em -> rows(em, "select title from Book")))
                    .hasStackTraceContaining("Stop this one");
        }
    }

    @Test
    void aMoveThatIsCutOffAtAnyStepGoesOn() {
        Assumptions.assumeTrue(versions.store.url().startsWith("kindred:mem:"), "one store is enough");
        List<String> before = fill(OVER_A_STEP);
        Mapping mapping;
        try (EntityManagerFactory factory = new Versions(Backend.MEMORY).open(Tight.class)) {
            mapping = Unit.of(factory.unwrap(SessionFactoryImplementor.class)).mapping();
        }
        int cuts = 0;
        for (boolean done = false; !done; cuts++) {
            try (Datastore datastore = versions.store.open()) {
                Evolution.start(failingAfter(cuts + 1, datastore), mapping.kinds(), mapping.schemas(), true);
                done = true;
            } catch (CutOff e) {
                assertThatThrownBy(() -> versions.open(Tight.class)).hasMessageContaining("Kindred.moveData");
            }
        }
        assertThat(cuts).isGreaterThan(10);
        assertThat(versions.rows(Tight.class, EVERYTHING)).isEqualTo(before);
    }

    private static final class CutOff extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static Datastore failingAfter(int writes, Datastore datastore) {
        AtomicInteger left = new AtomicInteger(writes);
        return (Datastore) java.lang.reflect.Proxy.newProxyInstance(
                Datastore.class.getClassLoader(), new Class<?>[] {Datastore.class}, (proxy, method, arguments) -> {
                    if (method.getName().matches("declare|retract|transact|runInTransaction")
                            && left.getAndDecrement() <= 0) {
                        throw new CutOff();
                    }
                    return method.invoke(datastore, arguments);
                });
    }
}
