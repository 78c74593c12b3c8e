package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every cache promises. */
abstract class CacheContract extends OnEachStore {
    static final Key POST = Key.of("Post", "a");
    static final Query TOP = Query.kind("Post").orderBy(Sort.desc("n")).limit(2).cached();

    @BeforeEach
    void declare() {
        datastore.declare(List.of(
                KindSchema.of("Post").cached(),
                KindSchema.of("Note").locatedById().cached()));
        datastore.put(entity(POST, "n", 1));
    }

    /** Another datastore on the store, where a store allows one. */
    Datastore another(Settings settings) {
        return backend == Backend.FILE ? datastore.joining(() -> null) : Datastore.open(store.url(), settings);
    }

    /** A datastore whose commits the cache must show at once. */
    abstract Datastore writer();

    /** Reads until the cache serves the read, and gives that result. */
    <T> T hit(Supplier<T> read) {
        AtomicReference<T> result = new AtomicReference<>();
        Threads.await(() -> {
            long before = datastore.cache().hits();
            result.set(read.get());
            return datastore.cache().hits() > before;
        });
        return result.get();
    }

    long n() {
        return datastore.get(POST).orElseThrow().getLong("n");
    }

    @Test
    void givesWhatTheStoreGives() {
        Key note = POST.child("Note", 1);
        datastore.putAll(List.of(
                Entity.builder(Key.of("Post", "b"))
                        .set("n", 2)
                        .setUnindexed("tags", List.of("x", 1.5))
                        .build(),
                entity(Key.of("Post", "c"), "n", 3),
                entity(note)));
        Query all = Query.kind("Post").orderBy(Sort.desc("n"));
        Page<Entity> first = datastore.page(all, 2, null);

        assertThat(hit(() -> datastore.page(all.cached(), 2, null))).isEqualTo(first);
        assertThat(hit(() -> datastore.page(all.cached(), 2, first.next()))
                        .items()
                        .get(0)
                        .version())
                .isEqualTo(datastore.list(all).get(2).version());
        assertThat(hit(() -> datastore.count(all.cached()))).isEqualTo(3);
        assertThat(hit(() -> names(all.where(Filter.eq("n", 2)).cached()))).isEqualTo("b");
        assertThat(hit(() -> names(all.where(Filter.ge("n", 2)).cached()))).isEqualTo("cb");
        assertThat(hit(() -> datastore.getAll(List.of(note, Key.of("Post", "none"), Key.of("Other", 1), POST)))
                        .keySet())
                .containsExactly(note, POST);
        assertThat(hit(() -> datastore.locateAll(List.of(Key.of("Note", 1)))).values())
                .containsExactly(note);
        // A lease on memcached may run out during the look.
        Threads.await(() -> datastore.locateAll(List.of(Key.of("Note", 1))).containsValue(note)
                && datastore.get(note).isPresent()
                && datastore.cache().contains(Key.of("Note", 1)));
        datastore.cache().evict("Note");
        assertThat(datastore.cache().contains(note)).isFalse();
    }

    @Test
    void showsEverySortOfChangeAtOnce() {
        Key fresh = Key.of("Post", "new").inNamespace("a");
        try (Datastore writer = writer()) {
            hit(() -> datastore.get(fresh));
            writer.put(entity(fresh));
            assertThat(datastore.get(fresh)).isPresent();
            hit(() -> datastore.get(fresh));
            writer.dropNamespace("a");
            assertThat(hit(() -> datastore.get(fresh))).isEmpty();

            hit(this::n);
            writer.putAll(Stream.concat(
                            LongStream.rangeClosed(1, 1_001).mapToObj(id -> entity(Key.of("Post", id), "n", 0)),
                            Stream.of(entity(POST, "n", 2)))
                    .toList());
            assertThat(n()).isEqualTo(2);
            assertThat(hit(() -> datastore.list(Query.kind("Post").cached()))).hasSize(1_002);

            hit(() -> names(TOP));
            writer.truncate(List.of("Post"));
            assertThat(names(TOP)).isEmpty();
            assertThat(datastore.get(POST)).isEmpty();
        }
    }

    @Test
    void neverGivesAValueOlderThanAnAcknowledgedCommit() {
        try (Datastore writer = writer()) {
            race(writer, 40);
        }
    }

    /** Readers keep filling the cache while a writer counts up. */
    private void race(Datastore writer, int commits) {
        AtomicLong acknowledged = new AtomicLong(n());
        long last = acknowledged.get() + commits;
        AtomicInteger role = new AtomicInteger();
        AtomicBoolean ended = new AtomicBoolean();
        Threads.run(4, () -> {
            boolean writes = role.getAndIncrement() == 0;
            try {
                while (acknowledged.get() < last && !ended.get()) {
                    long floor = acknowledged.get();
                    assertThat(writes ? hit(this::n).longValue() : n()).isGreaterThanOrEqualTo(floor);
                    assertThat(datastore.list(TOP).get(0).getLong("n")).isGreaterThanOrEqualTo(floor);
                    if (writes) {
                        writer.put(entity(POST, "n", floor + 1));
                        acknowledged.incrementAndGet();
                    }
                    LockSupport.parkNanos(50_000);
                }
            } finally {
                ended.set(true);
            }
        });
    }

    @Test
    void losesNoUpdateThatStartsFromTheCache() {
        Threads.run(4, () -> {
            for (int i = 0; i < 8; i++) {
                boolean byQuery = i % 2 == 0;
                datastore.runInTransaction(transaction -> {
                    transaction.useCache(CacheUse.USE);
                    Entity post = (byQuery ? transaction.first(TOP) : transaction.get(POST)).orElseThrow();
                    transaction.put(post.with("n", post.getLong("n") + 1));
                    assertThat(transaction.first(TOP).orElseThrow().getLong("n"))
                            .isEqualTo(post.getLong("n") + 1);
                });
            }
        });
        assertThat(n()).isEqualTo(33);
    }

    @Test
    void leavesATransactionItsSnapshotUnlessAsked() {
        try (Transaction transaction = datastore.begin()) {
            transaction.get(Key.of("Note", 1));
            datastore.put(entity(POST, "n", 2));
            hit(this::n);
            assertThat(transaction.get(POST).orElseThrow().getLong("n")).isOne();
        }
    }
}
