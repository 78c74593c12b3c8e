package dev.kindred.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import dev.kindred.testing.WithId;
import jakarta.persistence.*;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import org.hibernate.Session;
import org.junit.jupiter.api.Test;

/** {@code doWork} in a unit that has no database, against Hibernate on H2. */
class WorkOnEntitiesTest {
    enum Size {
        SMALL("S"),
        LARGE("L");

        @EnumeratedValue
        final String letter;

        Size(String letter) {
            this.letter = letter;
        }
    }

    @Entity(name = "Shirt")
    static class Shirt extends WithId {
        @Enumerated(EnumType.STRING)
        Size fit = Size.SMALL;

        Integer[] prices = {1, null};
    }

    private static long count(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select count(*) from Shirt")) {
            assertThat(rows.next()).isTrue();
            return rows.getLong(1);
        }
    }

    private static boolean inserts(Connection connection, String row) {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate("insert into Shirt (id, fit) values " + row) == 1;
        } catch (SQLException e) {
            return false;
        }
    }

    @Test
    void runsInItsOwnSessionsTransaction() {
        Scenario.agree(Backend.MEMORY, List.of(Shirt.class), story -> {
            try (Session session = story.factory().createEntityManager().unwrap(Session.class);
                    Session other = story.factory().createEntityManager().unwrap(Session.class)) {
                session.beginTransaction();
                session.persist(new Shirt());
                session.flush();
                story.see(session.<Boolean>doReturningWork(connection -> inserts(connection, "(1, 'L')")));
                story.see(
                        session.doReturningWork(WorkOnEntitiesTest::count),
                        other.doReturningWork(WorkOnEntitiesTest::count));
                story.see(session.find(Shirt.class, 1L).fit);
                story.see(session.<Boolean>doReturningWork(connection -> inserts(connection, "(2, 'X')")));
                session.getTransaction().rollback();
                story.see(other.doReturningWork(WorkOnEntitiesTest::count));
            }
        });
    }

    @Entity(name = "Sale")
    static class Sale extends WithId {
        Timestamp sold = Timestamp.from(Instant.parse("2020-02-29T12:00:00Z"));
    }

    @Test
    void followsADefaultZoneThatIsSetAfterTheFirstStatement() {
        TimeZone before = TimeZone.getDefault();
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:zones", Sale.class)) {
            factory.runInTransaction(em -> em.persist(new Sale()));
            for (String zone : List.of("Asia/Tokyo", "GMT-08:00")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                factory.runInTransaction(em -> assertThat(em.createNativeQuery("select sold from Sale", Timestamp.class)
                                .getSingleResult())
                        .isEqualTo(new Sale().sold));
            }
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void nullsInArraysAndTuplesAreNotDistinct() {
        Scenario.agree(Backend.MEMORY, List.of(Shirt.class), story -> {
            story.step(em -> em.persist(new Shirt()));
            for (Integer[] prices : List.of(new Integer[] {1, null}, new Integer[] {1, 2}, new Integer[] {1})) {
                for (String test : List.of("is distinct from", "is not distinct from")) {
                    story.step(em -> story.see(
                            em.createQuery("select id from Shirt where prices " + test + " :prices", Long.class)
                                    .setParameter("prices", prices)
                                    .getResultList()));
                }
            }
            new Outcomes(story)
                    .statements(
                            "select id from Shirt where (id, nullif(id, 0)) is not distinct from (0, nullif(id, 0))");
        });
    }
}
