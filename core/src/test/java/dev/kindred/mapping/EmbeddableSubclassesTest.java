package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.sqlmapping.Outcomes;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.DiscriminatorColumn;
import jakarta.persistence.DiscriminatorValue;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OrderColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hibernate.exception.DataException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Embeddables with subclasses, against Hibernate on H2. */
class EmbeddableSubclassesTest {
    @Embeddable
    @DiscriminatorColumn(name = "payment_type", length = 99)
    static class Payment {
        @Nullable
        String payer;

        @Override
        public String toString() {
            return getClass().getSimpleName() + " " + payer;
        }
    }

    @Embeddable
    @DiscriminatorValue("card")
    static class Card extends Payment {
        @Column(name = "last_digits")
        int digits;

        @ManyToOne
        @Nullable
        Bank bank;

        @Override
        public String toString() {
            return super.toString() + " " + digits + " " + (bank == null ? null : bank.id);
        }
    }

    @Embeddable
    static class GoldCard extends Card {
        @Column(length = 4)
        @Nullable
        String perk;

        @Override
        public String toString() {
            return super.toString() + " " + perk;
        }
    }

    @Embeddable
    static class Cash extends Payment {}

    @Entity(name = "Bank")
    static class Bank {
        @Id
        long id;
    }

    @Entity(name = "Sale")
    static class Sale {
        @Id
        long id;

        @Embedded
        @Nullable
        Payment payment;

        @ElementCollection
        @OrderColumn
        List<Payment> refunds = new ArrayList<>();

        @Override
        public String toString() {
            return id + ": " + payment + " " + new ArrayList<>(refunds);
        }
    }

    private static Payment payment(int number, EntityManager em) {
        Payment payment = List.of(new Card(), new Payment(), new Card(), new GoldCard(), new Cash())
                .get(number % 5);
        payment.payer = "p" + number;
        if (payment instanceof Card card) {
            card.digits = number;
            card.bank = em.find(Bank.class, 0L);
        }
        if (payment instanceof GoldCard gold) {
            gold.perk = "vip";
        }
        return payment;
    }

    @Test
    void eachValueKeepsItsClass() {
        Scenario.agree(
                Backend.MEMORY,
                List.of(Sale.class, Bank.class, Payment.class, Card.class, GoldCard.class, Cash.class),
                story -> {
                    story.step(em -> {
                        em.persist(new Bank());
                        for (int i = 0; i < 6; i++) {
                            Sale sale = new Sale();
                            sale.id = i;
                            sale.payment = i == 5 ? new Cash() : payment(i, em);
                            sale.refunds.addAll(Arrays.asList(payment(1 + i % 4, em), payment(2, em)));
                            em.persist(sale);
                        }
                    });
                    String queries = """
                from Sale
                select payment from Sale
                select id, type(payment) from Sale
                select id from Sale where type(payment) = $Card
                select id from Sale where type(payment) in ($Cash, $GoldCard)
                select id from Sale where type(payment) <> $Payment
                select id from Sale s where treat(s.payment as $GoldCard).digits >= 0
                select s.id, treat(s.payment as $GoldCard).perk from Sale s
                select s.id, treat(s.payment as $Cash) from Sale s
                select s.id, r from Sale s join s.refunds r where type(r) = $GoldCard
                select s.id, r.digits from Sale s join treat(s.refunds as $GoldCard) r
                select s.id, s.payment.payer from Sale s""".replace("$", getClass().getName() + "$");
                    Outcomes outcomes = new Outcomes(story);
                    outcomes.statements(queries);
                    outcomes.see(
                            "a class as a parameter",
                            em -> em.createQuery("select id from Sale where type(payment) = :type order by id")
                                    .setParameter("type", Cash.class)
                                    .getResultList());
                    story.step(em -> {
                        for (int i = 0; i < 5; i++) {
                            em.find(Sale.class, (long) i).payment = payment(i + 1, em);
                        }
                        ((Card) em.find(Sale.class, 0L).refunds.get(1)).digits = 99;
                        em.find(Sale.class, 1L).refunds.set(0, payment(4, em));
                    });
                    story.step(em -> em.createQuery("update Sale set payment = :payment where id = 5")
                            .setParameter("payment", payment(3, em))
                            .executeUpdate());
                    outcomes.statements(queries);
                    outcomes.see(
                            "as SQL",
                            em -> List.of(
                                    em.createNativeQuery("select payment_type, last_digits, perk from Sale order by id")
                                            .getResultList(),
                                    em.createNativeQuery(
                                                    "select * from Sale where payment_type = 'card' order by id",
                                                    Sale.class)
                                            .getResultList()));
                    story.fails(
                            DataException.class, em -> ((GoldCard) em.find(Sale.class, 2L).payment).perk = "too long");
                });
    }

    @Test
    void whatWasStoredBeforeTheSubclassesIsOfTheRootClass() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(
                        store, List.of(Sale.class, Bank.class, Payment.class, Card.class, Cash.class))) {
            factory.unwrap(Datastore.class)
                    .put(dev.kindred.datastore.Entity.builder(Key.of("Sale", 1))
                            .set(
                                    "payment",
                                    EmbeddedEntity.builder().set("payer", "old").build())
                            .build());
            factory.runInTransaction(
                    em -> assertThat(em.createQuery("from Sale where type(payment) = :type", Sale.class)
                                    .setParameter("type", Payment.class)
                                    .getResultList())
                            .map(Sale::toString)
                            .containsExactly("1: Payment old []"));

            factory.runInTransaction(em -> em.find(Sale.class, 1L).payment = null);
            factory.runInTransaction(em -> assertThat(em.createQuery("from Sale where payment is null", Sale.class)
                            .getSingleResult()
                            .payment)
                    .isNull());
        }
    }
}
