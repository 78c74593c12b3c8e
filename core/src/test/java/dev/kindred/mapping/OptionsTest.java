package dev.kindred.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.Kindred;
import dev.kindred.annotations.Unindexed;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.AttributeOverride;
import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ConstraintMode;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.ForeignKey;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.PersistenceConfiguration;
import jakarta.persistence.PersistenceException;
import jakarta.persistence.SecondaryTable;
import jakarta.persistence.Table;
import jakarta.persistence.UniqueConstraint;
import jakarta.validation.constraints.Size;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.hibernate.Hibernate;
import org.hibernate.annotations.NotFound;
import org.hibernate.annotations.NotFoundAction;
import org.hibernate.annotations.OnDelete;
import org.hibernate.annotations.OnDeleteAction;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The mapping's finer options. */
class OptionsTest {
    @Entity(name = "Team")
    static class Team {
        @Id
        long id;

        @Size(max = 5)
        String name;

        @OneToMany(mappedBy = "team", cascade = CascadeType.ALL)
        List<Player> players = new ArrayList<>();

        @OneToOne(mappedBy = "trains")
        Coach coach;

        Team() {}

        Team(long id) {
            this.id = id;
        }
    }

    @Entity(name = "Player")
    @SecondaryTable(name = "extras")
    @Table(
            uniqueConstraints = @UniqueConstraint(columnNames = {"team_id", "shirt"}),
            indexes = @jakarta.persistence.Index(columnList = "team_id, joined desc"))
    static class Player {
        @Id
        long id;

        Integer shirt;

        @Column(updatable = false)
        int joined;

        @Column(table = "extras")
        @Unindexed
        String motto;

        @ManyToOne
        Team team;
    }

    @Entity(name = "Coach")
    static class Coach {
        @Id
        long id;

        @OneToOne
        @OnDelete(action = OnDeleteAction.SET_NULL)
        Team trains;

        @ManyToOne
        @NotFound(action = NotFoundAction.IGNORE)
        Team former;

        @ManyToOne(fetch = FetchType.LAZY)
        @JoinColumn(foreignKey = @ForeignKey(ConstraintMode.NO_CONSTRAINT))
        Team dream;
    }

    /** A link between two entities, each of which holds it in a set. */
    @Entity(name = "Fixture")
    static class Fixture {
        @Id
        long id;

        @ManyToOne
        @OnDelete(action = OnDeleteAction.CASCADE)
        Team home;

        @ManyToOne
        Ground ground;
    }

    @Entity(name = "Ground")
    static class Ground {
        @Id
        long id;

        @OneToMany(mappedBy = "ground")
        Set<Fixture> fixtures = new HashSet<>();
    }

    private static final List<Class<?>> CLASSES =
            List.of(Team.class, Player.class, Coach.class, Fixture.class, Ground.class);

