package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.OptimisticLockException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SQL waits for locks, as it does on tables, so that code without retries runs under load. */
class SqlLocksTest {
    private static final int THREADS = 4;
    private static final int ROUNDS = 10;

    private final EntityManagerFactory factory = Shop.open(Map.of("kindred.sql_mode", "mysql"));

    @BeforeEach
    void fill() {
        factory.runInTransaction(em -> em.createNativeQuery(
                        "insert into customers (name, credit) values ('ann', 0), ('bob', 0), ('cy', 0)")
                .executeUpdate());
    }

    @AfterEach
    void close() {
        factory.close();
    }

    /** Each transaction runs once. */
    private void concurrently(Consumer<EntityManager> work) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            Stream.generate(() -> CompletableFuture.runAsync(() -> factory.runInTransaction(work), threads))
                    .limit(THREADS * ROUNDS)
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            threads.shutdown();
        }
    }

    private Object credit(String name) {
        return factory.callInTransaction(em -> em.createQuery("select credit from Customer where name = ?1")
                .setParameter(1, name)
                .getSingleResult());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update customers set credit = credit + 1 where name = 'ann'",
                "update customers set credit = credit + 1 where credit >= 0",
                "insert into customers (name, credit) values ('ann', 1) on duplicate key update credit = credit + 1",
                "merge into customers c using (select 1 id) s on c.id = s.id when matched then update set credit = c.credit + 1"
            })
    void changesTakeTurns(String sql) {
        concurrently(em -> em.createNativeQuery(sql).executeUpdate());
        assertThat(credit("ann")).isEqualTo(THREADS * ROUNDS);
    }

    @Test
    void batchesTakeTurnsAndEachOfTheirStatementsSeesTheLast() {
        concurrently(em -> {
            try (Connection connection = Kindred.sql(factory).getConnection();
                    PreparedStatement add =
                            connection.prepareStatement("update customers set credit = credit + ? where name = ?")) {
                add.setCharacterStream(2, new StringReader("ann"));
                for (int amount : new int[] {1, 2}) {
                    add.setInt(1, amount);
                    add.addBatch();
                }
                assertThat(add.executeBatch()).containsExactly(1, 1);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
        assertThat(credit("ann")).isEqualTo(3 * THREADS * ROUNDS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    update customers set credit = 1 where id = 1                | false
    update customers c set joined = null, c.credit = 0 + 1      | false
    delete from customers where name = 'ann'                    | false
    update customers set credit = credit + 1 where id = 1       | true
    update customers set name = 'anne' where id = 1             | true
    """)
    void aValueThatMayRestOnAnOldReadLosesNoUpdate(String sql, boolean commits) {
        Throwable failure = org.assertj.core.api.Assertions.catchThrowable(() -> factory.runInTransaction(em -> {
            em.find(Shop.Customer.class, 1L);
            CompletableFuture.runAsync(() ->
                            factory.runInTransaction(other -> other.find(Shop.Customer.class, 1L).credit = 10))
                    .join();
            em.createNativeQuery(sql).executeUpdate();
        }));
        assertThat(failure).matches(commits ? Objects::isNull : OptimisticLockException.class::isInstance);
        assertThat(credit(sql.contains("anne") ? "anne" : "ann")).isEqualTo(sql.contains("credit + 1") ? 11 : 10);
    }

    @Test
    void workersOfAQueueTakeDifferentRows() {
        String take =
                "select name from final table (update customers set credit = 1 where id in (select id from customers where credit = 0 order by id limit 1 for update skip locked))";
        factory.runInTransaction(em -> {
            assertThat(em.createNativeQuery(take).getSingleResult()).isEqualTo("ann");
            assertThat(CompletableFuture.supplyAsync(() -> factory.callInTransaction(
                                    other -> other.createNativeQuery(take).getSingleResult()))
                            .join())
                    .isEqualTo("bob");
        });
        assertThat(Stream.of("ann", "bob", "cy").map(this::credit)).containsExactly(1, 1, 0);
    }

    @Test
    void upsertsOfANewIdTakeTurns() {
        concurrently(em -> em.createNativeQuery(
                        "insert into customers (id, name, credit) values (50, 'new', 1) on duplicate key update credit = credit + 1")
                .executeUpdate());
        assertThat(credit("new")).isEqualTo(THREADS * ROUNDS);
    }

    @Test
    void forUpdateGivesTheRowAsItIsOnceLocked() {
        concurrently(em -> {
            em.createNativeQuery("select count(*) from customers").getSingleResult();
            Shop.Customer ann = (Shop.Customer) em.createNativeQuery(
                            "select c.*, null note from customers c where name = 'ann' for update", Shop.Customer.class)
                    .getSingleResult();
            ann.credit++;
        });
        assertThat(credit("ann")).isEqualTo(THREADS * ROUNDS);
    }

    @Test
    void aLimitLocksOnlyItsRowsAndOthersSkipOrRefuseThem() {
        String next = "select name from customers order by id limit 1 for update ";
        try (EntityManager first = factory.createEntityManager();
                EntityManager second = factory.createEntityManager()) {
            first.getTransaction().begin();
            second.getTransaction().begin();
            assertThat(first.createNativeQuery(next + "skip locked").getSingleResult())
                    .isEqualTo("ann");
            assertThat(second.createNativeQuery(next + "skip locked").getSingleResult())
                    .isEqualTo("bob");
            assertThatThrownBy(second.createNativeQuery(next + "nowait")::getResultList)
                    .isInstanceOf(jakarta.persistence.LockTimeoutException.class);
            assertThat(second.getTransaction().getRollbackOnly()).isFalse();
            first.getTransaction().commit();
            assertThat(second.createNativeQuery(next + "nowait").getSingleResult())
                    .isEqualTo("ann");
            second.getTransaction().commit();
        }
    }
}
