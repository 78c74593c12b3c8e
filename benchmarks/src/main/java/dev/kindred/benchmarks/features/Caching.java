package dev.kindred.benchmarks.features;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Sort;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The newest 20 posts, one post by key, and a write, with each cache and with none. */
public class Caching extends Posts {
    private static final Query NEWEST =
            ALL.orderBy(Sort.desc("posted")).limit(20).cached();

    @Param({"1000", "100000"})
    public int posts;

    /** Also {@code memcached}, under {@code scripts/memcached}. */
    @Param({"none", "local"})
    public String cache = "";

    @Setup
    public void fill() throws IOException, SQLException {
        String place = cache.equals("memcached")
                ? "memcached:"
                        + requireNonNull(System.getenv("KINDRED_TEST_MEMCACHED"), "Run this under scripts/memcached.")
                : cache;
        open(Settings.DEFAULTS.withCache(place).withCacheStaleness(Duration.ofMinutes(1)), KIND.cached());
        fill(posts, Posts::post);
        // A shared cache costs writers nothing until someone reads from it.
        query();
    }

    @Benchmark
    public List<Entity> query() {
        return sized(20, datastore.list(NEWEST));
    }

    @Benchmark
    public Entity get() {
        return datastore
                .get(Key.of("Post", 1 + ThreadLocalRandom.current().nextInt(100)))
                .orElseThrow();
    }

    @Benchmark
    public Key put() {
        return putChecked(post(1).with("views", System.nanoTime()));
    }
}
