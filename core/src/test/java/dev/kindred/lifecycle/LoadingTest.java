package dev.kindred.lifecycle;

import static jakarta.persistence.CascadeType.ALL;
import static jakarta.persistence.FetchType.LAZY;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.hibernate.CacheMode;
import org.hibernate.Hibernate;
import org.hibernate.OrderingMode;
import org.hibernate.Session;
import org.hibernate.annotations.BatchSize;
import org.hibernate.annotations.Fetch;
import org.hibernate.annotations.FetchMode;
import org.hibernate.annotations.NaturalId;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;

/** What is loaded along with an entity, which shows once the entity manager is closed. */
class LoadingTest {
    @Entity(name = "Shop")
    @BatchSize(size = 3)
    static class Shop {
        @Id
        long id;

        @NaturalId(mutable = true)
        String name;

        @OneToMany(mappedBy = "shop", cascade = ALL)
        @BatchSize(size = 4)
        List<Till> tills = new ArrayList<>();

        @OneToMany(mappedBy = "spare")
        @Fetch(FetchMode.SUBSELECT)
        List<Till> spares = new ArrayList<>();

        String name() {
            return name;
        }
    }

    @Entity(name = "Till")
    static class Till {
        @Id
        long id;

        @ManyToOne(fetch = LAZY)
        Shop shop;

        @ManyToOne(fetch = LAZY)
        Shop spare;
    }

    private static void withShops(Consumer<Scenario> story) {
        Scenario.agree(Backend.MEMORY, List.of(Shop.class, Till.class), scenario -> {
            scenario.step(manager -> {
                for (int i = 1; i <= 6; i++) {
                    Shop shop = new Shop();
                    shop.id = i;
                    shop.name = "shop " + i;
                    Till till = new Till();
                    till.id = i;
                    till.shop = shop;
                    till.spare = shop;
                    shop.tills.add(till);
                    manager.persist(shop);
                }
            });
            story.accept(scenario);
        });
    }

    private static long loaded(List<Shop> shops, Function<Shop, Object> part) {
        return shops.stream().map(part).filter(Hibernate::isInitialized).count();
    }

    @Test
    void oneLazyCollectionBringsItsBatchOrItsSubselect() {
        withShops(story -> story.step(manager -> {
            Shop apart = manager.find(Shop.class, 6L);
            List<Shop> shops = manager.createQuery("from Shop where id < 6 order by id", Shop.class)
                    .getResultList();
            story.see(shops.get(0).tills.size(), loaded(shops, shop -> shop.tills));
            story.see(
                    shops.get(0).spares.size(),
                    loaded(shops, shop -> shop.spares),
                    Hibernate.isInitialized(apart.spares));
            story.see(shops.stream().map(shop -> shop.spares.get(0).id).toList());
        }));
    }

    @Test
    void oneProxyBringsItsBatch() {
        withShops(story -> story.step(manager -> {
            List<Shop> shops = Stream.of(1L, 99L, 2L, 3L, 4L)
                    .map(id -> manager.getReference(Shop.class, id))
                    .toList();
            story.see(shops.get(0).name(), loaded(shops, shop -> shop));
            story.see(shops.get(3).name(), loaded(shops, shop -> shop));
        }));
    }

    @Test
    void aMergeAndARefreshLoadWhatTheyCascadeTo() {
        withShops(story -> {
            Shop detached = story.factory().callInTransaction(manager -> manager.find(Shop.class, 1L));
            Shop merged = story.factory().callInTransaction(manager -> manager.merge(detached));
            story.see(merged.tills.size(), Hibernate.isInitialized(merged.spares));
            story.step(manager -> {
                Shop shop = manager.find(Shop.class, 2L);
                manager.refresh(shop);
                story.see(Hibernate.isInitialized(shop.tills));
            });
        });
    }

    @Test
    void aQueryCanRefreshItsResults() {
        Scenario.agree(
                Backend.MEMORY,
                List.of(Course.class),
                story -> story.step(manager -> {
                    Course course = new Course();
                    manager.persist(course);
                    manager.createQuery("update Course set title = 'Greek'").executeUpdate();
                    manager.unwrap(Session.class)
                            .createSelectionQuery("from Course", Course.class)
                            .setCacheMode(CacheMode.REFRESH_SESSION)
                            .getResultList();
                    story.see(course.title);
                }));
    }

