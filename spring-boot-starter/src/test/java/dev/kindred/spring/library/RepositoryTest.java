package dev.kindred.spring.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.spring.library.Book.Genre;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.domain.Example;
import org.springframework.data.domain.ExampleMatcher;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.PredicateSpecification;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.data.jpa.domain.UpdateSpecification;
import org.springframework.data.support.WindowIterator;

class RepositoryTest extends StockedLibrary {
    private static final Sort BY_TITLE = Sort.by("title");

    @Test
    void savesFindsAndDeletes() {
        Book book = books.findByTitle("Atlas");
        book.pageCount = 501;
        books.save(book);
        assertThat(books.findById(book.id).orElseThrow().pageCount).isEqualTo(501);
        assertThat(books.existsById(book.id)).isTrue();
        assertThat(titles(books.findAllById(List.of(book.id, -1L)))).containsExactly("Atlas");
        books.deleteById(book.id);
        assertThat(books.existsById(book.id)).isFalse();
        shelves.delete(shelves.findByLabel("bottom"));
        assertThat(titles(books.findAll())).containsExactlyInAnyOrder("Ballads", "Coast");
    }

    @Test
    void queryMethodsHaveTheirIndexesFromTheStart(@Autowired EntityManagerFactory factory) {
        assertThat(factory.unwrap(Datastore.class).indexes())
                .map(status -> status.index().toString())
                .containsExactly(
                        "Book(genre, pageCount desc)",
                        "Book(genre, title desc)",
                        "Book(genre, title)",
                        "Book(imprint.city)",
                        "Book(pageCount)",
                        "Book(tags)",
                        "Book(title)",
                        "unique Book(title)",
                        "Shelf(label)");
    }

    @Test
    void deletesInBatches() {
        books.deleteAllByIdInBatch(List.of(books.findByTitle("Atlas").id));
        books.deleteAllInBatch(List.of(books.findByTitle("Coast"), books.findByTitle("Delta")));
        assertThat(books.count()).isEqualTo(2);
        books.deleteAllInBatch();
        assertThat(books.count()).isZero();
    }

    @Test
    void derivesFilters() {
        assertThat(titles(books.findByGenreAndPageCountGreaterThan(Genre.NOVEL, 200)))
                .containsExactly("Coast");
        assertThat(titles(books.findByPageCountBetweenOrPageCountIsNull(80, 200)))
                .containsExactlyInAnyOrder("Ballads", "Delta", "E_cho");
        assertThat(titles(books.findByTitleContainingIgnoreCase("AS"))).containsExactlyInAnyOrder("Atlas", "Coast");
        assertThat(titles(books.findByTitleContainingIgnoreCase("_"))).containsExactly("E_cho");
        assertThat(titles(books.findByTitleStartingWith("Ba"))).containsExactly("Ballads");
        assertThat(titles(books.findByGenreNotIn(List.of(Genre.NOVEL, Genre.POETRY))))
                .containsExactly("Atlas");
        assertThat(titles(books.findByImprintCity("Oslo"))).containsExactlyInAnyOrder("Atlas", "Coast");
        assertThat(titles(books.findByImprintCity(null))).containsExactly("E_cho");
        assertThat(titles(books.findByTagsContaining("maps"))).containsExactlyInAnyOrder("Atlas", "Delta");
        assertThat(titles(books.findByTagsIsEmpty())).containsExactlyInAnyOrder("Ballads", "E_cho");
    }

    @Test
    void derivesJoins() {
        assertThat(titles(books.findByShelfLabel("bottom"))).containsExactlyInAnyOrder("Delta", "E_cho");
        assertThat(titles(books.findByShelfId(shelves.findByLabel("bottom").id)))
                .containsExactlyInAnyOrder("Delta", "E_cho");
        assertThat(shelves.findDistinctByBooksGenreOrderByLabel(Genre.NOVEL))
                .extracting("label")
                .containsExactly("bottom", "top");
    }

