package dev.kindred.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Six operations on an aggregate, each in an entity manager and transaction of its own, and each checked. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 2)
@Measurement(iterations = 3, time = 2)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx3g", "-XX:+UseParallelGC"})
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls open
public class Aggregates {
    private static final int AUTHORS = 20;

    @Param({"kindred", "hibernate"})
    public String provider;

    @Param("embedded")
    public String store;

    /** With their comments, 11 times as many entities. */
    @Param("1000")
    public int posts;

    private final AtomicLong lastId = new AtomicLong();
    private Path directory;
    private @Nullable HikariDataSource pool;
    private EntityManagerFactory factory;

    @Setup
    public void open() throws IOException {
        directory = Files.createTempDirectory("kindred-benchmark");
        pool = provider.equals("kindred") ? null : Providers.pool(store, directory);
        factory = pool == null ? Providers.kindred(store, directory) : Providers.hibernate(pool);
        while (lastId.get() < posts) {
            factory.runInTransaction(em -> IntStream.range(0, 100).forEach(i -> em.persist(newPost())));
        }
    }

    @TearDown
    public void close() throws IOException {
        factory.close();
        if (pool != null) {
            pool.close();
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private Post newPost() {
        long id = lastId.incrementAndGet();
        return new Post(id, "author" + id % AUTHORS);
    }

    private long anyId() {
        return 1L + ThreadLocalRandom.current().nextInt(posts);
    }

    private static void check(boolean right) {
        if (!right) {
            throw new IllegalStateException("The operation gave a wrong result.");
        }
    }

    @Benchmark
    public void find() {
        long id = anyId();
        factory.runInTransaction(em -> check(em.find(Post.class, id).posted.getEpochSecond() == 1_700_000_000 + id));
    }

    private static Post withChildren(EntityManager em, long id) {
        return em.createQuery(
                        "from Post p left join fetch p.comments left join fetch p.tags where p.id = :id", Post.class)
                .setParameter("id", id)
                .getSingleResult();
    }

    @Benchmark
    public void aggregate() {
        factory.runInTransaction(em -> {
            Post post = withChildren(em, anyId());
            check(post.comments.size() == Post.COMMENTS && post.tags.size() == Post.TAGS);
        });
    }

    @Benchmark
    public void insert() {
        factory.runInTransaction(em -> em.persist(newPost()));
    }

    /** Each thread keeps to posts of its own, so that no update waits for another or is run twice. */
    @Benchmark
    public void update(org.openjdk.jmh.infra.ThreadParams thread) {
        long id = (anyId() - 1) / thread.getThreadCount() * thread.getThreadCount() + thread.getThreadIndex();
        factory.runInTransaction(em -> em.find(Post.class, 1 + id % posts).score++);
    }

    /** A post that exists only to be deleted. Its insert is not timed. */
    @State(Scope.Thread)
    public static class Doomed {
        long id;

        @Setup(Level.Invocation)
        public void insert(Aggregates aggregates) {
            Post post = aggregates.newPost();
            aggregates.factory.runInTransaction(em -> em.persist(post));
            id = post.id;
        }
    }

    @Benchmark
    public void delete(Doomed doomed) {
        factory.runInTransaction(em -> em.remove(em.find(Post.class, doomed.id)));
    }

    @Benchmark
    public void top20() {
        String author = "author" + ThreadLocalRandom.current().nextInt(AUTHORS);
        factory.runInTransaction(em -> {
            List<Post> newest = em.createQuery("from Post where author = :author order by posted desc", Post.class)
                    .setParameter("author", author)
                    .setMaxResults(20)
                    .getResultList();
            check(newest.size() == 20 && newest.get(0).id > posts - AUTHORS);
        });
    }
}
