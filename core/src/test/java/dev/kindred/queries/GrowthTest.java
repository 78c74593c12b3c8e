package dev.kindred.queries;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.kindred.Kindred;
import dev.kindred.Queries;
import dev.kindred.datastore.Explanation;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.testing.Scenario;
import jakarta.persistence.CascadeType;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs every shape of query on N and on 10N entities, and fails where the work grows much faster than they do. Work is
 * counted as the rows that are read, and as the bytes that the thread allocates, which also shows loops over what is held.
 */
class GrowthTest {
    private static final int N = Integer.getInteger("entities", 400);

    /** Ten times the data, with room for a sort's logarithm and a change of plan; quadratic work grows a hundredfold. */
    private static final int MOST_GROWTH = 25;

    private static final List<Class<?>> CLASSES = List.of(Team.class, Emp.class, Task.class, Club.class);
    private static final List<AutoCloseable> OPEN = new ArrayList<>();
    private static EntityManagerFactory oracle;
    private static EntityManagerFactory small;
    private static EntityManagerFactory spilling;
    private static EntityManagerFactory large;

    @Entity(name = "Team")
    static class Team {
        @Id
        long id;

        String name;

        @OneToMany(mappedBy = "team")
        List<Emp> staff = new ArrayList<>();
    }

    @Entity(name = "Emp")
    static class Emp {
        @Id
        long id;

        String name;
        int dept;
        Long desk;
        long pay;

        @ManyToOne(fetch = FetchType.LAZY)
        Team team;

        @OneToMany(mappedBy = "emp", cascade = CascadeType.ALL)
        List<Task> tasks = new ArrayList<>();

        @ManyToMany(mappedBy = "members")
        Set<Club> clubs = new HashSet<>();

        @ElementCollection
        Set<String> skills = new HashSet<>();
    }

    @Entity(name = "Task")
    static class Task {
        @Id
        long id;

        int hours;

        @ManyToOne(fetch = FetchType.LAZY)
        Emp emp;
    }

    @Entity(name = "Club")
    static class Club {
        @Id
        long id;

        @ManyToMany
        Set<Emp> members = new HashSet<>();
    }

    @BeforeAll
    static void open() {
        oracle = fill(Scenario.hibernate(CLASSES), N);
        small = fill(kindred(Map.of()), N);
        spilling = fill(kindred(Map.of("kindred.max_rows_in_memory", 50)), N);
        large = fill(kindred(Map.of()), 10 * N);
    }

    /** No index is built on demand, so the work has to be linear without one. */
    private static EntityManagerFactory kindred(Map<String, ?> settings) {
        TestStore store = Backend.MEMORY.create();
        OPEN.add(store);
        Map<String, Object> all = new HashMap<>(settings);
        all.put("kindred.background_writes", false);
        return Kindred.open(store.url(), all, CLASSES.toArray(Class<?>[]::new));
    }

    /** There are ten departments whatever the size, few employees to a team or a desk, and one club that half are in. */
    private static EntityManagerFactory fill(EntityManagerFactory factory, int size) {
        OPEN.add(0, factory);
        Random random = new Random(1);
        factory.runInTransaction(em -> {
            List<Team> teams = new ArrayList<>();
            List<Club> clubs = new ArrayList<>();
            for (int id = 1; id <= size / 4; id++) {
                Team team = new Team();
                team.id = id;
                team.name = "team " + id;
                em.persist(team);
                teams.add(team);
                Club club = new Club();
                club.id = id;
                clubs.add(club);
            }
            for (int id = 1; id <= size; id++) {
                Emp emp = new Emp();
                emp.id = id;
                emp.name = "Emp " + id;
                emp.dept = id % 10;
                emp.desk = id % 7 == 0 ? null : (Long) (long) random.nextInt(size / 2);
                emp.pay = id * 7919L % 100_003;
                emp.team = id % 9 == 0 ? null : teams.get(random.nextInt(teams.size()));
                emp.skills.add("team " + random.nextInt(size));
                for (int i = 0; i < id % 7; i++) {
                    Task task = new Task();
                    task.id = 10L * id + i;
                    task.hours = random.nextInt(40);
                    task.emp = emp;
                    emp.tasks.add(task);
                }
                em.persist(emp);
                if (id % 5 != 0) {
                    clubs.get(id % 2 == 0 ? 0 : random.nextInt(clubs.size()))
                            .members
                            .add(emp);
                }
            }
            clubs.forEach(em::persist);
        });
        return factory;
    }

