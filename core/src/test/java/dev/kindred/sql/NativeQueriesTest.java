package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.sql.Shop.Coupon;
import dev.kindred.sql.Shop.Customer;
import dev.kindred.testing.Scenario;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceConfiguration;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.exception.DataException;
import org.hibernate.query.NativeQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Native queries as an entity manager's users know them. */
class NativeQueriesTest {
    private static int run(EntityManager em, String sql) {
        return em.createNativeQuery(sql).executeUpdate();
    }

    private static Customer customer(String name) {
        Customer customer = new Customer();
        customer.name = name;
        customer.credit = name.length();
        return customer;
    }

    @Test
    void namedQueriesAndResultMappingsGiveHibernatesResults() {
        Scenario.agree(
                Backend.MEMORY,
                Shop.CLASSES,
                story -> story.step(em -> {
                    Customer ann = customer("ann");
                    ann.note = "kind";
                    em.persist(ann);
                    em.persist(customer("robert"));
                    story.see(em.createNamedQuery("named")
                            .setParameter("name", "ann")
                            .getSingleResult()
                            .equals(ann));
                    run(em, "insert into Coupon (code, customer_name) values ('free', 'robert')");
                    em.clear();
                    story.see(
                            em.createNamedQuery("named", Customer.class)
                                    .setParameter("name", "ann")
                                    .getSingleResult()
                                    .note,
                            em.createNamedQuery("spending").getResultList());
                    Object[] row = (Object[]) em.createNativeQuery(
                                    "select code c, customer_name who, length(code) size from Coupon", "coupon")
                            .getSingleResult();
                    story.see(((Coupon) row[0]).customer.name, row[1]);
                    story.see(em.createNativeQuery("select name from customers order by name")
                            .setFirstResult(1)
                            .setMaxResults(5)
                            .getResultList());
                    story.see(((jakarta.persistence.Tuple) em.createNativeQuery(
                                            "select name as who from customers where id = ?1",
                                            jakarta.persistence.Tuple.class)
                                    .setParameter(1, ann.id)
                                    .getSingleResult())
                            .get("who"));
                    story.see(em.unwrap(Session.class)
                            .createNativeQuery("select name from customers", String.class)
                            .getResultCount());
                    try (Stream<String> names = em.unwrap(Session.class)
                            .createNativeQuery("select name from customers order by name desc", String.class)
                            .getResultStream()) {
                        story.see(names.toList());
                    }
                }));
    }

    @Test
    void queriesThatDifferOnlyInTheirParametersShareNoPlan() {
        try (EntityManagerFactory factory =
                Kindred.open("kindred:mem:" + UUID.randomUUID(), Shop.CLASSES.toArray(Class<?>[]::new))) {
            factory.runInTransaction(em -> {
                assertThat(Stream.of("select concat(:a, :b)", "select concat(:b, :a)")
                                .map(sql -> em.createNativeQuery(sql, String.class)
                                        .setParameter("a", "x")
                                        .setParameter("b", "y")
                                        .getSingleResult()))
                        .containsExactly("xy", "yx");
                assertThat(em.createNativeQuery("select concat(?2, ?1)", String.class)
                                .setParameter(1, "1")
                                .setParameter(2, "2")
                                .getSingleResult())
                        .isEqualTo("21");
            });
        }
    }

    @Test
    void insertsTakeIdsAndDefaultsAndFillSeveralTables() {
        Scenario.agree(Backend.MEMORY, Shop.CLASSES, story -> {
            story.step(em -> {
                run(em, "insert into customers (name) values ('ann'), ('bob')");
                run(em, "insert into customer_notes (id, note) values (2, 'late')");
                run(em, "insert into Item (dtype, id, label) values ('Bundle', next value for item_ids, 'set')");
                run(em, "insert into Bundle (id, pieces) values (1, 3)");
                run(em, "insert into Item (dtype, id) values ('Item', nextval('item_ids'))");
            });
            story.step(em -> {
                story.see(em.createQuery("select id, name, credit, note from Customer order by id")
                        .getResultList()
                        .toArray());
                story.see(
                        em.find(Shop.Bundle.class, 1L).pieces,
                        em.find(Shop.Item.class, 2L).getClass());
                story.see(
                        em.createQuery(
                                        "insert into Bundle (label, pieces) select name, credit from Customer where id = 1")
                                .executeUpdate(),
                        em.createQuery("insert into Customer (name, credit, note) values ('cy', 1, 'new')")
                                .executeUpdate());
            });
            story.step(em -> {
                story.see(em.createQuery("select label, pieces from Bundle order by label")
                        .getResultList()
                        .toArray());
                story.see(
                        run(em, "delete from customer_notes where note = 'late'"),
                        em.createQuery("select note from Customer order by id").getResultList());
            });
            story.fails(
                    DataException.class,
                    em -> run(em, "update customers set name = 'far too long a name' where id = 1"));
        });
    }

