package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
