package dev.kindred.datastore.internal.backup;

import static dev.kindred.datastore.testing.Soundness.assertSound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.engine.Inventory;
import dev.kindred.datastore.testing.TestStore;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewStoreTest {
    @TempDir
    Path directory;

    private String url() {
        return "kindred:file:" + directory;
    }

    private Datastore loading() {
        return LoadTarget.open(url(), TestStore.SETTINGS);
    }

    @Test
    void hasEveryIndexEntryOnceItIsClosed() {
        Random random = new Random(5);
        Map<Key, Entity> expected = new HashMap<>();
        try (Datastore datastore = loading()) {
            datastore.declare(Index.of("A", Sort.asc("tags"), Sort.desc("n")));
            for (int batch = 0; batch < 20; batch++) {
                // The later batches replace some entities, whose entries are still held back.
                for (int i = 0; i < 100; i++) {
                    Key key = Key.of("A", batch % 8 == 7 ? 1 + random.nextInt(500) : 1_000L * batch + i + 1);
                    Entity entity = Entity.builder(key)
                            .set("n", random.nextInt(50))
                            .set("tags", List.of("t" + random.nextInt(9), "all"))
                            .build();
                    expected.put(datastore.put(entity), entity);
                }
            }
            assertThat(Inventory.exists(url(), Settings.DEFAULTS)).isFalse();
        }

        try (Datastore datastore = Datastore.open(url())) {
            assertSound(datastore);
            assertThat(datastore.list(Query.kind("A").where(Filter.eq("n", 7))))
                    .containsExactlyInAnyOrderElementsOf(expected.values().stream()
                            .filter(entity -> entity.getLong("n") == 7)
                            .toList())
                    .isNotEmpty();
        }
        assertThat(directory.resolve("kindred.loading")).doesNotExist();
    }

    @Test
    void whatACrashHasLeftIsDropped() {
        try (Datastore left = Datastore.open("kindred:file:" + directory.resolve("kindred.loading"))) {
            left.put(Entity.builder(Key.of("A", 1)).build());
            assertThatThrownBy(this::loading).hasMessageContaining("already open");
        }

        loading().close();

        try (Datastore datastore = Datastore.open(url())) {
            assertThat(datastore.kinds()).isEmpty();
        }
    }

    @Test
    void aStoreThatAppearedMeanwhileIsLeftAlone() {
        Datastore loading = loading();
        loading.put(Entity.builder(Key.of("Loaded", 1)).build());
        try (Datastore other = Datastore.open(url())) {
            other.put(Entity.builder(Key.of("Other", 1)).build());
        }

        assertThatThrownBy(loading::close).hasMessageContaining("none of it is kept");

        try (Datastore datastore = Datastore.open(url())) {
            assertThat(datastore.kinds()).extracting(KindSchema::kind).containsExactly("Other");
        }
    }
}
