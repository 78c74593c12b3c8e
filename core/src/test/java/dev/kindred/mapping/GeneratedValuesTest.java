package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import dev.kindred.testing.WithId;
import jakarta.persistence.*;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.ColumnDefault;
import org.hibernate.annotations.ColumnTransformer;
import org.hibernate.annotations.CreationTimestamp;
import org.hibernate.annotations.CurrentTimestamp;
import org.hibernate.annotations.Formula;
import org.hibernate.annotations.Generated;
import org.hibernate.annotations.SourceType;
import org.hibernate.annotations.UpdateTimestamp;
import org.hibernate.generator.EventType;
import org.junit.jupiter.api.Test;

/** Values that a database would generate, against Hibernate on H2. */
class GeneratedValuesTest {
    @Embeddable
    static class Stamps {
        String author;

        @CreationTimestamp(source = SourceType.DB)
        Instant created;

        @UpdateTimestamp
        Instant touched;
    }

    @Entity(name = "Ticket")
    static class Ticket extends WithId {
        @Version
        int version;

        String title = "first";

        @Generated
        @ColumnDefault("'open'")
        String state;

        @Generated(sql = "7", event = EventType.UPDATE)
        int priority = 1;

        @Generated(event = {EventType.INSERT, EventType.UPDATE})
        @Formula("upper(title)")
        String heading;

        @CurrentTimestamp(event = EventType.INSERT)
        LocalDateTime opened;

        @CurrentTimestamp
        LocalDateTime changed;

        Stamps stamps = new Stamps();

        @ElementCollection
        List<String> notes = new ArrayList<>();

        Object[] values() {
            return new Object[] {
                version, state, priority, heading, opened.equals(changed), stamps.author, stamps.created != null
            };
        }
    }

    @Test
    void theInstanceHasThemAfterEachFlush() {
        Scenario.agree(Backend.MEMORY, List.of(Ticket.class), story -> {
            Ticket first = new Ticket();
            first.state = "ignored";
            story.step(em -> {
                em.persist(first);
                em.flush();
                story.see(first.values());
            });
            List<Consumer<Ticket>> changes = List.of(
                    ticket -> {},
                    ticket -> ticket.notes.add("only a collection"),
                    ticket -> ticket.title = "second",
                    ticket -> ticket.state = "closed",
                    ticket -> ticket.stamps.author = "Ann");
            for (Consumer<Ticket> change : changes) {
                story.step(em -> {
                    Ticket ticket = em.find(Ticket.class, 0L);
                    change.accept(ticket);
                    em.flush();
                    story.see(ticket.values());
                    story.see(ticket.opened.equals(first.opened), ticket.stamps.created.equals(first.stamps.created));
                });
                story.step(em -> story.see(em.find(Ticket.class, 0L).values()));
            }
            Ticket stateless = new Ticket();
            stateless.id = 1;
            story.factory().unwrap(SessionFactory.class).inStatelessTransaction(session -> session.insert(stateless));
            story.step(em -> story.see(em.find(Ticket.class, 1L).values()));
        });
    }

    @Entity(name = "Dated")
    static class Dated extends WithId {
        @Version
        @CurrentTimestamp
        Instant version;

        int count;
    }

    @Test
    void aVersionFromTheDatabasesClockGuardsItsEntity() {
        Scenario.agree(Backend.MEMORY, List.of(Dated.class), story -> {
            Dated stale = new Dated();
            story.step(em -> em.persist(stale));
            story.step(em -> em.find(Dated.class, 0L).count++);
            story.step(em -> story.see(em.find(Dated.class, 0L).version.isAfter(stale.version)));
            story.fails(OptimisticLockException.class, em -> em.merge(stale));
        });
    }

    @Entity(name = "Menu")
    static class Menu extends WithId {
        @CurrentTimestamp
        Instant changed;

        @ElementCollection
        List<String> dishes = new ArrayList<>();
    }

    @Test
    void withoutAVersionANewCollectionUpdatesNoRow() {
        Scenario.agree(Backend.MEMORY, List.of(Menu.class), story -> {
            Menu first = new Menu();
            story.step(em -> em.persist(first));
            story.step(em -> em.find(Menu.class, 0L).dishes = new ArrayList<>(List.of("soup")));
            story.step(em -> story.see(em.find(Menu.class, 0L).changed.equals(first.changed)));
        });
    }

    @Entity(name = "Triggered")
    static class Triggered extends WithId {
        @Generated
        String code;

        @Generated(sql = "length(code) + 1")
        int size;
    }

    @Test
    void whatOnlyTheDatabaseKnowsIsRefused() {
        assertThatThrownBy(() -> Kindred.open("kindred:mem:triggered", Triggered.class))
                .hasMessageContainingAll(
                        "Triggered.code is generated by the database on each insert",
                        "@ColumnDefault",
                        "Triggered.size");
    }

    @Entity(name = "Patient")
    static class Patient extends WithId {
        @Column(name = "centimetres")
        @ColumnTransformer(read = "centimetres / 2.5E0", write = "? * 2.5E0")
        double inches = 60;

        @ColumnTransformer(write = "lower(?)")
        String email = "Ann@Example.org";
    }

    @Test
    void aTransformerAppliesToLoadsWritesAndQueries() {
        Scenario.agree(Backend.MEMORY, List.of(Patient.class), story -> {
            List<Consumer<EntityManager>> changes = List.of(
                    em -> em.persist(new Patient()),
                    em -> em.find(Patient.class, 0L).inches += 10,
                    em -> em.find(Patient.class, 0L).email = null,
                    em -> em.createQuery("update Patient set inches = :inches, email = :email")
                            .setParameter("inches", 50.0)
                            .setParameter("email", "BO")
                            .executeUpdate(),
                    em -> em.createNativeQuery("update Patient set centimetres = 200")
                            .executeUpdate());
            Outcomes outcomes = new Outcomes(story);
            for (Consumer<EntityManager> change : changes) {
                story.step(change);
                story.step(em -> story.see(em.find(Patient.class, 0L).inches, em.find(Patient.class, 0L).email));
                outcomes.statements(
                        "select inches, email from Patient where inches < 75\nselect max(inches) from Patient");
                outcomes.tables("select centimetres, email from Patient");
            }
        });
    }

    @Entity(name = "Document")
    static class Document extends WithId {
        @ColumnTransformer(write = "?::jsonb")
        String body = "{\"a\": 1}";
    }

    @Test
    void aCastOnWritingChangesNothing() {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:cast", Document.class)) {
            factory.runInTransaction(em -> {
                em.persist(new Document());
                em.createQuery("insert into Document (id, body) values (1, :body)")
                        .setParameter("body", "[ 2 ]")
                        .executeUpdate();
                assertThat(em.createQuery("select body from Document order by id", String.class)
                                .getResultList())
                        .containsExactly("{\"a\": 1}", "[ 2 ]");
            });
        }
    }
}
