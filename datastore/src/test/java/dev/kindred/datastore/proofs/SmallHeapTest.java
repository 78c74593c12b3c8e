package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.EmbeddedEntity;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Limits;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits and a long scan, in a JVM of 256 MB. */
class SmallHeapTest {
    private static final Key KEY = Key.of("Thing", 1);

    @TempDir
    Path directory;

    @Test
    void inputPastALimitIsRefusedAndInputBelowItFits() {
        assertThat(Jvm.run(Jvm.command(SmallHeapTest.class, "kindred:file:" + directory, 0)))
                .containsExactly("limits hold");
    }

    /** A server takes long to fill, so it is asked for by name: {@code -Dkindred.test.backend=POSTGRESQL}. */
    @Test
    void aScanStreams() {
        Backend backend = Backend.valueOf(System.getProperty("kindred.test.backend", "FILE"));
        int count = Proofs.size(150_000, 2_000_000);
        try (TestStore store = backend.create()) {
            List<String> printed = Jvm.run(Jvm.command(SmallHeapTest.class, store.url(), count));
            System.out.println(backend + ": " + printed);
            assertThat(printed).startsWith("by key " + count, "by index " + count, "checked " + count);
        }
    }

    public static void main(String[] arguments) {
        try (Datastore datastore = Datastore.open(arguments[0], TestStore.SETTINGS)) {
            int count = Integer.parseInt(arguments[1]);
            if (count == 0) {
                shapes(datastore);
                sizes(datastore);
                System.out.println("limits hold");
            } else {
                scan(datastore, count);
            }
        }
    }

    private static void scan(Datastore datastore, int count) {
        // Together the entities are larger than the heap.
        String text = "x".repeat(300_000_000 / count);
        for (long from = 1; from <= count; from += 2_000) {
            datastore.putAll(LongStream.range(from, from + 2_000)
                    .mapToObj(id -> Entity.builder(KEY.withId(id))
                            .set("n", id)
                            .setUnindexed("text", text)
                            .build())
                    .toList());
        }
        long start = System.nanoTime();
        System.out.println("by key "
                + datastore.stream(Query.kind("Thing"))
                        .filter(entity -> entity.has("text"))
                        .count());
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        System.out.println("by index "
                + datastore.stream(Query.kind("Thing").orderBy(Sort.desc("n")))
                        .filter(entity -> entity.has("text"))
                        .count());
        Checker.Report report = Checker.check(datastore);
        System.out.println("checked " + (report.entities() - report.found()));
        System.out.println("the scan by key took " + seconds + " s");
    }

    private static void refused(String message, Runnable work) {
        assertThatThrownBy(work::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message);
    }

    private static Entity holding(Object value) {
        return Entity.builder(KEY).set("p", value).build();
    }

    private static <T> T nested(T seed, int levels, UnaryOperator<T> wrap) {
        return Stream.iterate(seed, wrap).skip(levels - 1L).findFirst().orElseThrow();
    }

    private static void shapes(Datastore datastore) {
        UnaryOperator<EmbeddedEntity> wrap =
                inner -> EmbeddedEntity.builder().set("e", inner).build();
        EmbeddedEntity leaf = EmbeddedEntity.builder().build();
        List<Long> numbers = LongStream.range(0, 1_000).boxed().toList();
        datastore.put(holding(nested(leaf, Limits.NESTING, wrap)));
        datastore.put(Entity.builder(Key.of("Thing", "k".repeat(2_000)))
                .set("p", "v".repeat(2_000))
                .build());

        refused("levels deep", () -> nested(leaf, 100_000, wrap));
        refused("levels", () -> nested(KEY, 100_000, key -> key.child("T", 1)));
        refused(
                "longer than",
                () -> datastore.put(
                        Entity.builder(Key.of("Thing", "k".repeat(1_000_000))).build()));
        refused(
                "nests more than",
                () -> datastore.list(Query.kind("Thing").where(nested(Filter.eq("p", 1), 100_000, Filter::and))));
        refused(
                "alternatives",
                () -> datastore.list(nested(
                        Query.kind("Thing"),
                        60,
                        query -> query.where(Filter.or(Filter.eq("p", 1), Filter.eq("q", 1))))));
        refused(
                "limit of",
                () -> datastore.put(holding(nested(
                        leaf,
                        90,
                        inner -> EmbeddedEntity.builder()
                                .set("a", inner)
                                .set("b", inner)
                                .build()))));
        refused(
                "index entries",
                () -> datastore.put(holding(LongStream.range(0, 300_000).boxed().toList())));
        datastore.declare(Index.of("Wide", Sort.asc("a"), Sort.asc("b"), Sort.asc("c")));
        refused(
                "index entries",
                () -> datastore.put(Entity.builder(Key.of("Wide", 1))
                        .set("a", numbers)
                        .set("b", numbers)
                        .set("c", numbers)
                        .build()));
    }

    private static void sizes(Datastore datastore) {
        refused("limit of 64 MB", () -> datastore.put(holding("x".repeat(Limits.ENTITY_BYTES + 1))));
        refused("limit of 64 MB", () -> datastore.put(holding(Collections.nCopies(10_000, "x".repeat(100_000)))));
        refused(
                "Split it",
                () -> datastore.runInTransaction(transaction ->
                        LongStream.rangeClosed(1, 50_000_000).forEach(id -> transaction.put(small(id)))));
        refused(
                "Split it",
                () -> datastore.runInTransaction(transaction ->
                        LongStream.rangeClosed(1, 50_000_000).forEach(id -> transaction.delete(KEY.withId(id)))));
        refused(
                "Split it",
                () -> datastore.runInTransaction(transaction ->
                        LongStream.rangeClosed(1, 10_000).forEach(id -> transaction.put(large(id, 1 << 20)))));
        assertThat(datastore.count(Query.kind("Bulk"))).isZero();

        for (int round = 0; round < 2; round++) {
            datastore.putAll(LongStream.rangeClosed(1, 50_000)
                    .mapToObj(SmallHeapTest::small)
                    .toList());
            datastore.putAll(LongStream.rangeClosed(1, 38)
                    .mapToObj(id -> large(id, 1 << 20))
                    .toList());
            datastore.put(large(100, 20 << 20));
        }
        assertThat(datastore.count(Query.kind("Bulk"))).isEqualTo(50_000);
    }

    private static Entity small(long id) {
        return Entity.builder(Key.of("Bulk", id))
                .set("a", id)
                .set("b", "text " + id)
                .build();
    }

    private static Entity large(long id, int size) {
        byte[] noise = new byte[size];
        new Random(id).nextBytes(noise);
        return Entity.builder(Key.of("Blob", id)).setUnindexed("noise", noise).build();
    }
}
