package dev.kindred.benchmarks.features;

import dev.kindred.datastore.HistoryLimit;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Revision;
import dev.kindred.datastore.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** One post with a full history, against one of a kind that keeps none. */
public class Histories extends Posts {
    private static final Key POST = Key.of("Post", 1);

    @Param({"100", "10000"})
    public int revisions;

    private Instant midway = Instant.EPOCH;

    @Setup
    public void fill() throws IOException, SQLException {
        open(Settings.DEFAULTS, KIND.withHistory(HistoryLimit.ofRevisions(revisions)));
        for (int i = 0; i < revisions; i++) {
            put();
        }
        midway = datastore.history(POST).get(revisions / 3).orElseThrow().time();
    }

    @Benchmark
    public Key put() {
        return putChecked(post(1).with("views", System.nanoTime()));
    }

    @Benchmark
    public Key putWithoutHistory() {
        return putChecked(post(1).with("views", System.nanoTime()).withKey(Key.of("Draft", 1)));
    }

    @Benchmark
    public List<Revision> newest() {
        return sized(20, datastore.history(POST).newest(20));
    }

    @Benchmark
    public Revision asOf() {
        return datastore.history(POST).asOf(midway).orElseThrow();
    }
}
