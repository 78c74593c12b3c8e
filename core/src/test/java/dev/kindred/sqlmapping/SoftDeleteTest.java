package dev.kindred.sqlmapping;

import static dev.kindred.sqlmapping.Named.persist;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Queries;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Version;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.hibernate.annotations.SoftDelete;
import org.hibernate.annotations.SoftDeleteType;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.type.YesNoConverter;
import org.junit.jupiter.api.Test;

/** Soft deletion, compared with Hibernate on H2. */
class SoftDeleteTest {
    @Entity(name = "Shop")
    @SoftDelete
    static class Shop extends Named {
        @Column(insertable = false, updatable = false)
        boolean deleted;

        @Version
        int version;

        @OneToMany(mappedBy = "shop", cascade = CascadeType.ALL, orphanRemoval = true)
        @OrderBy
        List<Item> items = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL, orphanRemoval = true)
        @JoinColumn(name = "shop_id", nullable = false)
        @OrderBy
        List<Sign> signs = new ArrayList<>();

        @ManyToMany
        Set<Brand> brands = new HashSet<>();

        @ElementCollection
        Set<String> words = new HashSet<>();
    }

    @Entity(name = "Item")
    @SoftDelete(strategy = SoftDeleteType.TIMESTAMP, columnName = "removed_at")
    static class Item extends Named {
        @ManyToOne
        Shop shop;

        @ManyToOne
        Brand brand;
    }

    @Entity(name = "Sign")
    @SoftDelete
    static class Sign extends Named {}

    @Entity(name = "Brand")
    @SoftDelete(strategy = SoftDeleteType.ACTIVE, converter = YesNoConverter.class)
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Brand extends Named {
        @Column(unique = true)
        Long code;

        @ManyToOne
        Mall mall;
    }

    @Entity(name = "Label")
    static class Label extends Brand {}

    @Entity(name = "Mall")
    static class Mall extends Named {
        @OneToMany(mappedBy = "mall", cascade = CascadeType.ALL)
        List<Brand> brands = new ArrayList<>();
    }

    private static final List<Class<?>> CLASSES =
            List.of(Shop.class, Item.class, Sign.class, Brand.class, Label.class, Mall.class);

    private static void fill(EntityManager em) {
        Mall mall = persist(em, new Mall(), 1, each -> {});
        List<Brand> brands = LongStream.range(0, 3)
                .mapToObj(id -> persist(em, id == 1 ? new Label() : new Brand(), id + 1, brand -> {
                    brand.code = id;
                    brand.mall = mall;
                }))
                .toList();
        for (int id = 1; id <= 4; id++) {
            int n = id;
            Shop shop = persist(em, new Shop(), id, each -> {
                each.brands.addAll(brands.subList(n % 3, 3));
                each.words.add("w" + n);
            });
            for (int i = 1; i < id; i++) {
                shop.items.add(persist(em, new Item(), 10L * id + i, item -> {
                    item.shop = shop;
                    item.brand = brands.get((int) item.id % 3);
                }));
                Sign sign = new Sign();
                sign.id = 10L * id + i;
                sign.name = "sign" + sign.id;
                shop.signs.add(sign);
            }
        }
    }

    private static void reads(Scenario story) {
        Outcomes outcomes = new Outcomes(story);
        outcomes.statements("""
    select name, deleted, version from Shop
    select count(*) from Item
    select name from Sign
    select name from Label
    select s.name, i.name from Shop s join s.items i
    select s.name, i.name from Shop s left join s.items i
    select s.name, b.name from Shop s join s.brands b where b.name is not null
    select s from Shop s join fetch s.signs
    select s.name, w from Shop s join s.words w
    select i.name, i.brand.id from Item i
    select i.name, b.name from Item i left join i.brand b
    select i.name, b.name from Item i join Brand b on b.id = i.brand.id
    select name, size(items), size(signs) from Shop
    select name, size(brands) from Shop where id <> 2
    select name from Shop s where not exists (from Item i where i.shop = s)
    select name from Brand b where exists (from Item i where i.brand = b)
    update Item set name = 'new'
    delete from Item
    """);
        outcomes.statements("select s.name, w, rank() over (order by s.id) from Shop s join s.words w");
        outcomes.tables(
                "select id, deleted from Shop",
                "select id, shop_id, removed_at is null from Item",
                "select id, shop_id, deleted from Sign",
                "select id, active from Brand",
                "select Shop_id, words, deleted from Shop_words",
                "select Shop_id from Shop_words where words = 'w3'",
                "select Shop_id, brands_id, deleted from Shop_Brand");
        for (long each = 1; each <= 4; each++) {
            long id = each;
            outcomes.see("shop " + id, em -> {
                Shop shop = em.find(Shop.class, id);
                return shop == null
                        ? null
                        : List.of(
                                shop.items,
                                shop.items.stream().map(item -> item.brand).toList(),
                                shop.signs,
                                shop.brands,
                                shop.words);
            });
            outcomes.see("brand " + id, em -> em.find(Brand.class, id));
        }
    }

    @Test
    void whatIsRemovedIsHiddenEverywhere() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(SoftDeleteTest::fill);
            reads(story);
            story.step(em -> em.remove(em.find(Shop.class, 3L)));
            story.step(em -> {
                em.find(Shop.class, 4L).items.remove(0);
                em.find(Shop.class, 4L).signs.remove(0);
            });
            story.step(em -> em.remove(em.find(Brand.class, 2L)));
            reads(story);
            story.step(em ->
                    story.see(em.createQuery("delete from Shop where id < 4").executeUpdate()));
            reads(story);
            story.step(em -> Stream.of(
                            "update Shop set deleted = false where id = 2",
                            "update Shop_words set deleted = not deleted where Shop_id in (2, 4)",
                            "delete from Shop_words where Shop_id = 1",
                            "insert into Shop_words (Shop_id, words, deleted) values (4, 'old', true), (4, 'new', false)")
                    .forEach(sql -> story.see(em.createNativeQuery(sql).executeUpdate())));
            reads(story);
            story.fails(
                    ConstraintViolationException.class, em -> persist(em, new Brand(), 9, brand -> brand.code = 1L));
            story.fails(ConstraintViolationException.class, em -> em.remove(em.find(Mall.class, 1L)));
        });
    }

    @Test
    void aRemovedEntityStaysStoredAndAnIndexFindsTheOthers() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES)) {
            factory.runInTransaction(SoftDeleteTest::fill);
            factory.runInTransaction(em -> {
                em.remove(em.find(Shop.class, 4L));
                em.remove(em.find(Brand.class, 1L));
            });
            factory.runInTransaction(em -> {
                Datastore datastore = em.unwrap(Datastore.class);
                assertThat(datastore.get(Key.of("Shop", 4)).orElseThrow().get("deleted"))
                        .isEqualTo(true);
                assertThat(datastore.list(dev.kindred.datastore.Query.kind("Brand")))
                        .map(brand -> brand.get("active"))
                        .containsExactly("N", "Y", "Y");
                assertThat(datastore.list(
                                dev.kindred.datastore.Query.kind("Item").under(Key.of("Shop", 4))))
                        .hasSize(3)
                        .allMatch(item -> item.get("removed_at") instanceof Instant);
                assertThat(datastore
                                .get(Key.of("Shop", 4))
                                .orElseThrow()
                                .get("$words$removed")
                                .toString())
                        .contains("w4");
                assertThat(Queries.explain(em.createQuery("select id from Item"))
                                .toString())
                        .contains("removed_at");
                datastore.put(dev.kindred.datastore.Entity.builder(Key.of("Shop", 5))
                        .set("name", "older than the flag")
                        .build());
                assertThat(em.createQuery("select count(*) from Shop").getSingleResult())
                        .isEqualTo(4L);
            });
        }
    }
}
