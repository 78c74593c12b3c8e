package dev.kindred.spring.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.spring.library.Book.Genre;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestPropertySource;

/** Two contexts that are open at once, of an application that names no store. */
@SpringBootTest
class CachedContextsTest {
    private static void startsEmptyAndWrites(Books books) {
        assertThat(books.count()).isZero();
        books.save(new Book("Atlas", Genre.SCIENCE, 500, "Oslo"));
        assertThat(books.count()).isOne();
        assertThat(Path.of("kindred-data")).doesNotExist();
    }

    @Test
    void eachHasAStoreOfItsOwn(@Autowired Books books) {
        startsEmptyAndWrites(books);
    }

    @Nested
    @TestPropertySource(properties = "another.context=true")
    class Another {
        @Test
        void soHasThisOne(@Autowired Books books) {
            startsEmptyAndWrites(books);
        }
    }
}
