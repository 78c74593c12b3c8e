package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.annotations.Indexed;
import dev.kindred.annotations.Unindexed;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Metadata;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.NamedQuery;
import jakarta.persistence.OneToMany;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Which indexes a mapping gets, and when. */
class IndexOnDemandTest {
    private static final int PARCELS = 600;

    private final TestStore store = Backend.MEMORY.create();

    @jakarta.persistence.Entity(name = "Depot")
    static class Depot {
        @Id
        long id;

        @Column(unique = true)
        String code;

        String city;

        @OneToMany(mappedBy = "depot")
        List<Parcel> parcels = new ArrayList<>();
    }

    @jakarta.persistence.Entity(name = "Parcel")
    static class Parcel {
        @Id
        long id;

        String sender;
        long sent;
        boolean fragile;

        @Indexed
        String label;

        @Unindexed
        String note;

        @ElementCollection
        Set<String> stamps = new HashSet<>();

        @ElementCollection
        Set<String> stops = new HashSet<>();

        @ManyToOne(fetch = FetchType.LAZY)
        Depot depot;
    }

    @jakarta.persistence.Entity(name = "Van")
    @NamedQuery(name = "Van.of", query = "from Van v where v.driver = :driver")
    @NamedQuery(name = "Van.newest", query = "from Van v where v.driver = :driver order by v.bought desc")
    @NamedQuery(name = "Van.either", query = "from Van v where v.plate = :text or v.colour = :text")
    static class Van {
        @Id
        long id;

        String driver;
        String plate;
        String colour;
        long bought;
        long seats;
    }

    @AfterEach
    void close() {
        store.close();
    }

    private EntityManagerFactory open(Map<String, ?> settings) {
        return Kindred.open(store.url(), settings, Depot.class, Parcel.class);
    }

    private EntityManagerFactory filled() {
        EntityManagerFactory factory = open(Map.of());
        fill(factory);
        return factory;
    }

    private static void fill(EntityManagerFactory factory) {
        factory.runInTransaction(em -> {
            for (long id = 1; id <= PARCELS; id++) {
                Parcel parcel = new Parcel();
                parcel.id = id;
                parcel.sender = "sender " + id % 100;
                parcel.sent = id;
                parcel.fragile = id % 2 == 0;
                parcel.note = "note " + id;
                parcel.stamps.add("stamp " + id % 7);
                parcel.stops.add("stop " + id % 11);
                em.persist(parcel);
            }
        });
    }

    private static List<String> indexes(Datastore datastore, String kind) {
        datastore.awaitIndexes();
        return datastore.indexes().stream()
                .map(IndexStatus::index)
                .filter(index -> index.kind().equals(kind))
                .map(Object::toString)
                .toList();
    }

    /** The indexes of parcels beyond those that the mapping asks for. */
    private static List<String> added(Datastore datastore) {
        List<String> all = new ArrayList<>(indexes(datastore, "Parcel"));
        all.removeAll(List.of("Parcel(depot)", "Parcel(label)"));
        return all;
    }

    private static List<String> added(EntityManagerFactory factory) {
        return added(factory.unwrap(Datastore.class));
    }

    private static List<?> run(EntityManagerFactory factory, String jpql, int times) {
        List<List<?>> answers = new ArrayList<>();
        for (int i = 0; i < times; i++) {
            answers.add(factory.callInTransaction(em -> em.createQuery(jpql).getResultList()));
            factory.unwrap(Datastore.class).awaitIndexes();
        }
        assertThat(answers).containsOnly(answers.get(0));
        return answers.get(0);
    }

    @Test
    void onlyConstraintsReferencesAndAnnotationsGiveIndexesAtFirst() {
        try (EntityManagerFactory factory = filled()) {
            Datastore datastore = factory.unwrap(Datastore.class);
            assertThat(indexes(datastore, "Parcel")).containsExactly("Parcel(depot)", "Parcel(label)");
            assertThat(indexes(datastore, "Depot")).containsExactly("Depot(code)", "unique Depot(code)");
            assertThat(datastore
                            .explain(Query.kind("Parcel").where(Filter.eq("sent", 5)))
                            .indexes())
                    .isEmpty();

            factory.getSchemaManager().truncate();
            fill(factory);
            assertThat(datastore
                            .explain(Query.kind("Parcel").where(Filter.eq("sent", 5)))
                            .indexes())
                    .isEmpty();
        }
    }

    @Test
    void aQueryThatKeepsRunningGetsItsIndexAndTheSameAnswer() {
        String newest = "select p.id from Parcel p where p.sender = 'sender 7' order by p.sent desc limit 3";
        try (EntityManagerFactory factory = filled()) {
            run(factory, newest, 2);
            assertThat(added(factory)).isEmpty();
            assertThat(run(factory, newest, 3)).isEqualTo(List.of(507L, 407L, 307L));
            assertThat(added(factory)).containsExactly("Parcel(sender, sent desc)");

            run(factory, "select count(*) from Parcel p where p.sender = 'sender 8'", 5);
            assertThat(added(factory)).containsExactly("Parcel(sender, sent desc)");
        }
    }

