package dev.kindred.benchmarks.patterns;

import dev.kindred.benchmarks.subject.Location;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** A benchmark on an empty store with the default settings, so that each commit is durable. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 3, time = 2)
@Fork(value = 1, jvmArgs = "-Xmx2g")
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls open
public abstract class OnStore {
    static final Key OWNER = Key.of("Owner", 1);

    /** {@code embedded}, or {@code mysql} under {@code scripts/mariadb}. */
    @Param("embedded")
    public String store;

    Datastore datastore;
    private Location location;

    @Setup
    public void open() throws IOException, SQLException {
        location = Location.create(store);
        datastore = Datastore.open(location.kindredUrl(), Settings.from(Map.of("kindred.attempts", 1_000)));
        datastore.put(Entity.builder(OWNER).build());
        fill();
    }

    /** Writes what the benchmark reads. */
    void fill() {}

    void putInBatches(int count, IntFunction<Entity> entity) {
        for (int from = 0; from < count; from += 1_000) {
            datastore.putAll(IntStream.range(from, Math.min(count, from + 1_000))
                    .mapToObj(entity)
                    .toList());
        }
    }

    static void expect(long expected, long actual) {
        if (actual != expected) {
            throw new IllegalStateException("Expected " + expected + ", but got " + actual + ".");
        }
    }

    /** Checks what the benchmark has written. */
    void verify() throws IOException {}

    @TearDown
    public void close() throws IOException, SQLException {
        verify();
        datastore.close();
        location.delete();
    }
}