    @Test
    void derivesCountsLimitsAndDeletes() {
        assertThat(books.countByGenre(Genre.NOVEL)).isEqualTo(3);
        assertThat(books.existsByTitle("Delta")).isTrue();
        assertThat(titles(books.findTop2ByPageCountNotNullOrderByPageCountDesc()))
                .containsExactly("Atlas", "Coast");
        assertThat(titles(books.findByGenre(Genre.NOVEL, BY_TITLE.descending(), Limit.of(2))))
                .containsExactly("E_cho", "Delta");
        assertThat(books.deleteByGenre(Genre.NOVEL)).isEqualTo(3);
        assertThat(books.existsByTitle("Delta")).isFalse();
    }

    @Test
    void runsDeclaredQueries() {
        Page<Book> page = books.thickOn("top", 100, PageRequest.of(0, 1, Sort.by("pageCount")));
        assertThat(titles(page)).containsExactly("Coast");
        assertThat(page.getTotalElements()).isEqualTo(2);
        assertThat(books.totals())
                .containsExactly(
                        new Books.Total(Genre.NOVEL, 3, 500L),
                        new Books.Total(Genre.POETRY, 1, 80L),
                        new Books.Total(Genre.SCIENCE, 1, 500L));
        assertThat(books.aboveAverage("l")).containsExactly("Atlas");
    }

    @Test
    void runsModifyingQueries() {
        assertThat(books.thicken(Genre.NOVEL, 10)).isEqualTo(3);
        assertThat(books.findAll(BY_TITLE)).extracting("pageCount").containsExactly(500, 80, 310, 210, null);
        assertThat(books.discardThinnerThan(300)).isEqualTo(2);
        assertThat(titles(books.findAll(BY_TITLE))).containsExactly("Atlas", "Coast", "E_cho");
    }

    @Test
    void pagesAndSlices() {
        Page<Book> page = books.findByPageCountLessThan(1000, PageRequest.of(1, 2, BY_TITLE));
        assertThat(titles(page)).containsExactly("Coast", "Delta");
        assertThat(page.getTotalElements()).isEqualTo(4);
        assertThat(books.findAll(PageRequest.of(0, 2)).getTotalPages()).isEqualTo(3);

        Slice<Book> first = books.findByPageCountNotNull(PageRequest.of(0, 3, BY_TITLE));
        Slice<Book> last = books.findByPageCountNotNull(first.nextPageable());
        assertThat(titles(first)).containsExactly("Atlas", "Ballads", "Coast");
        assertThat(titles(last)).containsExactly("Delta");
        assertThat(last.hasNext()).isFalse();
    }

    @Test
    void scrollsByKeysetAndByOffset() {
        for (ScrollPosition start : List.of(ScrollPosition.keyset(), ScrollPosition.offset())) {
            WindowIterator<Book> all = WindowIterator.of(books::findFirst2ByOrderByGenreAscTitleDesc)
                    .startingAt(start);
            assertThat(titles(() -> all)).containsExactly("E_cho", "Delta", "Coast", "Ballads", "Atlas");
        }
    }

    @Test
    void sorts() {
        assertThat(titles(books.findAll(Sort.by("shelf.label").and(BY_TITLE.descending()))))
                .containsExactly("E_cho", "Delta", "Coast", "Ballads", "Atlas");
        assertThat(titles(books.findAll(Sort.by(Sort.Order.asc("pageCount").nullsLast()))))
                .containsExactly("Ballads", "Delta", "Coast", "Atlas", "E_cho");
        books.save(new Book("apples", Genre.SCIENCE, 1, null));
        assertThat(titles(books.findAll(Sort.by(Sort.Order.asc("title").ignoreCase()))))
                .startsWith("apples", "Atlas");
    }

