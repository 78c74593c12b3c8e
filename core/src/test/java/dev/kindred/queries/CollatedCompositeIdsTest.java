package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PersistenceConfiguration;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Composite ids whose text compares without case, against Hibernate on tables that do. */
class CollatedCompositeIdsTest {
    @Embeddable
    record Code(int area, String label) implements Serializable {}

    @Entity(name = "Shop")
    static class Shop {
        @EmbeddedId
        @Nullable
        Code code;

        int visits;

        @ElementCollection
        List<String> goods = new ArrayList<>(List.of("tea"));
    }

    record StallId(Code shop, String title) implements Serializable {}

    @Entity(name = "Stall")
    @IdClass(StallId.class)
    static class Stall {
        @Id
        @ManyToOne
        @Nullable
        Shop shop;

        @Id
        @Nullable
        String title;
    }

    @Entity(name = "Sale")
    static class Sale {
        @Id
        long id;

        @ManyToOne
        @Nullable
        Shop shop;
    }

    private static final List<String> QUERIES = List.of(
            "select code.area from Shop where code.label = 'EAST' order by 1",
            "select code.area from Shop where (code.area, code.label) = (1, 'EAST')",
            "select code.label from Shop order by code limit 3",
            "select s.id from Sale s where s.shop.code.label = 'WEST'",
            "select t.shop.code.label from Stall t where t.title = 'OF WEST'",
            "SELECT label FROM Shop WHERE area = 1 AND label = 'EAST'",
            "SELECT label FROM Shop WHERE label < 'f' ORDER BY label, area",
            "SELECT id FROM Sale WHERE shop_area = 1 AND shop_label IN ('EAST', 'west') ORDER BY id",
            "SELECT id FROM Sale WHERE shop_label = 'EAST' ORDER BY id",
            "SELECT goods FROM Shop_goods WHERE Shop_area = 2 AND Shop_label = 'EAST'",
            "SELECT title FROM Stall WHERE title = 'OF WEST'",
            "SELECT title FROM Stall WHERE shop_label = 'WEST'",
            "SELECT s.id FROM Sale s JOIN Shop h ON h.area = s.shop_area AND h.label = s.shop_label WHERE h.label = 'west'");

    private static Shop shop(Code code) {
        Shop shop = new Shop();
        shop.code = code;
        return shop;
    }

    private static Stall stall(Shop shop, String title) {
        Stall stall = new Stall();
        stall.shop = shop;
        stall.title = title;
        return stall;
    }

    private static List<Object> story(EntityManagerFactory factory) {
        List<Code> codes = List.of(new Code(1, "east"), new Code(1, "West"), new Code(2, "east"), new Code(1, "North"));
        factory.runInTransaction(em -> codes.forEach(code -> {
            Sale sale = new Sale();
            sale.id = codes.indexOf(code);
            sale.shop = shop(code);
            em.persist(sale.shop);
            em.persist(sale);
            em.persist(stall(sale.shop, "of " + code.label()));
        }));
        List<Object> seen = new ArrayList<>();
        factory.runInTransaction(em -> QUERIES.forEach(query -> seen.add(query
                + (query.startsWith("SELECT") ? em.createNativeQuery(query) : em.createQuery(query)).getResultList())));
        factory.runInTransaction(em -> {
            em.find(Shop.class, new Code(1, "EAST")).visits++;
            seen.add(em.find(Shop.class, new Code(2, "WEST")));
        });
        factory.runInTransaction(em -> {
            seen.add(em.createQuery("select visits from Shop where code = :code")
                    .setParameter("code", new Code(1, "East"))
                    .getResultList());
            seen.add(em.find(Stall.class, new StallId(new Code(1, "West"), "OF WEST")) != null);
            seen.add(em.find(Stall.class, new StallId(new Code(1, "east"), "OF WEST")) != null);
        });
        for (Function<EntityManager, Object> duplicate : List.<Function<EntityManager, Object>>of(
                em -> shop(new Code(1, "EAST")), em -> stall(em.find(Shop.class, codes.get(0)), "OF EAST"))) {
            assertThatThrownBy(() -> factory.runInTransaction(em -> {
                        em.persist(duplicate.apply(em));
                        em.flush();
                    }))
                    .isInstanceOf(org.hibernate.exception.ConstraintViolationException.class);
        }
        return seen;
    }

    @Test
    void areFoundInAnySpellingAndAreUniqueSo() {
        try (EntityManagerFactory oracle = new PersistenceConfiguration("oracle")
                        .property(
                                PersistenceConfiguration.JDBC_URL,
                                "jdbc:h2:mem:" + UUID.randomUUID() + ";IGNORECASE=TRUE")
                        .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "create")
                        .managedClass(Shop.class)
                        .managedClass(Stall.class)
                        .managedClass(Sale.class)
                        .createEntityManagerFactory();
                EntityManagerFactory kindred = Kindred.open(
                        Backend.MEMORY.create().url(),
                        Map.of("kindred.collation", "ci"),
                        Shop.class,
                        Stall.class,
                        Sale.class)) {
            assertThat(story(kindred)).containsExactlyElementsOf(story(oracle));
            Soundness.assertSound(kindred.unwrap(Datastore.class));
        }
    }
}