    private static void sign(EntityManager em, long id, long team, Integer shirt) {
        Player player = new Player();
        player.id = id;
        player.shirt = shirt;
        player.joined = 2000;
        player.motto = "motto " + id;
        player.team = em.find(Team.class, team);
        em.persist(player);
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void constraintsAndTheirOptOutsAgree(Backend backend) {
        Scenario.agree(backend, CLASSES, s -> {
            s.step(em -> {
                em.persist(new Team(1));
                em.persist(new Team(2));
                sign(em, 1, 1, 9);
                sign(em, 2, 2, 9);
                sign(em, 3, 1, null);
                sign(em, 4, 1, null);
                Coach coach = new Coach();
                coach.trains = em.find(Team.class, 1L);
                coach.former = coach.trains;
                coach.dream = coach.trains;
                em.persist(coach);
                Fixture fixture = new Fixture();
                fixture.home = coach.trains;
                fixture.ground = new Ground();
                em.persist(fixture.ground);
                em.persist(fixture);
            });
            s.fails(ConstraintViolationException.class, em -> sign(em, 5, 1, 9));
            s.fails(ConstraintViolationException.class, em -> em.find(Player.class, 2L).team = em.find(Team.class, 1L));
            s.fails(ConstraintViolationException.class, em -> {
                Coach second = new Coach();
                second.id = 1;
                second.trains = em.find(Team.class, 1L);
                em.persist(second);
            });
            s.fails(
                    jakarta.validation.ConstraintViolationException.class,
                    em -> em.find(Team.class, 2L).name = "too long");
            s.step(em -> {
                em.find(Player.class, 2L).joined = 2020;
                em.find(Player.class, 2L).motto = "changed";
                s.see(
                        em.find(Team.class, 1L).coach.id,
                        em.find(Team.class, 2L).coach,
                        em.find(Ground.class, 0L).fixtures.size());
            });
            s.step(em -> {
                Team team = em.find(Team.class, 1L);
                em.detach(team.coach);
                team.coach = null;
                em.remove(team);
            });
            s.step(em -> {
                Coach coach = em.find(Coach.class, 0L);
                s.see(coach.trains, coach.former, Hibernate.isInitialized(coach.dream), em.find(Fixture.class, 0L));
                s.see(em.find(Player.class, 2L).joined, em.find(Player.class, 2L).motto, em.find(Player.class, 1L));
            });
        });
    }

    @Test
    void theCatalogGetsTheMappingsIndexes() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES)) {
            KindSchema players = factory.unwrap(Datastore.class).kinds().stream()
                    .filter(kind -> kind.kind().equals("Player"))
                    .findFirst()
                    .orElseThrow();
            assertThat(players.owners()).containsExactly("Team");
            assertThat(players.indexes().stream().map(Index::toString))
                    .containsExactlyInAnyOrder(
                            "Player(shirt)", "Player(ancestor, joined desc)", "unique Player($owner, shirt)");
        }
    }

    @Embeddable
    record Login(String name) {}

    @Entity(name = "Account")
    static class Account {
        @Id
        long id;

        @AttributeOverride(name = "name", column = @Column(name = "login", unique = true, nullable = false))
        Login login;

        @ElementCollection
        @Column(unique = true)
        Set<String> emails = new HashSet<>();

        @ElementCollection
        @CollectionTable(uniqueConstraints = @UniqueConstraint(columnNames = {"Account_id", "roles"}))
        List<String> roles = new ArrayList<>();

        static Account of(long id, String login, String email, String... roles) {
            Account account = new Account();
            account.id = id;
            account.login = login == null ? null : new Login(login);
            account.emails.add(email);
            account.roles.addAll(List.of(roles));
            return account;
        }
    }

    @Test
    void constraintsOnOverridesAndCollectionsAgree() {
        Scenario.agree(Backend.MEMORY, List.of(Account.class), s -> {
            s.step(em -> em.persist(Account.of(1, "a", "a@example.org", "admin")));
            s.step(em -> em.persist(Account.of(2, "b", "b@example.org", "admin", "editor")));
            s.fails(PersistenceException.class, em -> em.persist(Account.of(3, "a", "c@example.org")));
            s.fails(PersistenceException.class, em -> em.persist(Account.of(3, null, "c@example.org")));
            s.fails(PersistenceException.class, em -> em.persist(Account.of(3, "c", "a@example.org")));
            s.fails(
                    PersistenceException.class,
                    em -> em.persist(Account.of(3, "c", "c@example.org", "admin", "admin")));
        });
    }

    static class Pad {
        long id;
        String title;
        List<Memo> memos = new ArrayList<>();
    }

    static class Memo {
        Long id;
        Pad pad;
    }

    @Test
    void ormXmlMapsAsAnnotationsDo() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = new PersistenceConfiguration("xml")
                        .mappingFile("memo-orm.xml")
                        .property(Kindred.URL, store.url())
                        .createEntityManagerFactory()) {
            Pad pad = new Pad();
            pad.id = 7;
            pad.title = "ideas";
            pad.memos.add(new Memo());
            pad.memos.get(0).pad = pad;
            factory.runInTransaction(em -> em.persist(pad));
            assertThat(factory.unwrap(Datastore.class).list(Query.anyKind()).stream()
                            .map(Object::toString))
                    .containsExactly("Pad(7){heading=ideas}", "Pad(7)/Memo(1){}");
            pad.id = 8;
            pad.memos = new ArrayList<>();
            assertThatThrownBy(() -> factory.runInTransaction(em -> em.persist(pad)))
                    .hasCauseInstanceOf(ConstraintViolationException.class);
        }
    }

    @Test
    void strictModeExplainsItsLimitOnGroupsAndLeavesNone() {
        for (boolean strict : List.of(false, true)) {
            try (TestStore store = Backend.MEMORY.create();
                    EntityManagerFactory factory = Kindred.open(
                            store.url(), Map.of("kindred.strict", strict), CLASSES.toArray(Class<?>[]::new))) {
                Runnable persist = () -> factory.runInTransaction(
                        em -> LongStream.rangeClosed(1, 26).forEach(id -> em.persist(new Team(id))));
                if (strict) {
                    assertThatThrownBy(persist::run).hasMessageContaining("25");
                } else {
                    persist.run();
                }
                assertThat(factory.unwrap(Datastore.class).count(Query.kind("Team")))
                        .isEqualTo(strict ? 0 : 26);
            }
        }
    }

    @Test
    void inStrictModeASecondFlushBuildsOnTheFirst() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory =
                        Kindred.open(store.url(), Map.of("kindred.strict", true), CLASSES.toArray(Class<?>[]::new))) {
            factory.runInTransaction(em -> {
                em.persist(new Team(1));
                sign(em, 1, 1, 9);
                em.flush();
                em.find(Player.class, 1L).shirt = 10;
                em.flush();
                em.find(Player.class, 1L).motto = "last";
            });
            factory.runInTransaction(em -> {
                Player player = em.find(Player.class, 1L);
                assertThat(List.of(player.shirt, player.motto, player.team.players.size()))
                        .isEqualTo(List.of(10, "last", 1));
            });
        }
    }
}
