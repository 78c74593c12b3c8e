package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The chunks of large entities, which are deleted after the commit that deletes their heads. */
class OrphanChunksTest {
    private static final Key SCAN = Key.of("Scan", 1);
    private static final Key OTHER = Key.of("Scan", 2);
    private static final int LARGE = 4_300_000;

    private static Entity scan(Key key, int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return Entity.builder(key).setUnindexed("bytes", bytes).build();
    }

    /** Fails once it has made so many commits. */
    private record Failing(Store store, AtomicInteger commitsLeft) implements Store {
        @Override
        public Snapshot snapshot() {
            return store.snapshot();
        }

        @Override
        public boolean commit(Batch batch) {
            if (commitsLeft.getAndDecrement() <= 0) {
                throw new StoreException("The store is down.");
            }
            return store.commit(batch);
        }

        @Override
        public void close() {
            store.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FILE", "MYSQL", "POSTGRESQL"})
    void theNextStartFinishesADeleteAndSparesAnEntityThatHasTakenTheKey(Backend backend) {
        try (TestStore store = backend.create()) {
            AtomicInteger commitsLeft = new AtomicInteger(100);
            Entity successor = scan(SCAN, 600_000);
            try (Datastore datastore = Engine.open(new Failing(store.openRaw(), commitsLeft), TestStore.SETTINGS)) {
                datastore.putAll(List.of(scan(SCAN, LARGE), scan(OTHER, LARGE)));
                commitsLeft.set(1);
                datastore.deleteAll(List.of(SCAN, OTHER));
                commitsLeft.set(100);
                assertThat(datastore.count(Query.kind("Scan"))).isZero();
                datastore.put(successor);
                Soundness.assertSound(datastore);
            }
            assertThat(store.dataRows()).hasSize(1 + 2 * 17);

            Store raw = store.openRaw();
            try (Datastore datastore = Engine.open(raw, TestStore.SETTINGS)) {
                Threads.await(() -> !hasNotes(raw));
                assertThat(datastore.get(SCAN).orElseThrow().equals(successor)).isTrue();
                Soundness.assertSound(datastore);
            }
            assertThat(store.dataRows()).hasSize(1 + 3);
        }
    }

    private static boolean hasNotes(Store store) {
        try (Snapshot snapshot = store.snapshot()) {
            return !snapshot.scan(Range.prefixed(Layout.orphanChunks())).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MEMORY", "MYSQL"})
    void anEntityThatIsDeletedAndPutAgainIsAlwaysWhole(Backend backend) {
        try (TestStore store = backend.create()) {
            Entity entity = scan(SCAN, LARGE);
            try (Datastore datastore = store.open()) {
                Threads.run(2, () -> {
                    for (int round = 0; round < 2; round++) {
                        datastore.put(entity);
                        assertThat(datastore.get(SCAN).orElse(entity).equals(entity))
                                .isTrue();
                        datastore.delete(SCAN);
                    }
                });
            }
            assertThat(store.dataRows()).isEmpty();
        }
    }
}
