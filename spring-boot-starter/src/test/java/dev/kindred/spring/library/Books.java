package dev.kindred.spring.library;

import dev.kindred.spring.library.Book.Genre;
import jakarta.persistence.LockModeType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

public interface Books extends JpaRepository<Book, Long>, JpaSpecificationExecutor<Book> {
    interface Spine {
        String getTitle();

        Label getShelf();
    }

    interface Label {
        String getLabel();
    }

    record Size(String title, Integer pageCount) {}

    record Total(Genre genre, long books, Long pages) {}

    Book findByTitle(String title);

    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Book findLockedByTitle(String title);

    Optional<Book> findOneByGenre(Genre genre);

    List<Book> findByGenreAndPageCountGreaterThan(Genre genre, int pages);

    List<Book> findByPageCountBetweenOrPageCountIsNull(int least, int most);

    List<Book> findByTitleContainingIgnoreCase(String part);

    List<Book> findByTitleStartingWith(String start);

    List<Book> findByGenreNotIn(Collection<Genre> genres);

    List<Book> findByImprintCity(String city);

    List<Book> findByShelfLabel(String label);

    List<Book> findByShelfId(long id);

    List<Book> findByTagsContaining(String tag);

    List<Book> findByTagsIsEmpty();

    List<Book> findTop2ByPageCountNotNullOrderByPageCountDesc();

    List<Book> findByGenre(Genre genre, Sort sort, Limit limit);

    long countByGenre(Genre genre);

    boolean existsByTitle(String title);

    @Transactional
    long deleteByGenre(Genre genre);

    Page<Book> findByPageCountLessThan(int pages, Pageable pageable);

    Slice<Book> findByPageCountNotNull(Pageable pageable);

    Window<Book> findFirst2ByOrderByGenreAscTitleDesc(ScrollPosition position);

    Stream<Book> streamByGenreOrderByTitle(Genre genre);

    <T> List<T> findByGenreOrderByTitle(Genre genre, Class<T> type);

    @Query("select b from Book b join b.shelf s where s.label = :label and b.pageCount >= :pages")
    Page<Book> thickOn(String label, int pages, Pageable pageable);

    @Query("select b.genre, count(b), sum(b.pageCount) from Book b group by b.genre order by b.genre")
    List<Total> totals();

    @Query(
            "select b.title from #{#entityName} b where b.title like %?1% and b.pageCount > (select avg(o.pageCount) from Book o)")
    List<String> aboveAverage(String part);

    @Transactional
    @Modifying(clearAutomatically = true, flushAutomatically = true)
    @Query("update Book b set b.pageCount = b.pageCount + :more where b.genre = :genre")
    int thicken(Genre genre, int more);

    @Transactional
    @Modifying
    @Query("delete from Book b where b.pageCount < ?1")
    int discardThinnerThan(int pages);

    @NativeQuery("select b.* from books b where b.page_count >= :pages")
    Page<Book> longerInSql(int pages, Pageable page);

    @Modifying
    @Transactional
    @NativeQuery("update books set page_count = page_count + 1 where title in :titles")
    int lengthenInSql(List<String> titles);
}
