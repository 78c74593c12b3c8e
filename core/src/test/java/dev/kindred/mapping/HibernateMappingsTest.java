package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hibernate.Hibernate;
import org.hibernate.Session;
import org.hibernate.annotations.CollectionId;
import org.hibernate.annotations.CollectionIdJdbcTypeCode;
import org.hibernate.annotations.ConcreteProxy;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.OptimisticLock;
import org.hibernate.annotations.OptimisticLockType;
import org.hibernate.annotations.OptimisticLocking;
import org.hibernate.annotations.RowId;
import org.hibernate.annotations.SQLRestriction;
import org.hibernate.annotations.TimeZoneColumn;
import org.hibernate.annotations.TimeZoneStorage;
import org.hibernate.annotations.TimeZoneStorageType;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;

/** Hibernate's own mappings that need no SQL, against Hibernate on H2. */
class HibernateMappingsTest {
    @Entity(name = "Crate")
    static class Crate {
        @Id
        long id = 1;

        @Version
        int version;

        @ElementCollection
        @CollectionId(column = @Column(name = "row_id"), generator = "increment")
        @CollectionIdJdbcTypeCode(Types.BIGINT)
        List<String> fruit = new ArrayList<>();
    }

    @Test
    void aBagWithIdsKeepsDuplicatesAndIsDirtyOnlyWhenChanged() {
        Scenario.agree(Backend.MEMORY, List.of(Crate.class), story -> {
            story.step(manager -> {
                Crate crate = new Crate();
                crate.fruit.addAll(List.of("fig", "fig", "pear"));
                manager.persist(crate);
                manager.flush();
            });
            List<Consumer<List<String>>> changes = List.of(
                    Hibernate::initialize,
                    fruit -> fruit.remove("fig"),
                    fruit -> fruit.add("pear"),
                    fruit -> fruit.replaceAll(name -> name + "s"),
                    List::clear);
            for (Consumer<List<String>> change : changes) {
                story.step(manager -> {
                    change.accept(manager.find(Crate.class, 1L).fruit);
                    manager.flush();
                });
                story.step(manager -> {
                    Crate crate = manager.find(Crate.class, 1L);
                    story.see(crate.version, crate.fruit.stream().sorted().toList());
                });
            }
        });
    }

    @Entity(name = "Flight")
    @RowId
    static class Flight {
        @Id
        long id;

        @TimeZoneStorage(TimeZoneStorageType.COLUMN)
        @TimeZoneColumn(name = "leaves_zone")
        OffsetDateTime leaves;
    }

    @Test
    void aZoneInItsOwnColumnComesBackAndIsCompared() {
        OffsetDateTime noon = OffsetDateTime.parse("2020-02-29T12:00+02:00");
        Scenario.agree(Backend.MEMORY, List.of(Flight.class), story -> {
            for (OffsetDateTime time : List.of(
                    noon, noon.withOffsetSameInstant(ZoneOffset.UTC), noon.withOffsetSameLocal(ZoneOffset.UTC))) {
                Flight flight = new Flight();
                flight.id = (long) time.getHour() + time.getOffset().getTotalSeconds();
                flight.leaves = time;
                story.step(manager -> manager.persist(flight));
                story.step(manager -> story.see(manager.find(Flight.class, flight.id).leaves));
            }
            for (String test : List.of("=", ">", "<=")) {
                story.step(manager -> manager.createQuery(
                                "from Flight where leaves " + test + " :time order by id", Flight.class)
                        .setParameter("time", noon)
                        .getResultList()
                        .forEach(flight -> story.see(test, flight.leaves)));
            }
            story.step(manager -> story.see(
                    manager.createQuery("select extract(hour from leaves) from Flight order by id", Integer.class)
                            .getResultList()));
            story.step(manager -> manager.createQuery("update Flight set leaves = :time where id = 10")
                    .setParameter("time", noon.plusDays(1))
                    .executeUpdate());
            story.step(manager ->
                    story.see(manager.createQuery("select leaves from Flight order by id", OffsetDateTime.class)
                            .getResultList()));
        });
    }