    @AfterAll
    static void close() throws Exception {
        for (AutoCloseable each : OPEN) {
            each.close();
        }
    }

    @TestFactory
    Stream<DynamicTest> queriesGiveHibernatesResultsInLinearWork() throws IOException {
        return QueryFilesTest.each("growth", (hql, unused) -> {
            List<String> expected = results(oracle, hql);
            // A second run starts with what the first has learnt.
            for (EntityManagerFactory factory : List.of(small, small, spilling)) {
                assertThat(results(factory, hql)).as(hql).isEqualTo(expected);
            }
            assertLinear(hql, em -> {
                Explanation read = Queries.explain(em.createQuery(hql, Object[].class));
                return read.indexEntriesRead() + read.entitiesRead();
            });
        });
    }

    @Test
    void bulkStatementsWithSubqueriesAreLinear() {
        for (String hql : List.of(
                "update Emp e set e.pay = (select max(x.pay) from Emp x where x.dept = e.dept)",
                "delete from Task t where not exists (select 1 from Emp e where e.desk = t.id)")) {
            assertThat(Providers.<Integer>observe(
                            small, em -> em.createQuery(hql).executeUpdate()))
                    .isEqualTo(
                            Providers.observe(oracle, em -> em.createQuery(hql).executeUpdate()));
            assertLinear(hql, em -> em.createQuery(hql).executeUpdate());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "from Task order by id",
                "from Task order by hours, id",
                "from Task where hours > 5 order by hours desc, id",
                "from Task where mod(hours, 9) > 0 order by id"
            })
    void takingTheFirstFewUntilNoneIsLeftIsLinear(String hql) {
        Function<EntityManager, List<Long>> drain = em -> {
            List<Long> taken = new ArrayList<>();
            for (; ; em.flush(), em.clear()) {
                List<Task> some =
                        em.createQuery(hql, Task.class).setMaxResults(10).getResultList();
                if (some.isEmpty()) {
                    return taken;
                }
                // The first of every few stays for the next round.
                some.subList(some.size() > 1 && taken.size() % 3 == 0 ? 1 : 0, some.size())
                        .forEach(task -> {
                            taken.add(task.id);
                            em.remove(task);
                        });
            }
        };
        assertThat(Providers.observe(small, drain)).isEqualTo(Providers.observe(oracle, drain));
        assertLinear(hql, em -> drain.apply(em).size());
    }

    private static List<String> results(EntityManagerFactory factory, String hql) {
        Stream<String> rows =
                Providers.observe(
                                factory,
                                em -> em.createQuery(hql, Object[].class).getResultList())
                        .stream()
                        .map(Arrays::toString);
        return (Providers.isOrdered(hql) ? rows : rows.sorted()).toList();
    }

    private static void assertLinear(String what, ToLongFunction<EntityManager> rows) {
        long[] few = work(small, rows);
        long[] many = work(large, rows);
        assertThat(many[0]).as("rows of %s, after %d", what, few[0]).isLessThan(MOST_GROWTH * Math.max(N, few[0]));
        assertThat(many[1])
                .as("bytes of %s, after %d", what, few[1])
                .isLessThan(MOST_GROWTH * Math.max(1_000L * N, few[1]));
    }

    private static long[] work(EntityManagerFactory factory, ToLongFunction<EntityManager> rows) {
        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = thread.getCurrentThreadAllocatedBytes();
        long read = Providers.observe(factory, rows::applyAsLong);
        return new long[] {read, thread.getCurrentThreadAllocatedBytes() - before};
    }
}