    @Test
    void noIndexIsBuiltThatWouldNotPayOrIsNotWanted() {
        try (EntityManagerFactory factory = filled()) {
            run(factory, "select sum(p.sent) from Parcel p where p.fragile = true", 8);
            run(factory, "select p.sender from Parcel p order by p.sent", 8);
            run(factory, "select p.id from Parcel p where p.note = 'note 1'", 8);
            assertThat(added(factory)).isEmpty();
        }
        try (EntityManagerFactory reader = open(Map.of("kindred.background_writes", false))) {
            run(reader, "select p.id from Parcel p where p.sent = 1", 8);
            assertThat(added(reader)).isEmpty();
        }
    }

    @Test
    void twoListsNeverShareAnIndex() {
        try (EntityManagerFactory factory = filled()) {
            run(
                    factory,
                    "select p.id from Parcel p where 'stamp 1' member of p.stamps and 'stop 1' member of p.stops order by p.id",
                    40);
            assertThat(added(factory)).containsExactly("Parcel(stamps)", "Parcel(stops)");
        }
    }

    @Test
    void nativeSqlAndShortLivedProcessesCountToo() {
        try (EntityManagerFactory factory = filled()) {
            for (int i = 0; i < 3; i++) {
                assertThat(factory.<List<?>>callInTransaction(
                                em -> em.createNativeQuery("select id from Parcel where sent = 9")
                                        .getResultList()))
                        .isEqualTo(List.of(9L));
            }
            assertThat(added(factory)).containsExactly("Parcel(sent)");
        }
        for (int process = 0; process < 2; process++) {
            try (EntityManagerFactory factory = open(Map.of())) {
                run(factory, "select count(*) from Parcel p where p.sender = 'sender 8'", 2);
                assertThat(added(factory)).hasSize(1 + process);
            }
        }
    }

    @Test
    void aJoinInSqlDoesNotScanForEachRow() {
        try (EntityManagerFactory factory = filled()) {
            Object pairs = factory.callInTransaction(em -> em.createNativeQuery(
                            "select count(*) from Parcel a join Parcel b on b.sender = a.sender and b.id <> a.id")
                    .getSingleResult());
            assertThat(pairs).isEqualTo(PARCELS * 5L);
            assertThat(factory.unwrap(Datastore.class).statistics().entitiesRead())
                    .isLessThan(20L * PARCELS);
        }
    }

    @Test
    void valuesThatAnIndexHoldsLeaveTheEntitiesUnread() {
        String sum = "select sum(p.sent) from Parcel p where p.sender = 'sender 7'";
        String newest = "select p.sent from Parcel p where p.sender = 'sender 7' order by p.sent desc limit 2";
        try (EntityManagerFactory factory = filled();
                EntityManager em = factory.createEntityManager()) {
            Queries.declareIndexes(factory, List.of(em.createQuery(sum), em.createQuery(newest)));
            assertThat(added(factory)).containsExactly("Parcel(sender, sent desc)");
            assertThat(run(factory, sum, 1)).isEqualTo(List.of(1_542L));
            assertThat(run(factory, newest, 1)).isEqualTo(List.of(507L, 407L));
            assertThat(factory.unwrap(Datastore.class).statistics().entitiesRead())
                    .isZero();

            factory.addNamedQuery("stamped", em.createQuery("from Parcel p where 'x' member of p.stamps"));
            assertThat(added(factory)).contains("Parcel(stamps)");
        }
    }

    @Test
    void namedQueriesGetTheFewestIndexesAtBoot() {
        try (EntityManagerFactory factory = Kindred.open(store.url(), Map.of(), Van.class)) {
            assertThat(indexes(factory.unwrap(Datastore.class), "Van"))
                    .containsExactly("Van(colour)", "Van(driver, bought desc)", "Van(plate)");
        }
    }

    @Test
    void strictModeFindsAllThatJpaWroteAndGetsOnlyBuiltInIndexes() {
        filled().close();
        try (Datastore strict = Datastore.open(store.url(), Settings.DEFAULTS.withStrict(true))) {
            Query query =
                    Query.kind("Parcel").where(Filter.eq("sender", "sender 8")).where(Filter.eq("fragile", true));
            for (int i = 0; i < 5; i++) {
                assertThat(strict.list(query)).hasSize(PARCELS / 100);
                strict.awaitIndexes();
            }
            assertThat(added(strict)).containsExactly("Parcel(sender)");
            assertThat(strict.list(Query.kind(Metadata.PROPERTY).under(Metadata.kindKey("Parcel"))))
                    .extracting(property -> property.key().name() + property.get(Metadata.REPRESENTATION))
                    .contains("sender[STRING]", "sent[INT64]", "fragile[BOOLEAN]", "stamps[STRING]")
                    .noneMatch(property -> property.startsWith("note"));
        }
    }

    @Test
    void indexesThatHaveEntriesStay() {
        try (EntityManagerFactory strict = open(Map.of("kindred.strict", true))) {
            Parcel parcel = new Parcel();
            parcel.id = PARCELS + 1;
            strict.runInTransaction(em -> em.persist(parcel));
        }
        try (EntityManagerFactory factory = filled()) {
            Explanation found =
                    factory.unwrap(Datastore.class).explain(Query.kind("Parcel").where(Filter.eq("sent", 5)));
            assertThat(found.indexes()).hasToString("[Parcel(sent)]");
            assertThat(found.entitiesRead()).isEqualTo(1);
        }
    }
}
