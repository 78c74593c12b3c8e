package dev.kindred.benchmarks.features;

import static java.util.stream.Collectors.joining;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.SearchFields;
import dev.kindred.datastore.Settings;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The best 10 among posts of about 40 words. Every post has "common", and 10 have "rare". */
public class Searches extends Posts {
    private static final int VOCABULARY = 5_000;

    @Param({"1000", "20000"})
    public int posts;

    private final Random random = new Random(1);

    @Setup
    public void fill() throws IOException, SQLException {
        open(Settings.DEFAULTS, KIND.withSearch(SearchFields.of("body").inLanguage("en")));
        fill(posts, this::written);
    }

    private Entity written(int id) {
        String words =
                random.ints(38, 0, VOCABULARY).mapToObj(word -> "w" + word).collect(joining(" "));
        return post(id).with("body", words + (id % (posts / 10) == 0 ? " rare common" : " common"));
    }

    private List<Entity> best(String text) {
        return sized(10, datastore.list(ALL.where(Filter.search(text)).limit(10)));
    }

    @Benchmark
    public List<Entity> rareAndCommon() {
        return best("common rare");
    }

    @Benchmark
    public List<Entity> common() {
        return best("common");
    }

    @Benchmark
    public List<Entity> phrase() {
        return best("\"rare common\"");
    }

    @Benchmark
    public List<Entity> prefix() {
        return best("ra*");
    }

    @Benchmark
    public Key rewrite() {
        return putChecked(written(1));
    }
}
