package dev.kindred.datastore.internal.index;

import static dev.kindred.datastore.testing.Soundness.assertSound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.backup.LoadTarget;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SortingStoreTest {
    @TempDir
    Path directory;

    private final Map<Key, Entity> expected = new HashMap<>();
    private final Random random = new Random(3);

    /** The keys repeat, so later calls take back entries of earlier ones. */
    private void load(Datastore datastore, int calls) {
        for (int call = 0; call < calls; call++) {
            Map<Key, Entity> batch = new HashMap<>();
            while (batch.size() < 200) {
                Key key = Key.of("A", 1 + random.nextInt(900));
                batch.put(
                        key,
                        Entity.builder(key)
                                .set("n", random.nextInt(3))
                                .set(
                                        "tags",
                                        random.longs(5).mapToObj(Long::toString).toList())
                                .build());
            }
            datastore.putAll(batch.values());
            expected.putAll(batch);
        }
    }

    private void assertWhole(Datastore datastore) {
        assertSound(datastore);
        assertThat(Set.copyOf(datastore.list(Query.kind("A").where(Filter.eq("n", 1)))))
                .isEqualTo(expected.values().stream()
                        .filter(entity -> entity.getLong("n") == 1)
                        .collect(Collectors.toSet()))
                .isNotEmpty();
    }

    @Test
    void aStoreThatExistsIsWholeAfterALoadAndAfterACrashInIt() throws IOException {
        Path store = directory.resolve("store");
        Path crashed = Files.createDirectory(directory.resolve("crashed"));
        try (Datastore datastore = Datastore.open("kindred:file:" + store)) {
            load(datastore, 1);
        }

        try (Datastore datastore = LoadTarget.open("kindred:file:" + store, TestStore.SETTINGS)) {
            load(datastore, 3);
            for (String name : List.of("kindred.data", "kindred.log")) {
                Files.copy(store.resolve(name), crashed.resolve(name));
            }
        }

        for (Path each : List.of(store, crashed)) {
            try (Datastore datastore = Datastore.open("kindred:file:" + each)) {
                assertWhole(datastore);
            }
        }
    }

    @Test
    void aMergeThatStopsHalfwayIsDoneAgain() {
        Store store = Backend.MEMORY.create().openRaw();
        Store full = new Store() {
            @Override
            public Snapshot snapshot() {
                return store.snapshot();
            }

            @Override
            public boolean commit(Batch batch) {
                if (!batch.deletedRanges().isEmpty()) {
                    throw new StoreException("The disk is full.");
                }
                return store.commit(batch);
            }

            @Override
            public boolean isShared() {
                return false;
            }

            @Override
            public void close() {}
        };
        Datastore loading = Engine.open(new SortingStore(full), TestStore.SETTINGS);
        load(loading, 10);

        assertThatThrownBy(loading::close).hasMessageContainingAll("disk is full", "when the store is next opened");

        try (Datastore datastore = Engine.open(SortingStore.finish(store), TestStore.SETTINGS)) {
            assertWhole(datastore);
        }
    }

    @Test
    void aReferenceThatIsNotMergedYetStillKeepsItsTarget() {
        try (Datastore datastore =
                Engine.open(new SortingStore(Backend.MEMORY.create().openRaw()), TestStore.SETTINGS)) {
            datastore.declare(List.of(KindSchema.of("A").withReference("b", "B")));
            Key target = datastore.put(Entity.builder(Key.of("B", 1)).build());
            datastore.put(Entity.builder(Key.of("A", 1)).set("b", target).build());

            assertThatThrownBy(() -> datastore.delete(target)).isInstanceOf(ConstraintException.class);
        }
    }
}
