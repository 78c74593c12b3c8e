package dev.kindred.queries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.annotations.IgnoreCase;
import dev.kindred.annotations.Indexed;
import dev.kindred.datastore.Backup;
import dev.kindred.datastore.Collation;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.Table;
import jakarta.persistence.TypedQuery;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.hibernate.KeyType;
import org.hibernate.Session;
import org.hibernate.annotations.Collate;
import org.hibernate.annotations.NaturalId;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Text that compares without case, against Hibernate on tables whose columns do. */
class CollationsTest {
    @Embeddable
    static class Place {
        @Nullable
        String city;

        @Nullable
        Integer floor;
    }

    @Entity(name = "Person")
    @Table(indexes = @Index(columnList = "team_id, name"))
    static class Person {
        @Id
        long id;

        @Nullable
        String name;

        @Column(unique = true)
        @Nullable
        String email;

        @Embedded
        @Nullable
        Place place;

        @ManyToOne
        @Nullable
        Team team;

        @ElementCollection
        @OrderBy
        List<String> tags = new ArrayList<>();
    }

    @Entity(name = "Team")
    static class Team {
        @Id
        long id;

        @NaturalId
        @Nullable
        String title;

        @OneToMany(mappedBy = "team")
        @OrderBy("name, id")
        List<Person> people = new ArrayList<>();
    }

    private static final Class<?>[] CLASSES = {Person.class, Team.class};
    private static final List<String> NAMES = List.of(
            "bob", "Bob", "BOB", "Bobby", "ada", "Ada", "Zoe", "zed", "Émile", "émile", "Emile", "Łukasz", "lukas");

    private static void fill(EntityManager em) {
        List<Team> teams = new ArrayList<>();
        for (String title : List.of("BOB", "ada", "Emile")) {
            Team team = new Team();
            team.id = teams.size() + 1L;
            team.title = title;
            em.persist(team);
            teams.add(team);
        }
        for (int i = 0; i <= NAMES.size(); i++) {
            Person person = new Person();
            person.id = i + 1L;
            person.name = i < NAMES.size() ? NAMES.get(i) : null;
            person.email = "P" + i + "@Example.com";
            person.place = new Place();
            person.place.city = NAMES.get(i * 5 % 8);
            person.place.floor = i % 2;
            person.team = teams.get(i % 3);
            person.tags = new ArrayList<>(List.of(NAMES.get(i % 4), NAMES.get(4 + i % 4)));
            em.persist(person);
        }
    }

    /** Which spelling stands for a group is the database's choice. */
    private static List<String> results(EntityManagerFactory factory, String hql, Collation collation) {
        return factory.callInTransaction(em -> {
            jakarta.persistence.Query query =
                    hql.startsWith("SELECT") ? em.createNativeQuery(hql) : em.createQuery(hql);
            query.getParameters()
                    .forEach(parameter -> query.setParameter(
                            parameter.getName(), parameter.getName().equals("many") ? List.of("ADA", "zoe") : "bOb"));
            List<?> rows = query.getResultList();
            Stream<String> shown = rows.stream().map(row -> collation.fold(Arrays.deepToString(new Object[] {row})));
            return (hql.contains("order by") ? shown : shown.sorted()).toList();
        });
    }

