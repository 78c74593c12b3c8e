package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.PersistenceConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Ids that compare without case, as a user's name does on MySQL. */
class CollatedIdsTest {
    @Entity(name = "Login")
    static class Login {
        @Id
        @Nullable
        String name;

        int visits;

        @ElementCollection
        List<String> roles = new ArrayList<>(List.of("guest"));
    }

    @Entity(name = "Post")
    static class Post {
        @Id
        long id;

        @ManyToOne
        @Nullable
        Login author;
    }

    private static final List<String> QUERIES = List.of(
            "select name from Login where name = 'BOB'",
            "select name from Login where id(this) in ('BOB', 'ada', 'nobody') order by name",
            "select name from Login where name like 'z%'",
            "select name from Login order by name limit 3",
            "select p.id from Post p where p.author.name = 'BOB'",
            "select p.id from Post p join p.author a where a.name = 'ZOE'",
            "SELECT name FROM Login WHERE name = 'BOB'",
            "SELECT name FROM Login WHERE name < 'C' ORDER BY name DESC",
            "SELECT min(name) FROM Login",
            "SELECT id FROM Post WHERE author_name IN ('BOB', 'ada') ORDER BY id",
            "SELECT id FROM Post WHERE author_name > 'y'",
            "SELECT roles FROM Login_roles WHERE Login_name = 'BOB'",
            "SELECT p.id FROM Post p JOIN Login l ON l.name = p.author_name WHERE l.name = 'zoe'");

    private static Login login(String name) {
        Login login = new Login();
        login.name = name;
        return login;
    }

    private static void fill(EntityManager em) {
        List<String> names = Stream.concat(
                        Stream.of("bob", "Zoe", "Ada"), IntStream.range(0, 100).mapToObj(i -> "User" + i))
                .toList();
        for (String name : names) {
            Post post = new Post();
            post.id = names.indexOf(name);
            post.author = login(name);
            em.persist(post.author);
            em.persist(post);
        }
    }

    private static List<Object> story(EntityManagerFactory factory) {
        List<Object> seen = new ArrayList<>();
        factory.runInTransaction(em -> QUERIES.forEach(query -> seen.add(query
                + (query.startsWith("SELECT") ? em.createNativeQuery(query) : em.createQuery(query)).getResultList())));
        factory.runInTransaction(em -> {
            em.find(Login.class, "BOB").visits++;
            seen.add(em.find(Login.class, "bo"));
        });
        factory.runInTransaction(
                em -> seen.add(em.createQuery("update Login set visits = visits + 1 where name = 'bOb'")
                        .executeUpdate()));
        factory.runInTransaction(em -> seen.add(
                em.createQuery("delete from Post where author.name = 'ADA'").executeUpdate()));
        factory.runInTransaction(em -> seen.add(em.find(Login.class, "BOB", LockModeType.PESSIMISTIC_WRITE).visits));
        assertThatThrownBy(() -> factory.runInTransaction(em -> {
                    em.persist(login("BOB"));
                    em.flush();
                }))
                .isInstanceOf(org.hibernate.exception.ConstraintViolationException.class);
        return seen;
    }

    @Test
    void areFoundInAnySpellingAlsoInAStoreThatWasExact() {
        try (TestStore store = Backend.FILE.create();
                EntityManagerFactory oracle = new PersistenceConfiguration("oracle")
                        .property(
                                PersistenceConfiguration.JDBC_URL,
                                "jdbc:h2:mem:" + UUID.randomUUID() + ";IGNORECASE=TRUE")
                        .property(PersistenceConfiguration.SCHEMAGEN_DATABASE_ACTION, "create")
                        .managedClass(Login.class)
                        .managedClass(Post.class)
                        .createEntityManagerFactory()) {
            oracle.runInTransaction(CollatedIdsTest::fill);
            Function<String, EntityManagerFactory> open = name -> Kindred.open(
                    store.url(), Map.of("kindred.sync", false, "kindred.collation", name), Login.class, Post.class);
            try (EntityManagerFactory exact = open.apply("binary")) {
                exact.runInTransaction(CollatedIdsTest::fill);
                exact.runInTransaction(em -> em.persist(login("BOB")));
            }
            assertThatThrownBy(() -> open.apply("ci").close()).hasMessageContainingAll("\"BOB\"", "\"bob\"");
            try (EntityManagerFactory exact = open.apply("binary")) {
                exact.runInTransaction(em -> em.remove(em.find(Login.class, "BOB")));
            }
            try (EntityManagerFactory kindred = open.apply("ci")) {
                assertThat(story(kindred)).isEqualTo(story(oracle));
                kindred.runInTransaction(em -> {
                    // Hibernate would make an instance for each spelling.
                    Login bob = em.find(Login.class, "BOB");
                    assertThat(bob.name).isEqualTo("bob");
                    assertThat(em.merge(login("Bob"))).isSameAs(bob);
                    assertThat(((Login) org.hibernate.Hibernate.unproxy(em.getReference(Login.class, "ZOE"))).name)
                            .isEqualTo("Zoe");
                    assertThat(em.unwrap(org.hibernate.Session.class).findMultiple(Login.class, List.of("bOB")))
                            .containsExactly(bob);
                });
                kindred.unwrap(Datastore.class).awaitIndexes();
                kindred.runInTransaction(em -> QUERIES.stream()
                        .filter(query -> query.startsWith("select"))
                        .forEach(query -> assertThat(Queries.explain(em.createQuery(query, Object.class))
                                        .entitiesRead())
                                .as(query)
                                .isLessThan(10)));
                Soundness.assertSound(kindred.unwrap(Datastore.class));
            }
        }
    }
}