    @Test
    @SuppressWarnings({"deprecation", "removal"})
    void loadingManyGoesByTheSessionsChanges() {
        withShops(story -> story.step(manager -> {
            Session session = manager.unwrap(Session.class);
            story.see(session.findMultiple(Shop.class, List.of(1L, 2L, 1L), OrderingMode.UNORDERED)
                    .size());
            session.find(Shop.class, 2L).name = "renamed";
            session.remove(session.find(Shop.class, 3L));
            session.byMultipleNaturalId(Shop.class)
                    .multiLoad("shop 1", "renamed", "shop 3")
                    .forEach(shop -> story.see(shop == null ? null : shop.id));
        }));
    }

    @Entity(name = "Course")
    static class Course {
        @Id
        long id = 1;

        String title = "Latin";
    }

    @Embeddable
    record SeatId(@ManyToOne Course course, int number) {}

    @Entity(name = "Seat")
    static class Seat {
        @EmbeddedId
        SeatId id;

        SeatId id() {
            return id;
        }
    }

    @Entity(name = "Booking")
    static class Booking {
        @Id
        @ManyToOne
        Seat seat;

        @Id
        int term;
    }

    @Test
    void anEagerRelationInAnIdIsTheInstanceItself() {
        Scenario.agree(Backend.MEMORY, List.of(Course.class, Seat.class, Booking.class), story -> {
            story.step(manager -> {
                Course course = new Course();
                course.title = "Greek";
                Booking booking = new Booking();
                booking.seat = new Seat();
                booking.seat.id = new SeatId(course, 7);
                Stream.of(course, booking.seat, booking).forEach(manager::persist);
            });
            for (String query : List.of("from Seat", "from Seat s join fetch s.id.course")) {
                story.see(story.factory()
                        .callInTransaction(manager ->
                                manager.createQuery(query, Seat.class).getSingleResult())
                        .id
                        .course
                        .title);
            }
            story.see(story.factory()
                    .callInTransaction(manager ->
                            manager.createQuery("from Booking", Booking.class).getSingleResult())
                    .seat
                    .id
                    .course
                    .title);
        });
    }

    @Entity(name = "Land")
    static class Land {
        @Id
        long id = 1;

        String code;
        int zone;
        int district;

        @OneToMany(mappedBy = "area")
        List<Port> ports = new ArrayList<>();

        static Land of(long id, String code, int zone) {
            Land land = new Land();
            land.id = id;
            land.code = code;
            land.zone = zone;
            return land;
        }
    }

    @Entity(name = "Port")
    static class Port {
        @Id
        @GeneratedValue
        Long id;

        @ManyToOne(fetch = LAZY)
        @JoinColumn(referencedColumnName = "code")
        Land land;

        @ManyToOne
        @JoinColumn(referencedColumnName = "zone")
        @JoinColumn(referencedColumnName = "district")
        Land area;
    }

    @Test
    void aRelationMayReferToOtherColumnsThanTheId() {
        Scenario.agree(Backend.MEMORY, List.of(Land.class, Port.class), story -> {
            story.step(manager ->
                    Stream.of(Land.of(1, "NO", 1), Land.of(2, "SE", 2)).forEach(manager::persist));
            story.step(manager -> {
                Port port = new Port();
                port.land = manager.getReference(Land.class, 1L);
                port.area = Land.of(2, "SE", 2);
                manager.merge(port);
            });
            Port port = story.factory()
                    .callInTransaction(manager ->
                            manager.createQuery("from Port", Port.class).getSingleResult());
            story.see(port.land.code, port.area.code);
            story.step(manager -> story.see(
                    manager.find(Land.class, 2L).ports.size(),
                    manager.find(Land.class, 1L).ports.size()));
            story.fails(ConstraintViolationException.class, manager -> manager.persist(Land.of(3, "NO", 3)));
            story.fails(ConstraintViolationException.class, manager -> manager.persist(Land.of(3, "DK", 2)));
        });
    }
}
