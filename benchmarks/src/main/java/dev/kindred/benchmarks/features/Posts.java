package dev.kindred.benchmarks.features;

import dev.kindred.benchmarks.subject.Location;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A store of posts, whose commits are durable. */
@Fork(value = 1, jvmArgs = "-Xmx2g")
@State(Scope.Benchmark)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 2)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@BenchmarkMode(Mode.AverageTime)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and runs the set-up
public abstract class Posts {
    static final KindSchema KIND = KindSchema.of("Post");
    static final Query ALL = Query.kind("Post");
    private static final int BATCH = 200;

    /** {@code embedded}, or {@code mysql} under {@code scripts/mariadb}. */
    @Param("embedded")
    public String store;

    Datastore datastore;
    private Location location;
    private @Nullable Entity lastPut;

    void open(Settings settings, KindSchema schema) throws IOException, SQLException {
        location = Location.create(store);
        datastore = Datastore.open(location.kindredUrl(), settings);
        datastore.declare(List.of(schema));
    }

    static Entity post(long id) {
        return Entity.builder(Key.of("Post", id))
                .set("title", "Post " + id)
                .set("posted", id)
                .setUnindexed("body", "A line of text. ".repeat(20))
                .build();
    }

    /** Puts the posts with the ids from 1 to {@code count}. */
    void fill(int count, IntFunction<Entity> post) {
        for (int done = 0; done < count; done += BATCH) {
            datastore.putAll(IntStream.rangeClosed(done + 1, Math.min(count, done + BATCH))
                    .mapToObj(post)
                    .toList());
        }
    }

    /** The last of these puts is checked at the end. */
    Key putChecked(Entity entity) {
        lastPut = entity;
        return datastore.put(entity);
    }

    static <T> List<T> sized(int size, List<T> results) {
        if (results.size() != size) {
            throw new IllegalStateException("There are " + results.size() + " results, not " + size + ".");
        }
        return results;
    }

    @TearDown
    public void close() throws IOException, SQLException {
        if (lastPut != null
                && !datastore.get(lastPut.key()).orElseThrow().properties().equals(lastPut.properties())) {
            throw new IllegalStateException("The store does not hold the last put.");
        }
        datastore.close();
        location.delete();
    }
}
