package dev.kindred.spring.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Data's native queries, and a JdbcTemplate on the entities' tables. */
class EntitySqlTest extends StockedLibrary {
    @Autowired
    EntityManagerFactory unit;

    @Test
    void aNativeQueryIsPagedSortedAndCounted() {
        List<String> all = books.findAll(Sort.by("title")).stream()
                .filter(book -> book.pageCount != null)
                .map(book -> book.title)
                .toList();
        Page<Book> page = books.longerInSql(0, PageRequest.of(1, 1, Sort.by("title")));
        assertThat(page.map(book -> book.title)).containsExactly(all.get(1));
        assertThat(page.getTotalElements()).isEqualTo(all.size());
        assertThat(books.lengthenInSql(all.subList(0, 2))).isEqualTo(2);
    }

    @Test
    void aTemplateJoinsTheTransactionUnlessThatIsSuspended() {
        JdbcTemplate jdbc = new JdbcTemplate(Kindred.sql(unit));
        String insert = "insert into books (title, version) values (?, 0)";
        TransactionTemplate outside = new TransactionTemplate(transaction.getTransactionManager());
        outside.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
        transaction.executeWithoutResult(status -> {
            jdbc.update(insert, "Joined");
            outside.executeWithoutResult(unused -> jdbc.update(insert, "Alone"));
            assertThat(books.existsByTitle("Joined")).isTrue();
            assertThatThrownBy(() -> jdbc.update(insert, "Joined")).isInstanceOf(DuplicateKeyException.class);
            status.setRollbackOnly();
        });
        assertThat(books.existsByTitle("Joined")).isFalse();
        assertThat(books.existsByTitle("Alone")).isTrue();
    }
}
