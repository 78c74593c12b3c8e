package dev.kindred.spring.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring's {@code @Sql}. */
@SpringBootTest
@Sql(
        statements = {
            "create table visit (id int)",
            "insert into visit values (1)",
            "insert into shelf (id, label) values (7, 'top')",
            "alter table shelf alter column id restart with 8"
        })
@Sql(
        statements = {"truncate table shelf", "drop table visit"},
        executionPhase = Sql.ExecutionPhase.AFTER_TEST_METHOD)
class TestScriptsTest {
    @org.junit.jupiter.api.RepeatedTest(2)
    void reachEntitiesAndOtherTablesEachWhereTheyAre(
            @Autowired Shelves shelves, @Autowired JdbcTemplate jdbc, @Autowired TransactionTemplate transaction) {
        assertThat(shelves.findAll()).extracting(shelf -> shelf.id).containsExactly(7L);
        transaction.executeWithoutResult(status -> {
            assertThat(jdbc.queryForObject("select id from visit", Integer.class))
                    .isOne();
            assertThatThrownBy(() -> jdbc.update("delete from shelf"))
                    .as("the application's own SQL sees only real tables")
                    .rootCause()
                    .hasMessageContaining("not found");
        });
    }
}