    private static void agree(String tables, Backend backend, Collation collation, String name, Predicate<String> which)
            throws IOException {
        PersistenceConfiguration configuration = new PersistenceConfiguration("oracle")
                .property(PersistenceConfiguration.JDBC_URL, tables)
                .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "create")
                .managedClass(Person.class)
                .managedClass(Team.class);
        try (TestStore store = backend.create();
                EntityManagerFactory oracle = configuration.createEntityManagerFactory();
                EntityManagerFactory kindred =
                        Kindred.open(store.url(), Map.of("kindred.sync", false, "kindred.collation", name), CLASSES);
                InputStream file = requireNonNull(CollationsTest.class.getResourceAsStream("/collations.hql"))) {
            List<EntityManagerFactory> both = List.of(oracle, kindred);
            both.forEach(factory -> factory.runInTransaction(CollationsTest::fill));
            SoftAssertions softly = new SoftAssertions();
            for (String line :
                    new String(file.readAllBytes(), UTF_8).lines().filter(which).toList()) {
                String hql = line.replaceFirst("^\\w+: ", "");
                softly.assertThat(results(kindred, hql, collation))
                        .as(hql)
                        .isNotEmpty()
                        .isEqualTo(results(oracle, hql, collation));
            }
            softly.assertAll();
            List<List<?>> seen = both.stream()
                    .<List<?>>map(factory -> factory.callInTransaction(em -> {
                        Team team = em.unwrap(Session.class).find(Team.class, "bob", KeyType.NATURAL);
                        return List.of(
                                team.people.stream().map(person -> person.id).toList(),
                                List.copyOf(em.find(Person.class, 3L).tags),
                                List.copyOf(em.find(Person.class, 2L).tags),
                                em.createQuery("update Person set email = null where name = 'ZOE'")
                                        .executeUpdate(),
                                em.createNativeQuery("UPDATE Person SET name = upper(name) WHERE name = 'ADA'")
                                        .executeUpdate(),
                                em.createQuery("select name from Person where id = 5")
                                        .getSingleResult());
                    }))
                    .toList();
            assertThat(seen.get(1)).isEqualTo(seen.get(0));
            both.forEach(factory -> assertThatThrownBy(() -> factory.runInTransaction(em -> {
                        em.find(Person.class, 1L).email = "p2@EXAMPLE.COM";
                        em.flush();
                    }))
                    .isInstanceOf(org.hibernate.exception.ConstraintViolationException.class));
            Soundness.assertSound(kindred.unwrap(Datastore.class));
        }
    }

    @Test
    void aUnitIgnoresCaseAsH2Does() throws IOException {
        agree(
                "jdbc:h2:mem:" + UUID.randomUUID() + ";IGNORECASE=TRUE",
                Backend.MEMORY,
                Collation.IGNORE_CASE,
                "ci",
                line -> !line.startsWith("mysql: "));
    }

    @Test
    void aUnitIgnoresCaseAndAccentsAsMySqlDoes() throws IOException {
        try (TestStore tables = Backend.MYSQL.create()) {
            Backend.execute(tables.url(), "ALTER DATABASE COLLATE utf8mb4_unicode_520_ci");
            agree(
                    tables.url(),
                    Backend.MYSQL,
                    Collation.IGNORE_CASE_ACCENTS_AND_PADDING,
                    "utf8mb4_unicode_520_ci",
                    line -> !line.startsWith("h2: "));
        }
    }

    @Test
    void latin1SwedishEqualsWhatMariaDbsDoes() throws SQLException {
        String[] letters = "aAàáâãäÄåÅæÆcçdðeéÉiïnñoóöÖøØuúüÜyýÿsšzžþœ".split("", 0);
        try (TestStore tables = Backend.MYSQL.create();
                Connection connection = DriverManager.getConnection(tables.url());
                PreparedStatement compare = connection.prepareStatement(
                        "SELECT STRCMP(CONVERT(? USING latin1) COLLATE latin1_swedish_ci, CONVERT(? USING latin1))")) {
            Collation swedish = Collation.named("latin1_swedish_ci");
            for (String a : letters) {
                for (String b : letters) {
                    compare.setString(1, a + " ");
                    compare.setString(2, b);
                    try (ResultSet order = compare.executeQuery()) {
                        order.next();
                        int own = Integer.signum(swedish.fold(a + " ").compareTo(swedish.fold(b)));
                        // The server sorts these three by their bytes in Windows-1252.
                        boolean sorted = "šžœ".indexOf(a) < 0 && "šžœ".indexOf(b) < 0;
                        assertThat(sorted ? own : Math.abs(own))
                                .as("%s and %s", a, b)
                                .isEqualTo(sorted ? order.getInt(1) : Math.abs(order.getInt(1)));
                    }
                }
            }
        }
    }

    @Entity(name = "Account")
    @Table(indexes = @Index(columnList = "(lower(login))"))
    static class Account {
        @Id
        long id;

        @IgnoreCase
        @Indexed
        @Nullable
        String email;

        @Indexed
        @Collate("utf8mb4_general_ci")
        @Nullable
        String name;

        @Indexed
        @Column(columnDefinition = "citext")
        @Nullable
        String nick;

        @Nullable
        @Indexed
        String login;
    }

    @Test
    void indexesServeEachWayOfIgnoringCase() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, List.of(Account.class))) {
            factory.runInTransaction(em -> {
                for (int i = 1; i <= 200; i++) {
                    Account account = new Account();
                    account.id = i;
                    account.email = i == 7 ? "Straße" : i == 8 ? "STRASSE" : "user" + i;
                    account.name = i == 9 ? "José" : account.email;
                    account.nick = account.email;
                    account.login = account.email;
                    em.persist(account);
                }
            });
            Map<String, List<Long>> expected = Map.ofEntries(
                    Map.entry("where email = 'strasse'", List.of(7L, 8L)),
                    Map.entry("where email like 'STRA_E'", List.of(7L)),
                    Map.entry("where email like 'straß%'", List.of(7L)),
                    Map.entry("where collate(email as utf8mb4_bin) = 'STRASSE'", List.of(8L)),
                    Map.entry("where name in ('JOSE', 'x')", List.of(9L)),
                    Map.entry("where upper(name) = upper('jose')", List.of(9L)),
                    Map.entry(
                            "where id in (select d.i from (select trim(email) e, id i from Account where id = 7) d where d.e = 'STRASSE')",
                            List.of(7L)),
                    Map.entry("where nick > 'USER98'", List.of(99L)),
                    Map.entry("order by email limit 3", List.of(7L, 8L, 1L)),
                    Map.entry("where login = 'STRASSE'", List.of(8L)),
                    Map.entry("where lower(login) = 'straße'", List.of(7L)),
                    Map.entry("where lower(login) = 'Straße'", List.of()),
                    Map.entry("where upper(login) = upper('strasse')", List.of(7L, 8L)),
                    Map.entry("where upper(login) like upper('strass%')", List.of(7L, 8L)),
                    Map.entry("where login ilike 'STRASS%'", List.of(8L)));
            factory.runInTransaction(em -> expected.forEach((clause, ids) -> {
                TypedQuery<Long> query = em.createQuery("select id from Account " + clause, Long.class);
                assertThat(query.getResultList()).as(clause).isEqualTo(ids);
                assertThat(Queries.explain(query).entitiesRead()).as(clause).isLessThan(5);
            }));
            factory.runInTransaction(
                    em -> assertThat(em.createNativeQuery("SELECT id FROM Account WHERE email LIKE 'USER5'")
                                    .getSingleResult())
                            .isEqualTo(5L));
            assertThatThrownBy(() -> factory.runInTransaction(
                            em -> em.createNativeQuery("SELECT id FROM Account WHERE name = 'jose'")
                                    .getResultList()))
                    .hasMessageContaining("Give them all one collation");
        }
    }

    @Test
    void aStoreWithDataChangesItsCollationAndKeepsItThroughAnExport() {
        try (TestStore store = Backend.FILE.create();
                TestStore copy = Backend.MEMORY.create()) {
            Function<String, EntityManagerFactory> open = name ->
                    Kindred.open(store.url(), Map.of("kindred.sync", false, "kindred.collation", name), CLASSES);
            try (EntityManagerFactory exact = open.apply("binary")) {
                exact.runInTransaction(CollationsTest::fill);
                exact.runInTransaction(em -> em.find(Person.class, 1L).email = "p1@example.com");
            }
            assertThatThrownBy(() -> open.apply("ci"))
                    .hasMessageContaining("Person(1) and Person(2) have the same values");
            try (EntityManagerFactory exact = open.apply("binary")) {
                assertThat(results(exact, "select id from Person where name = 'bob'", Collation.BINARY))
                        .containsExactly("[1]");
                exact.runInTransaction(em -> em.find(Person.class, 1L).email = null);
            }
            ByteArrayOutputStream export = new ByteArrayOutputStream();
            try (EntityManagerFactory ignoring = open.apply("ci");
                    Datastore restored = copy.open()) {
                assertThat(results(ignoring, "select id from Person where name = 'bob'", Collation.BINARY))
                        .containsExactly("[1]", "[2]", "[3]");
                Backup.export(ignoring.unwrap(Datastore.class), export);
                Backup.restore(restored, new ByteArrayInputStream(export.toByteArray()));
                assertThat(restored.count(dev.kindred.datastore.Query.kind("Person")
                                .where(dev.kindred.datastore.Filter.eq("name", "bob"))))
                        .isEqualTo(3);
                assertThatThrownBy(() -> restored.put(dev.kindred.datastore.Entity.builder(Key.of("Person", 99))
                                .set("email", "p2@example.COM")
                                .build()))
                        .isInstanceOf(ConstraintException.class);
                Soundness.assertSound(restored);
            }
        }
    }

    @Entity(name = "Coded")
    static class Coded {
        @Id
        @Collate("utf8mb4_general_ci")
        @Nullable
        String code;

        @Id
        long version;

        @IgnoreCase
        int number;

        @Collate("utf8mb4_turkish_ci")
        @Nullable
        String city;
    }

    @Test
    void whatCannotIgnoreCaseIsRefused() {
        assertThatThrownBy(
                        () -> Kindred.open("kindred:mem:refused", Map.of("kindred.collation", "klingon"), Coded.class))
                .hasMessageContainingAll(
                        "Coded.number has @IgnoreCase", "kindred.collation: Kindred has no collation 'klingon'");
    }
}