    @Entity(name = "Animal")
    @ConcreteProxy
    abstract static class Animal {
        @Id
        long id;
    }

    @Entity(name = "Cat")
    static class Cat extends Animal {}

    @Entity(name = "Basket")
    static class Basket {
        @Id
        long id;

        @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.PERSIST)
        Animal sleeper = new Cat();
    }

    @Test
    void aConcreteProxyHasTheStoredClass() {
        Scenario.agree(Backend.MEMORY, List.of(Animal.class, Cat.class, Basket.class), story -> {
            story.step(manager -> manager.persist(new Basket()));
            List<Function<EntityManager, Animal>> ways = List.of(
                    manager -> manager.find(Basket.class, 0L).sleeper,
                    manager -> manager.getReference(Animal.class, 0L));
            ways.forEach(way -> story.step(manager -> {
                Animal animal = way.apply(manager);
                story.see(animal instanceof Cat, Hibernate.isInitialized(animal));
            }));
        });
    }

    @MappedSuperclass
    static class Point {
        @Id
        long id;

        int x;
        int y;

        @OptimisticLock(excluded = true)
        int views;
    }

    @Entity(name = "All_")
    @DynamicUpdate
    @OptimisticLocking(type = OptimisticLockType.ALL)
    static class All extends Point {}

    @Entity(name = "Dirty")
    @DynamicUpdate
    @OptimisticLocking(type = OptimisticLockType.DIRTY)
    static class Dirty extends Point {}

    @Test
    void lockingWithoutAVersionGuardsTheValuesThatItNames() {
        List<BiConsumer<EntityManager, Point>> changes =
                List.of((manager, point) -> point.x++, (manager, point) -> point.y++, EntityManager::remove);
        Scenario.agree(Backend.MEMORY, List.of(All.class, Dirty.class), story -> {
            long id = 0;
            for (Supplier<Point> type : List.<Supplier<Point>>of(All::new, Dirty::new)) {
                for (Consumer<Point> rival : List.<Consumer<Point>>of(point -> point.x += 5, point -> point.views++)) {
                    for (BiConsumer<EntityManager, Point> change : changes) {
                        Point point = type.get();
                        point.id = ++id;
                        story.step(manager -> manager.persist(point));
                        try (EntityManager slow = story.factory().createEntityManager()) {
                            Point stale = slow.find(point.getClass(), point.id);
                            story.step(manager -> rival.accept(manager.find(point.getClass(), point.id)));
                            slow.getTransaction().begin();
                            change.accept(slow, stale);
                            story.see(id, catchThrowable(slow::flush) instanceof OptimisticLockException);
                            slow.getTransaction().rollback();
                        }
                    }
                }
            }
        });
    }

    @Entity(name = "Desk")
    static class Desk {
        @Id
        long id = 1;

        @OneToMany(cascade = CascadeType.PERSIST)
        @JoinColumn(name = "desk_id")
        @SQLRestriction("urgent = true")
        List<Memo> now = new ArrayList<>();

        @OneToMany(cascade = CascadeType.PERSIST)
        @JoinColumn(name = "desk_id")
        @SQLRestriction("urgent = false")
        List<Memo> later = new ArrayList<>();

        @OneToMany(cascade = CascadeType.PERSIST)
        @JoinColumn(name = "desk_id")
        List<Pen> red = new ArrayList<>();

        @OneToMany(cascade = CascadeType.ALL)
        @JoinColumn(name = "desk_id")
        List<Pen> spare = new ArrayList<>();
    }

    @Entity(name = "Memo")
    static class Memo {
        @Id
        @GeneratedValue
        long id;

        boolean urgent;
    }

    @Entity(name = "Pen")
    static class Pen {
        @Id
        @GeneratedValue
        long id;
    }

    @Test
    void collectionsOnOneJoinColumnShareTheirElements() {
        Scenario.agree(Backend.MEMORY, List.of(Desk.class, Memo.class, Pen.class), story -> {
            story.step(manager -> manager.persist(new Desk()));
            List<Consumer<Desk>> changes = List.of(
                    desk -> desk.later.add(new Memo()),
                    desk -> {
                        Memo memo = new Memo();
                        memo.urgent = true;
                        desk.now.add(memo);
                    },
                    desk -> desk.red.add(new Pen()),
                    desk -> desk.spare.add(new Pen()),
                    desk -> desk.red.remove(0),
                    desk -> desk.spare.remove(0),
                    desk -> desk.later.remove(0),
                    desk -> desk.now.clear());
            for (Consumer<Desk> change : changes) {
                story.step(manager -> change.accept(manager.find(Desk.class, 1L)));
                story.step(manager -> {
                    Desk desk = manager.find(Desk.class, 1L);
                    story.see(desk.now.size(), desk.later.size(), desk.red.size(), desk.spare.size());
                });
            }
        });
    }

    @Entity(name = "Folder")
    @SQLRestriction("gone = false")
    static class Folder {
        @Id
        @GeneratedValue
        long id;

        boolean gone;

        @ManyToOne(cascade = CascadeType.PERSIST)
        Folder parent;
    }

    @Test
    void aRestrictedTreeHasItsRoots() {
        Scenario.agree(Backend.MEMORY, List.of(Folder.class), story -> {
            story.step(manager -> {
                Folder leaf = new Folder();
                leaf.parent = new Folder();
                manager.persist(leaf);
            });
            story.step(manager -> story.see(manager.createQuery("select count(f) from Folder f where f.parent is null")
                    .getSingleResult()));
        });
    }

    @Entity(name = "Ledger")
    @org.hibernate.annotations.NamedNativeQuery(
            name = "lines",
            query = "select amount from lines",
            resultClass = Integer.class)
    static class Ledger {
        @Id
        long id;

        @ElementCollection
        @Column(name = "amount")
        @CollectionTable(
                name = "lines",
                joinColumns = @JoinColumn(name = "ledger", insertable = false, updatable = false))
        List<Integer> lines = new ArrayList<>(List.of(1));
    }

    @Test
    void aCollectionWithAReadOnlyJoinColumnIsNeverWritten() {
        Scenario.agree(Backend.MEMORY, List.of(Ledger.class), story -> {
            story.step(manager -> manager.persist(new Ledger()));
            story.step(manager -> manager.createNativeQuery("insert into lines (ledger, amount) values (0, 2)")
                    .executeUpdate());
            story.step(manager -> manager.find(Ledger.class, 0L).lines.add(3));
            story.step(manager -> manager.find(Ledger.class, 0L).lines.clear());
            story.step(manager -> story.see(manager.unwrap(Session.class)
                    .createNamedSelectionQuery("lines", Integer.class)
                    .list()));
        });
    }

    @Entity(name = "Floor")
    static class Floor {
        @Id
        @GeneratedValue
        long id;

        @OneToMany(cascade = CascadeType.PERSIST)
        @JoinColumn
        @MapKeyColumn(unique = true)
        Map<String, Pen> pens = new HashMap<>();
    }

    @Test
    void aUniqueMapKeyIsUniqueAmongAllOwners() {
        Function<String, Consumer<EntityManager>> adding = key -> manager -> {
            Floor floor = new Floor();
            floor.pens.put(key, new Pen());
            manager.persist(floor);
        };
        Scenario.agree(Backend.MEMORY, List.of(Floor.class, Pen.class), story -> {
            story.step(adding.apply("a"));
            story.step(adding.apply("b"));
            story.fails(ConstraintViolationException.class, adding.apply("a"));
        });
    }
}