    @Test
    void aRowThatLeavesItsEntityIncompleteCannotCommit() {
        try (EntityManagerFactory factory = Shop.open(Map.of())) {
            assertThatThrownBy(() -> factory.runInTransaction(
                            em -> run(em, "insert into Item (dtype, id) values ('Bundle', 1)")))
                    .hasStackTraceContaining("pieces");
            assertThat(factory.<Shop.Item>callInTransaction(em -> em.find(Shop.Item.class, 1L)))
                    .isNull();
        }
    }

    @Test
    void aStatementSeesItsOwnTransactionAndNoOther() {
        try (EntityManagerFactory factory = Shop.open(Map.of());
                EntityManager writer = factory.createEntityManager();
                EntityManager reader = factory.createEntityManager()) {
            // H2 would keep the results of both the query and its subquery.
            String sql = "select count(*) from customers where credit = (select max(credit) from customers)";
            writer.getTransaction().begin();
            writer.persist(customer("ann"));
            assertThat(writer.createNativeQuery(sql).getSingleResult()).isEqualTo(1L);
            assertThat(reader.createNativeQuery(sql).getSingleResult()).isEqualTo(0L);
            writer.getTransaction().commit();
            assertThat(reader.createNativeQuery(sql).getSingleResult()).isEqualTo(1L);
            assertThatThrownBy(() -> run(reader, "delete from customers"))
                    .isInstanceOf(jakarta.persistence.TransactionRequiredException.class);
            assertThatThrownBy(() -> reader.createNativeQuery("select * from old table (delete from customers)")
                            .getResultList())
                    .isInstanceOf(jakarta.persistence.TransactionRequiredException.class);
        }
    }

    @Test
    void anEntityFromANativeQueryLosesNoUpdate() {
        try (EntityManagerFactory factory = Shop.open(Map.of());
                EntityManager slow = factory.createEntityManager()) {
            factory.runInTransaction(em -> em.persist(customer("ann")));
            Customer stale = slow.createNamedQuery("named", Customer.class)
                    .setParameter("name", "ann")
                    .getSingleResult();
            factory.runInTransaction(em -> run(em, "update customers set credit = 100"));
            slow.getTransaction().begin();
            stale.credit++;
            assertThatThrownBy(slow::flush).isInstanceOf(OptimisticLockException.class);
        }
    }

    @Test
    void aUnitWithoutADatabaseGivesAConnectionToItsEntities() {
        try (EntityManagerFactory factory = Shop.open(Map.of())) {
            factory.runInTransaction(em -> {
                em.runWithConnection((Connection connection) ->
                        connection.createStatement().execute("insert into customers (name) values ('ann')"));
                assertThat(em.find(Customer.class, 1L).name).isEqualTo("ann");
            });
        }
    }

    @Test
    void schemaScriptsAreWrittenAndLeaveTheDataAlone() {
        StringWriter create = new StringWriter();
        StringWriter drop = new StringWriter();
        String url = "kindred:mem:" + UUID.randomUUID();
        String prefix = "jakarta.persistence.schema-generation.scripts.";
        try (EntityManagerFactory first = Kindred.open(url, Map.of(), Customer.class)) {
            first.runInTransaction(em -> em.persist(customer("ann")));
            Kindred.open(
                            url,
                            Map.of(
                                    prefix + "action",
                                    "drop-and-create",
                                    prefix + "create-target",
                                    create,
                                    prefix + "drop-target",
                                    drop),
                            Customer.class)
                    .close();
            assertThat(first.<Customer>callInTransaction(em -> em.find(Customer.class, 1L)))
                    .isNotNull();
        }
        assertThat(create.toString())
                .contains("create table customers", "name varchar(10)", "create table customer_notes");
        assertThat(drop.toString()).contains("drop table if exists customers");
    }

    @Test
    void aPlanIsKeptApartForEachLengthOfAListAndEachMapping() {
        try (EntityManagerFactory factory = Shop.open(Map.of())) {
            factory.runInTransaction(em -> {
                Stream.of("ann", "bob", "cy").forEach(name -> em.persist(customer(name)));
                String sql = "select name, id from customers where id in (:ids) order by id";
                Function<List<Long>, NativeQuery<?>> query = ids ->
                        em.createNativeQuery(sql).setParameter("ids", ids).unwrap(NativeQuery.class);
                assertThat(query.apply(List.of(1L, 3L)).getResultList()).hasSize(2);
                assertThat(query.apply(List.of(1L, 2L, 3L)).getResultList()).hasSize(3);
                assertThat(query.apply(List.of(2L, 3L)).addScalar("id").getResultList())
                        .hasToString("[2, 3]");
                assertThat((Object[]) query.apply(List.of(2L, 9L)).getSingleResult())
                        .containsExactly("bob", 2L);
            });
        }
    }

