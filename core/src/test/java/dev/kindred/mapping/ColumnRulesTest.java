package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.PostPersist;
import jakarta.persistence.PreUpdate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.junit.jupiter.api.Test;

/** What a mapping says about its columns has the effect that it has on Hibernate with H2. */
class ColumnRulesTest {
    private static final List<Class<?>> CLASSES = List.of(Doc.class, Bill.class, Quote.class, Item.class, Scan.class);

    @Embeddable
    static class Address {
        @Column(nullable = false)
        String street;

        String city = "Oslo";
    }

    /** Numbers a document once it has its id. */
    public static class Numbering {
        @PostPersist
        void number(Doc doc) {
            doc.label = "DOC-" + doc.id;
        }

        @PreUpdate
        void stamp(Doc doc) {
            if (doc.delivery != null) {
                doc.delivery.city += "!";
            }
        }
    }

    @Entity(name = "Doc")
    @Inheritance(strategy = InheritanceType.JOINED)
    @EntityListeners(Numbering.class)
    static class Doc {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        String label;
        int count;

        @AttributeOverride(name = "street", column = @Column(nullable = true))
        Address delivery;

        @ElementCollection
        List<Address> stops = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL)
        @JoinColumn(nullable = false)
        List<Item> items = new ArrayList<>();

        @OneToMany(mappedBy = "doc", cascade = CascadeType.ALL)
        List<Scan> scans = new ArrayList<>();
    }

    @Entity(name = "Bill")
    static class Bill extends Doc {
        @Column(unique = true)
        String code = "1";
    }

    @Entity(name = "Quote")
    static class Quote extends Doc {
        @Column(unique = true)
        String code = "1";
    }

    @Entity(name = "Item")
    static class Item {
        @Id
        long id;

        @ManyToOne
        @JoinTable(name = "item_scan")
        Scan scan;
    }

    @Entity(name = "Scan")
    static class Scan {
        @Id
        long id;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Doc doc;
    }

    private static void agree(Consumer<Scenario> story) {
        Scenario.agree(Backend.MEMORY, CLASSES, s -> {
            story.accept(s);
            s.step(em -> s.see(
                    em.createQuery("select label from Doc order by id").getResultList(),
                    em.createQuery("select count(*) from Item").getSingleResult(),
                    em.createQuery("select count(*) from Scan").getSingleResult()));
        });
    }

    @Test
    void anIdentityEntityIsInsertedByPersist() {
        agree(s -> {
            s.step(em -> {
                Doc doc = new Doc();
                doc.items.add(new Item());
                em.persist(doc);
                s.see(doc.label, em.find(Scan.class, 9L));
            });
            s.step(em -> {
                em.persist(new Doc());
                em.clear();
            });
        });
    }

    @Test
    void whatACallbackChangesInsideAnEmbeddableIsWritten() {
        agree(s -> {
            s.step(em -> {
                Doc doc = new Doc();
                doc.delivery = new Address();
                em.persist(doc);
            });
            s.step(em -> em.find(Doc.class, 1L).count++);
            s.step(em -> s.see(em.find(Doc.class, 1L).delivery.city));
        });
    }

    @Test
    void siblingsKeepTheirUniqueColumnsApart() {
        agree(s -> {
            s.step(em -> em.persist(new Bill()));
            s.step(em -> em.persist(new Quote()));
            s.fails(PersistenceException.class, em -> em.persist(new Bill()));
        });
    }

    @Test
    void notNullHoldsWhereverItIsDeclared() {
        agree(s -> {
            s.fails(PersistenceException.class, em -> em.persist(new Item()));
            s.step(em -> {
                Doc doc = new Doc();
                doc.delivery = new Address();
                em.persist(doc);
            });
            s.fails(
                    PersistenceException.class,
                    em -> em.find(Doc.class, 1L).stops.add(new Address()));
        });
    }

    @Test
    void aReferenceThatIsClearedOnDeleteIsNotOwned() {
        agree(s -> {
            s.step(em -> {
                Scan scan = new Scan();
                scan.doc = new Doc();
                scan.doc.scans.add(scan);
                em.persist(scan.doc);
            });
            s.step(em -> em.createQuery("delete from Doc").executeUpdate());
        });
    }

    @Test
    void aBulkUpdateDoesNotHideAnotherTransactionsChange() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES);
                EntityManager em = factory.createEntityManager()) {
            factory.runInTransaction(other -> other.persist(new Doc()));
            Doc stale = em.find(Doc.class, 1L);
            factory.runInTransaction(other -> other.find(Doc.class, 1L).count = 10);
            em.getTransaction().begin();
            em.createQuery("update Doc set label = 'bulk'").executeUpdate();
            stale.count++;
            assertThatThrownBy(em.getTransaction()::commit).hasCauseInstanceOf(OptimisticLockException.class);
        }
    }
}
