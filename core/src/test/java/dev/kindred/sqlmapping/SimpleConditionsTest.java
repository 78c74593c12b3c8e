package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.annotations.Indexed;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.ManyToOne;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.hibernate.Session;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.ParamDef;
import org.hibernate.annotations.SQLDelete;
import org.hibernate.annotations.SQLRestriction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Simple conditions reach the indexes, here as an application on MySQL writes them. */
class SimpleConditionsTest {
    @Entity(name = "Ticket")
    @SQLRestriction("`is_deleted` = 0")
    @SQLDelete(sql = "UPDATE `Ticket` SET `is_deleted` = 1 WHERE `id` = ?")
    @FilterDef(name = "desk", parameters = @ParamDef(name = "desk", type = Long.class))
    @FilterDef(name = "due")
    @FilterDef(name = "broken")
    @Filter(name = "desk", condition = "desk_id = :desk")
    @Filter(name = "due", condition = "due > now()")
    @Filter(name = "broken", condition = "nothing = 1")
    static class Ticket extends Named {
        @Indexed
        @Column(name = "is_deleted")
        boolean deleted;

        LocalDateTime due;

        @ManyToOne(fetch = FetchType.LAZY)
        Desk desk;

        @Formula("ifnull(concat(`name`, '!'), '')")
        String shout;
    }

    @Entity(name = "Desk")
    static class Desk extends Named {}

    private static void fill(EntityManager em) {
        List<Desk> desks = LongStream.range(0, 4)
                .mapToObj(id -> persist(em, new Desk(), id + 1, desk -> {}))
                .toList();
        LongStream.rangeClosed(1, 200)
                .forEach(id -> persist(em, new Ticket(), id, ticket -> {
                    ticket.deleted = id > 20;
                    ticket.desk = desks.get((int) id % 4);
                    ticket.due = LocalDateTime.of(id % 10 == 0 ? 2999 : 2000, 1, 1, 0, 0);
                }));
    }

    /** Requires that many results, for which no other entity is read. */
    private static void readsOnly(int results, EntityManager em) {
        assertThat(em.createQuery("select name from Ticket", String.class).getResultList())
                .hasSize(results);
        assertThat(Queries.explain(em.createQuery("select name from Ticket")).entitiesRead())
                .isEqualTo(results);
        assertThat(em.createQuery("select count(*) from Ticket").getSingleResult())
                .isEqualTo((long) results);
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void hiddenEntitiesAreNotRead(Backend backend) {
        try (TestStore store = backend.create();
                EntityManagerFactory factory = Kindred.open(
                        store.url(),
                        Map.of("kindred.sql_mode", "mysql", "kindred.sync", false),
                        Ticket.class,
                        Desk.class)) {
            factory.runInTransaction(SimpleConditionsTest::fill);
            factory.runInTransaction(em -> em.remove(em.find(Ticket.class, 20L)));
            try (EntityManager em = factory.createEntityManager()) {
                Session session = em.unwrap(Session.class);
                readsOnly(19, em);
                session.enableFilter("desk").setParameter("desk", 1L);
                readsOnly(4, em);
                session.disableFilter("desk");
                session.enableFilter("due");
                assertThat(em.createQuery("from Ticket", Ticket.class).getResultList())
                        .map(ticket -> ticket.shout)
                        .containsExactly("ticket10!");
                session.enableFilter("broken");
                assertThatThrownBy(() -> em.createQuery("from Ticket").getResultList())
                        .hasMessageContainingAll("The filter broken of Ticket failed", "nothing");
            }
        }
    }
}