    @Test
    void anIdCannotChange() {
        try (EntityManagerFactory factory = Shop.open(Map.of())) {
            factory.runInTransaction(em -> em.persist(customer("ann")));
            assertThatThrownBy(() -> factory.runInTransaction(em -> run(em, "update customers set id = 7")))
                    .hasMessageContaining("cannot change the id of a Customer");
        }
    }

    @Test
    void loadScriptsRunWhenTheSchemaIsCreatedAndAfterItIsTruncated(@TempDir Path directory) throws IOException {
        Path script = Files.writeString(directory.resolve("data.sql"), """
        insert into customers (id, name) values (3, 'ann');
        insert into customers (id, name) values (3, 'again');
        insert into Item (dtype, id) values ('Bundle', 1);
        insert into Bundle (id, pieces) values (1, 3);
        alter sequence item_ids restart with 100;
        alter table customers alter column id restart with 50;
        """);
        Map<String, Object> settings = new HashMap<>(Map.of(
                PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION,
                "drop-and-create",
                "jakarta.persistence.sql-load-script-source",
                script.toUri().toString()));
        try (EntityManagerFactory factory = Shop.open(settings)) {
            for (int round = 0; round < 2; round++) {
                factory.runInTransaction(em -> {
                    Shop.Item item = new Shop.Item();
                    em.persist(item);
                    em.persist(customer("bob"));
                    assertThat(item.id).isEqualTo(100);
                    assertThat(em.find(Shop.Bundle.class, 1L).pieces).isEqualTo(3);
                    assertThat(em.createQuery("select id from Customer order by id", Long.class)
                                    .getResultList())
                            .containsExactly(3L, 50L);
                });
                factory.getSchemaManager().truncate();
            }
        }
        settings.put("hibernate.hbm2ddl.halt_on_error", true);
        assertThatThrownBy(() -> Shop.open(settings)).hasStackTraceContaining("'again'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        mysql      | select group_concat(`name` order by name separator '+') from customers limit 0, 1                | ann+robert
        mysql      | select if(credit > 3, 'if(rich)', 'poor') from customers order by field(name, 'robert', 'ann')    | if(rich)
        mysql      | select date_format(joined, '%Y-%m-%d %H:%i, %W %M %e, 100%%') from customers                     | 2024-01-31 09:05, Wednesday January 31, 100%
        mysql      | select date_format(date_add(joined, interval credit day) - interval 1 week, '%m-%d') from customers | 01-27
        mysql      | select datediff('2024-02-02', date_sub(joined, interval '1' day)) from customers                  | 3
        mysql      | select concat(find_in_set(name, 'bob,ann'), substring_index('a.b.c', '.', -2)) from customers     | 2b.c
        postgresql | select name from customers where name ilike 'ANN' and credit::text = '3'                          | ann
        postgresql | select name from customers order by joined                                                        | ann
        postgresql | select to_char(joined + interval '2 days', 'MM-DD') from customers                                | 02-02
        h2         | select name from customers order by joined                                                        | robert
        """)
    void aModeHasItsDatabasesManners(String mode, String sql, String first) {
        try (EntityManagerFactory factory = Shop.open(Map.of("kindred.sql_mode", mode))) {
            factory.runInTransaction(em -> {
                Customer ann = customer("ann");
                ann.joined = LocalDateTime.of(2024, 1, 31, 9, 5);
                em.persist(ann);
                em.persist(customer("robert"));
                assertThat(em.createNativeQuery(sql).getResultList().get(0)).hasToString(first);
            });
        }
    }

    @Test
    void mySqlsUpsertsFindPrimaryAndUniqueKeys() {
        try (EntityManagerFactory factory = Shop.open(Map.of("kindred.sql_mode", "MySQL"))) {
            factory.runInTransaction(em -> {
                run(em, "insert into customers (name, credit) values ('ann', 1)");
                run(
                        em,
                        "insert into customers (name, credit) values ('ann', 10), ('bob', 2) on duplicate key update credit = credit + values(credit)");
                run(
                        em,
                        "insert into customers (name, credit) values ('bob', 3) as given on duplicate key update credit = credit + given.credit");
                assertThat(run(em, "insert ignore into customers (id, name) values (1, 'other')"))
                        .isZero();
                assertThat(em.createQuery("select concat(name, credit) from Customer order by name", String.class)
                                .getResultList())
                        .containsExactly("ann11", "bob5");
            });
        }
        assertThatThrownBy(() -> Shop.open(Map.of("kindred.sql_mode", "oracle")))
                .hasMessageContaining("h2, mysql or postgresql");
    }
}
