package dev.kindred.benchmarks.reports;

import dev.kindred.Kindred;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Query;
import jakarta.persistence.Table;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongFunction;
import org.openjdk.jmh.util.ListStatistics;

/**
 * Native queries by key and by index against the same JPQL, on a store in memory, where the engine's share is largest. The
 * two take turns in short rounds and are timed by the thread's processor time, so that other load cancels out of the ratio.
 * The arguments are the seconds to warm up and to measure.
 */
public final class NativeSql {
    private static final int ARTICLES = 10_000;
    private static final int BLOGS = 500;
    private static final int QUERIES_PER_ROUND = 200;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private static final List<Shape> SHAPES = List.of(
            new Shape("key, entity", "", "where id = ?1", Article.class, n -> n + 1),
            new Shape("key, one column", "title", "where id = ?1", String.class, n -> n + 1),
            new Shape("five keys", "", "where id in (?1)", Article.class, NativeSql::fiveKeys),
            new Shape("index, entity", "", "where title = ?1", Article.class, n -> "Article " + n),
            new Shape("index, two columns", "title, views", "where title = ?1", Object[].class, n -> "Article " + n),
            new Shape("index, 20 entities", "", "where blog = ?1", Article.class, n -> n % BLOGS),
            new Shape("index, count of 20", "count(*)", "where blog = ?1", Long.class, n -> n % BLOGS),
            new Shape("range, first 10", "", "where views >= ?1 order by views limit 10", Article.class, n -> (int) n));

    @Entity(name = "Article")
    @Table(indexes = {@Index(columnList = "title"), @Index(columnList = "blog"), @Index(columnList = "views")})
    @SuppressWarnings({"UnusedVariable", "NullAway.Init"}) // the provider reads and sets the fields
    static class Article {
        @Id
        private long id;

        private String title;
        private String body;
        private int views;
        private long blog;
        private Instant created;

        Article() {}

        Article(int number) {
            id = number + 1L;
            title = "Article " + number;
            body = ("Text " + number + ". ").repeat(18);
            views = number;
            blog = number % BLOGS;
            created = Instant.ofEpochSecond(1_700_000_000L + number);
        }
    }

    /** @param columns none for the whole entity */
    private record Shape(String name, String columns, String rest, Class<?> result, LongFunction<Object> argument) {
        String text(boolean sql) {
            return (columns.isEmpty() ? (sql ? "select * " : "") : "select " + columns + " ") + "from Article " + rest;
        }
    }

    private final EntityManagerFactory factory;
    private long number;

    private NativeSql(EntityManagerFactory factory) {
        this.factory = factory;
    }

    public static void main(String[] arguments) {
        try (EntityManagerFactory factory = Kindred.open("kindred:mem:native-sql", Map.of(), Article.class)) {
            factory.runInTransaction(em -> {
                for (int i = 0; i < ARTICLES; i++) {
                    em.persist(new Article(i));
                }
            });
            NativeSql benchmark = new NativeSql(factory);
            benchmark.run(arguments.length > 0 ? Integer.parseInt(arguments[0]) : 30);
            List<Times> times = benchmark.run(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 5);
            System.out.printf("| median microseconds  |   JPQL | native | ratio |%n|---|--:|--:|--:|%n");
            times.forEach(each -> System.out.printf(
                    Locale.ROOT,
                    "| %-20s | %6.1f | %6.1f | %5.2f |%n",
                    each.shape.name,
                    each.jpql.getPercentile(50),
                    each.sql.getPercentile(50),
                    each.sql.getPercentile(50) / each.jpql.getPercentile(50)));
        }
    }

    private record Times(Shape shape, ListStatistics jpql, ListStatistics sql) {}

    private List<Times> run(int seconds) {
        List<Times> times = SHAPES.stream()
                .map(shape -> new Times(shape, new ListStatistics(), new ListStatistics()))
                .toList();
        long end = System.nanoTime() + seconds * 1_000_000_000L;
        do {
            for (Times each : times) {
                each.jpql.addValue(round(each.shape, false));
                each.sql.addValue(round(each.shape, true));
            }
        } while (System.nanoTime() - end < 0);
        return times;
    }

    /** The microseconds of one query, with its entity manager. */
    private double round(Shape shape, boolean sql) {
        String text = shape.text(sql).intern();
        long start = THREADS.getCurrentThreadCpuTime();
        for (int i = 0; i < QUERIES_PER_ROUND; i++) {
            number = (number + 7919) % ARTICLES;
            try (EntityManager em = factory.createEntityManager()) {
                Query query = sql ? em.createNativeQuery(text, shape.result) : em.createQuery(text, shape.result);
                if (query.setParameter(1, shape.argument.apply(number))
                        .getResultList()
                        .isEmpty()) {
                    throw new IllegalStateException(text + " found nothing.");
                }
            }
        }
        return (THREADS.getCurrentThreadCpuTime() - start) / 1e3 / QUERIES_PER_ROUND;
    }

    private static List<Long> fiveKeys(long n) {
        return List.of(n + 1, 3 * n % ARTICLES + 1, 7 * n % ARTICLES + 1, 11 * n % ARTICLES + 1, 13 * n % ARTICLES + 1);
    }
}
