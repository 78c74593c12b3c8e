package dev.kindred.spring.library;

import dev.kindred.spring.library.Book.Genre;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.transaction.support.TransactionTemplate;

/** Five books on two shelves, made anew for each test. */
@SpringBootTest(properties = "kindred.url=kindred:mem:library")
abstract class StockedLibrary {
    @Autowired
    Books books;

    @Autowired
    Shelves shelves;

    @Autowired
    TransactionTemplate transaction;

    @BeforeEach
    void stock() {
        shelves.deleteAll();
        books.deleteAll();
        shelves.save(new Shelf(
                "top",
                new Book("Atlas", Genre.SCIENCE, 500, "Oslo", "maps", "large"),
                new Book("Ballads", Genre.POETRY, 80, "Lima"),
                new Book("Coast", Genre.NOVEL, 300, "Oslo", "sea")));
        shelves.save(new Shelf(
                "bottom",
                new Book("Delta", Genre.NOVEL, 200, "Pune", "sea", "maps"),
                new Book("E_cho", Genre.NOVEL, null, null)));
    }

    static List<String> titles(Iterable<Book> found) {
        return StreamSupport.stream(found.spliterator(), false)
                .map(book -> book.title)
                .toList();
    }
}
