package dev.kindred.lifecycle;

import dev.kindred.annotations.Parent;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Version;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;

/** A model with every sort of owned relation. */
final class Library {
    static final List<Class<?>> CLASSES =
            List.of(Shelf.class, Book.class, Chapter.class, Cover.class, Plaque.class, Loan.class, Writer.class);

    private Library() {}

    @Entity(name = "Shelf")
    static class Shelf {
        @Id
        Long id;

        String label;

        @OneToMany(mappedBy = "shelf", cascade = CascadeType.ALL, orphanRemoval = true)
        @OrderBy("title desc")
        List<Book> books = new ArrayList<>();

        @OneToOne(cascade = CascadeType.ALL, orphanRemoval = true)
        Plaque plaque;

        Shelf() {}

        Shelf(long id) {
            this.id = id;
            this.label = "shelf " + id;
        }

        Book add(long bookId) {
            Book book = new Book();
            book.id = bookId;
            book.title = "book " + bookId;
            book.shelf = this;
            books.add(book);
            return book;
        }

        Long getId() {
            return id;
        }

        String getLabel() {
            return label;
        }
    }

    @Entity(name = "Book")
    static class Book {
        @Id
        Long id;

        @Version
        int version;

        String title;
        int pages;

        @ManyToOne(fetch = FetchType.LAZY)
        Shelf shelf;

        @ManyToOne
        Writer writer;

        @Embedded
        Imprint imprint;

        @ElementCollection
        Set<String> tags = new HashSet<>();

        @OneToMany(cascade = CascadeType.ALL)
        @JoinColumn
        List<Chapter> chapters = new ArrayList<>();

        @OneToOne(mappedBy = "book", cascade = CascadeType.ALL, orphanRemoval = true)
        Cover cover;

        Chapter add(long chapterId) {
            Chapter chapter = new Chapter();
            chapter.id = chapterId;
            chapter.heading = "chapter " + chapterId;
            chapters.add(chapter);
            return chapter;
        }

        @Override
        public String toString() {
            return title + " v" + version + " on " + (shelf == null ? null : shelf.getId()) + " " + imprint
                    + new TreeSet<>(tags)
                    + chapters.stream().map(chapter -> chapter.heading).sorted().toList()
                    + (cover == null ? "" : cover.colour) + (writer == null ? "" : writer.name);
        }
    }

    @Embeddable
    record Imprint(String city, Integer edition) {}

    @Entity(name = "Chapter")
    static class Chapter {
        @Id
        Long id;

        String heading;
    }

    @Entity(name = "Cover")
    static class Cover {
        @Id
        @GeneratedValue
        Long id;

        String colour;

        @OneToOne
        Book book;
    }

    @Entity(name = "Plaque")
    static class Plaque {
        @Id
        String text;
    }

    @Entity(name = "Loan")
    static class Loan {
        @Id
        Long id;

        @Parent
        @ManyToOne
        @OnDelete(action = OnDeleteAction.CASCADE)
        Book book;
    }

    @Entity(name = "Writer")
    static class Writer {
        @Id
        Long id;

        @Column(unique = true, nullable = false)
        String name;

        @OneToMany(mappedBy = "writer")
        @OrderBy
        List<Book> books = new ArrayList<>();

        Writer() {}

        Writer(long id, String name) {
            this.id = id;
            this.name = name;
        }
    }

    /** Shelf 1 holds books 10 and 11 with all that a book can have; shelf 2 is empty. */
    static void fill(EntityManager em) {
        Writer writer = new Writer(1, "Ovid");
        em.persist(writer);
        Shelf shelf = new Shelf(1);
        shelf.plaque = new Plaque();
        shelf.plaque.text = "oak";
        Book book = shelf.add(10);
        book.writer = writer;
        book.imprint = new Imprint("Rome", 2);
        book.tags.addAll(List.of("latin", "verse"));
        book.add(100);
        book.add(101);
        book.cover = new Cover();
        book.cover.colour = "red";
        book.cover.book = book;
        shelf.add(11);
        em.persist(shelf);
        em.persist(new Shelf(2));
    }

    static void look(Scenario scenario) {
        scenario.step(em -> {
            for (long id = 1; id <= 3; id++) {
                Shelf shelf = em.find(Shelf.class, id);
                scenario.see(
                        shelf == null
                                ? null
                                : shelf.label + shelf.books + (shelf.plaque == null ? "" : shelf.plaque.text));
            }
        });
        scenario.step(em -> scenario.see(
                em.find(Book.class, 10L),
                em.find(Chapter.class, 100L) != null,
                em.find(Chapter.class, 101L) != null,
                em.find(Plaque.class, "oak") != null,
                em.find(Loan.class, 1L) != null));
    }
}
