package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.Queries;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.OrderColumn;
import jakarta.persistence.TypedQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Fetch joins of collections, with limits, in streams, and with conditions on their elements. */
class FetchJoinsTest {
    private static final List<Class<?>> CLASSES = List.of(Team.class, Player.class);

    @Entity(name = "Team")
    static class Team {
        @Id
        long id;

        String name;

        @ManyToMany
        Set<Player> players = new HashSet<>();

        @ElementCollection(fetch = FetchType.EAGER)
        Set<String> colors = new HashSet<>();

        @ElementCollection
        Map<String, Integer> wins = new HashMap<>();

        @ElementCollection
        @OrderColumn
        List<String> coaches = new ArrayList<>();

        @ElementCollection
        List<String> songs = new ArrayList<>();
    }

    @Entity(name = "Player")
    static class Player {
        @Id
        long id;
    }

    private static void fill(EntityManager em, int teams) {
        for (int id = 1; id <= teams; id++) {
            Team team = new Team();
            team.id = id;
            team.name = "t" + id;
            for (String word : List.of("a", "b", "c")) {
                Player player = new Player();
                player.id = id * 10L + team.players.size();
                em.persist(player);
                team.players.add(player);
                team.colors.add(word);
                team.wins.put(word, 1);
                team.coaches.add(word);
                team.songs.add(word);
            }
            em.persist(team);
        }
    }

    @Test
    void aLimitOrAStreamCountsResultsOfSeveralItems() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(em -> fill(em, 5));
            for (String order : List.of("t.id", "upper(t.name) desc")) {
                String hql = "select t, t.name from Team t left join fetch t.players order by " + order;
                story.step(em -> {
                    TypedQuery<Object[]> query = em.createQuery(hql, Object[].class);
                    story.see(query.getResultStream()
                            .map(row -> List.of(row[1], ((Team) row[0]).players.size()))
                            .toList());
                    query.setFirstResult(1).setMaxResults(2);
                    story.see(query.getResultList().stream().map(row -> row[1]).toList());
                    story.see(query.getResultStream().map(row -> row[1]).toList());
                });
            }
        });
    }

    @Test
    void aLimitStopsTheScan() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES)) {
            factory.runInTransaction(em -> fill(em, 300));
            factory.runInTransaction(em -> assertThat(Queries.explain(em.createQuery(
                                            "select t, t.name from Team t left join fetch t.players order by t.id")
                                    .setMaxResults(2))
                            .entitiesRead())
                    .isLessThan(100));
        }
    }

    @Test
    void changingAFilteredCollectionKeepsWhatWasLeftOut() {
        Scenario.agree(Backend.MEMORY, CLASSES, story -> {
            story.step(em -> fill(em, 2));
            story.step(em -> {
                Team team = em.createQuery(
                                "from Team t join fetch t.players p join fetch t.colors c join fetch t.wins w join fetch t.coaches k"
                                        + " where p.id in (10, 11) and c = 'b' and key(w) = 'b' and k = 'b'",
                                Team.class)
                        .getSingleResult();
                see(story, team);
                team.players.removeIf(player -> player.id == 10);
                team.players.add(em.find(Player.class, 20L));
                team.colors.add("d");
                team.wins.put("b", 2);
                team.coaches.set(1, "x");
                em.flush();
                team.colors.remove("b");
            });
            story.step(em -> see(story, em.find(Team.class, 1L)));
            story.step(em -> em.createQuery("from Team t join fetch t.colors c where t.id = 2 and c = 'b'", Team.class)
                    .getSingleResult()
                    .colors
                    .clear());
            story.step(em -> see(story, em.find(Team.class, 2L)));
        });
    }

    /** Hibernate rewrites a bag from what it has loaded, and loses the rest. */
    @Test
    void soDoesChangingAFilteredBag() {
        try (TestStore store = Backend.MEMORY.create();
                EntityManagerFactory factory = Scenario.kindred(store, CLASSES)) {
            factory.runInTransaction(em -> fill(em, 1));
            factory.runInTransaction(em -> em.createQuery("from Team t join fetch t.songs s where s = 'b'", Team.class)
                    .getSingleResult()
                    .songs
                    .add("d"));
            factory.runInTransaction(
                    em -> assertThat(em.find(Team.class, 1L).songs).containsExactlyInAnyOrder("a", "b", "c", "d"));
        }
    }

    private static void see(Scenario story, Team team) {
        story.see(
                team.players.stream().map(player -> player.id).sorted().toList(),
                new TreeSet<>(team.colors),
                new TreeMap<>(team.wins),
                new ArrayList<>(team.coaches));
    }
}
