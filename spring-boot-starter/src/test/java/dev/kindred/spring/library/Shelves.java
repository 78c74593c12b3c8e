package dev.kindred.spring.library;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;

public interface Shelves extends JpaRepository<Shelf, Long> {
    Shelf findByLabel(String label);

    @EntityGraph(attributePaths = "books")
    Shelf findWithBooksByLabel(String label);

    @EntityGraph(attributePaths = {"books", "books.tags"})
    Optional<Shelf> findDeepById(long id);

    List<Shelf> findDistinctByBooksGenreOrderByLabel(Book.Genre genre);
}
