package dev.kindred.appengine.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.kindred.appengine.BridgeStores;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For a long run: {@code -Dtest=DifferentialTest -Dkindred.test.operations=100000}. */
class DifferentialTest {
    private static final int PER_SEED = 1_000;
    private static final int IN_MEMORY = Integer.getInteger("kindred.test.operations", 4_000);

    @TempDir
    Path application;

    @Test
    void agreesWithGoogleInMemory() {
        Map<String, Integer> tally = new TreeMap<>();
        assertAll(IntStream.range(0, IN_MEMORY / PER_SEED)
                .mapToObj(seed -> () -> run(Backend.MEMORY, seed, PER_SEED, tally)));
        tally.forEach((outcome, count) -> System.out.printf("%7d %s%n", count, outcome));
        assertThat(tally)
                .containsKeys(
                        "query",
                        "native query",
                        "page by cursor",
                        "reverse",
                        "metadata",
                        "commit",
                        "commit throws ConcurrentModificationException",
                        "put throws IllegalArgumentException",
                        "query throws IllegalArgumentException",
                        "query throws DatastoreNeedIndexException");
    }

    @ParameterizedTest
    @EnumSource(value = Backend.class, mode = EnumSource.Mode.EXCLUDE, names = "MEMORY")
    void agreesWithGoogleOnEachStore(Backend backend) throws IOException {
        run(backend, 1_000 + 4 * backend.name().length(), PER_SEED / 2, new HashMap<>());
    }

    private void run(Backend backend, int seed, int operations, Map<String, Integer> tally) throws IOException {
        RandomInput input = new RandomInput(seed);
        try (TestStore store = BridgeStores.create(backend);
                Sides sides =
                        new Sides(store.url(), application.resolve("app" + seed), input.indexFile(seed % 4 != 3))) {
            Comparison comparison = new Comparison(sides, input, tally);
            for (int step = 0; step < operations; step++) {
                try {
                    comparison.step();
                } catch (AssertionError e) {
                    throw new AssertionError("Seed " + seed + ", step " + step + ": " + e.getMessage(), e);
                }
            }
            comparison.finish();
        }
    }
}