    @Test
    void runsSpecifications() {
        Specification<Book> novel = (book, query, is) -> is.equal(book.get("genre"), Genre.NOVEL);
        Specification<Book> onTop =
                (book, query, is) -> is.equal(book.join("shelf").get("label"), "top");
        assertThat(titles(books.findAll(novel.and(onTop)))).containsExactly("Coast");
        assertThat(titles(books.findAll(Specification.not(novel), BY_TITLE))).containsExactly("Atlas", "Ballads");
        assertThat(books.findAll(novel.or(onTop), PageRequest.of(0, 2)).getTotalElements())
                .isEqualTo(5);
        assertThat(books.exists(novel)).isTrue();
        List<Books.Size> sizes = books.findBy(
                novel,
                query -> query.as(Books.Size.class).sortBy(BY_TITLE).limit(1).all());
        assertThat(sizes).containsExactly(new Books.Size("Coast", 300));

        UpdateSpecification<Book> empty = UpdateSpecification.<Book>update(
                        (book, update, is) -> update.set("pageCount", 0))
                .where((book, is) -> is.isNull(book.get("pageCount")));
        assertThat(books.update(empty)).isEqualTo(1);
        PredicateSpecification<Book> thin = (book, is) -> is.lt(book.get("pageCount"), 100);
        assertThat(books.delete(thin)).isEqualTo(2);
        assertThat(titles(books.findAll(BY_TITLE))).containsExactly("Atlas", "Coast", "Delta");
    }

    @Test
    void queriesByExample() {
        assertThat(titles(books.findAll(Example.of(new Book(null, Genre.NOVEL, null, "Oslo")))))
                .containsExactly("Coast");
        ExampleMatcher loosely =
                ExampleMatcher.matchingAny().withIgnoreCase().withStringMatcher(ExampleMatcher.StringMatcher.ENDING);
        Example<Book> example = Example.of(new Book("TA", null, 80, null), loosely);
        assertThat(titles(books.findAll(example, BY_TITLE))).containsExactly("Ballads", "Delta");
        assertThat(books.count(example)).isEqualTo(2);
        assertThat(books.exists(example)).isTrue();
    }

    @Test
    void projects() {
        assertThat(books.findByGenreOrderByTitle(Genre.NOVEL, Books.Size.class))
                .containsExactly(
                        new Books.Size("Coast", 300), new Books.Size("Delta", 200), new Books.Size("E_cho", null));
        assertThat(books.findByGenreOrderByTitle(Genre.NOVEL, Books.Spine.class))
                .map(spine -> spine.getTitle() + " " + spine.getShelf().getLabel())
                .containsExactly("Coast top", "Delta bottom", "E_cho bottom");
    }

    @Test
    void loadsWhatAnEntityGraphNames() {
        Shelf lazy = shelves.findByLabel("bottom");
        assertThatThrownBy(() -> titles(lazy.books)).isInstanceOf(org.hibernate.LazyInitializationException.class);
        assertThat(titles(shelves.findWithBooksByLabel("bottom").books)).containsExactlyInAnyOrder("Delta", "E_cho");
        assertThat(shelves.findDeepById(lazy.id).orElseThrow().books)
                .flatMap(book -> book.tags)
                .containsOnly("sea", "maps");
    }

    @Test
    void audits() {
        Book book = books.findByTitle("Atlas");
        assertThat(book.createdBy).isEqualTo("librarian");
        assertThat(book.modified).isNotNull().isEqualTo(book.created);
        book.pageCount++;
        books.save(book);
        Book saved = books.findByTitle("Atlas");
        assertThat(saved.created).isEqualTo(book.created);
        assertThat(saved.modified).isAfter(book.modified);
    }

    @Test
    void streams() {
        transaction.executeWithoutResult(status -> {
            try (Stream<Book> novels = books.streamByGenreOrderByTitle(Genre.NOVEL)) {
                novels.limit(2).forEach(book -> book.pageCount = book.tags.size());
            }
        });
        assertThat(books.findAll(BY_TITLE)).extracting("pageCount").containsExactly(500, 80, 1, 2, null);
    }
}
