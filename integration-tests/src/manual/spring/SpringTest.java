package spring;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Entity
class Book {
    @Id Long id = 1L;
    int pageCount;
}

interface Books extends JpaRepository<Book, Long> {}

@Service
class Binder {
    private final Books books;
    @PersistenceContext EntityManager manager;

    Binder(Books books) {
        this.books = books;
    }

    // sample docs/spring.md: @Retryable

    // sample docs/locks.md: @Transactional
}

@SpringBootApplication
@EnableResilientMethods
class Application {}

class SpringTest {
    @Test
    void conflictsAreRetried() {
        try (var context = SpringApplication.run(Application.class, "--kindred.url=kindred:mem:manual")) {
            Books books = context.getBean(Books.class);
            books.save(new Book());
            Binder binder = context.getBean(Binder.class);
            IntStream.range(0, 40).parallel().forEach(page -> binder.addPage(1));
            assertThat(books.findById(1L).orElseThrow().pageCount).isEqualTo(40);
            IntStream.range(0, 40).parallel().forEach(page -> binder.addPageInTurn(1));
            assertThat(books.findById(1L).orElseThrow().pageCount).isEqualTo(80);
        }
    }
}
