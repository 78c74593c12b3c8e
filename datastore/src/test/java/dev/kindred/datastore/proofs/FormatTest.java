package dev.kindred.datastore.proofs;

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
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.codec.ValueType;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The files in {@code format-1} and {@code format-2} were written by {@link #main} and are never written again. Every release must open them. */
class FormatTest {
    private static final Key POST = Key.of("Post", 1);
    private static final Key COMMENT = POST.child("Comment", 300);
    private static final List<String> FILES = List.of("kindred.data", "kindred.log");
    private static final List<KindSchema> SCHEMA = List.of(
            KindSchema.of("Comment")
                    .ownedBy("Post")
                    .locatedById()
                    .withIndex(Index.of("Comment", Sort.desc("text")).byAncestor())
                    .withIndex(Index.of("Comment", Sort.asc("about")))
                    .withReference("about", "Post"),
            KindSchema.of("Post")
                    .withIndex(Index.of("Post", Sort.asc("slug")).asUnique())
                    .withDefault("likes", 0));

    @TempDir
    Path directory;

    private static List<Entity> entities() {
        byte[] noise = new byte[33_000];
        new Random(1).nextBytes(noise);
        List<Entity> entities = new ArrayList<>(List.of(
                Entity.builder(POST)
                        .set("slug", "first")
                        .setUnindexed("chunked", noise)
                        .build(),
                Entity.builder(COMMENT).set("text", "hello").set("about", POST).build()));
        for (int i = 0; i < Samples.VALUES.size(); i++) {
            entities.add(Entity.builder(Key.of("Sample", "n" + i).inNamespace("other"))
                    .set("value", Samples.VALUES.get(i))
                    .build());
        }
        return entities;
    }

    /** Takes a format and a directory. */
    public static void main(String[] arguments) throws IOException {
        if (arguments[0].equals("1")) {
            writeFormatOne(arguments[1]);
        } else {
            writeFormatTwo(Path.of(arguments[1]));
        }
    }

    /** The keys and values of a table, each sized. Its unapplied records have one in parts, and a deleted range. */
    private static void writeFormatTwo(Path directory) throws IOException {
        List<Entity> entities = entities();
        try (TestStore location = Backend.H2.create();
                Datastore datastore = Datastore.open(location.url(), Settings.DEFAULTS.withJournal(true))) {
            datastore.declare(SCHEMA);
            datastore.allocateIds("Post", 10);
            datastore.putAll(entities.subList(2, 20));
            datastore.put(Entity.builder(Key.of("Post", 2)).set("slug", "gone").build());
            datastore.put(Entity.builder(Key.of("Junk", 1)).set("n", 1).build());
            Threads.await(() -> datastore.journal().orElseThrow().unappliedRecords() == 0);
            datastore.putAll(entities.subList(0, 2));
            datastore.putAll(entities.subList(20, entities.size()));
            datastore.delete(Key.of("Post", 2));
            datastore.truncate(List.of("Junk"));
            ByteWriter out = new ByteWriter();
            location.dump().forEach(row -> out.sized(row.key()).sized(row.value()));
            Files.write(directory.resolve("rows"), out.toArray());
        }
    }

    /** A store as a crash would leave it, with some commits in the log. */
    private static void writeFormatOne(String directory) {
        List<Entity> entities = entities();
        try (Datastore datastore = Datastore.open("kindred:file:" + directory)) {
            datastore.declare(SCHEMA);
            datastore.allocateIds("Post", 10);
            datastore.putAll(entities.subList(0, 20));
            datastore.put(Entity.builder(Key.of("Post", 2)).set("slug", "gone").build());
        }
        Datastore leftOpen = Datastore.open("kindred:file:" + directory);
        leftOpen.putAll(entities.subList(20, entities.size()));
        leftOpen.delete(Key.of("Post", 2));
    }

    @Test
    void opensAStoreOfFormatOne() throws IOException {
        for (String name : FILES) {
            try (InputStream in = FormatTest.class.getResourceAsStream("/format-1/" + name)) {
                Files.copy(in, directory.resolve(name));
            }
        }
        try (Datastore datastore = Datastore.open("kindred:file:" + directory)) {
            assertHoldsTheSamples(datastore);
        }
    }

    @ParameterizedTest
    @CsvSource({"H2, false", "H2, true", "MYSQL, true", "POSTGRESQL, true"})
    void opensAStoreOfFormatTwo(Backend backend, boolean applying) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (InputStream in = FormatTest.class.getResourceAsStream("/format-2/rows")) {
            for (ByteReader dump = new ByteReader(in.readAllBytes()); dump.hasMore(); ) {
                rows.add(new Row(dump.sized(), dump.sized()));
            }
        }
        try (TestStore location = backend.create()) {
            location.restore(rows);
            try (Datastore datastore =
                    Datastore.open(location.url(), TestStore.SETTINGS.withBackgroundWrites(applying))) {
                Threads.await(() -> (datastore.journal().orElseThrow().unappliedRecords() == 0) == applying);
                assertThat(datastore.count(Query.kind("Junk"))).isZero();
                assertHoldsTheSamples(datastore);
            }
        }
    }

    private static void assertHoldsTheSamples(Datastore datastore) {
        List<Entity> expected = entities();
        assertThat(datastore.getAll(expected.stream().map(Entity::key).toList()).values())
                .containsExactlyElementsOf(expected);
        assertThat(datastore.kinds()).containsAll(SCHEMA);
        assertThat(datastore.list(Query.kind("Post").where(Filter.eq("likes", 0))))
                .containsExactly(expected.get(0));
        assertThat(datastore.locateAll(List.of(COMMENT.withParent(null)))).containsValue(COMMENT);
        assertThat(datastore.allocateIds("Post", 1)).isEqualTo(11);
        // The checker derives every index entry anew, so any change to their bytes shows here.
        Soundness.assertSound(datastore);
        datastore.delete(POST);
        assertThat(datastore.get(COMMENT)).isEmpty();
    }

    @Test
    void theSamplesHaveEveryTypeOfValue() {
        assertThat(Samples.VALUES.stream().map(ValueType::of)).contains(ValueType.values());
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void aNewerFormatIsRefused(Backend backend) {
        try (TestStore location = backend.create()) {
            try (Store store = location.openRaw()) {
                store.commit(new Batch().put(Layout.catalogVersion(), new byte[] {0, 0, 0, 0, 0, 0, 0, 1, 5, 2}));
            }
            assertThatThrownBy(location::open)
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll("format 5", "Upgrade");
        }
    }

    /** The example in {@code docs/storage-format.md}. */
    @Test
    void writesTheDocumentedBytes() {
        try (TestStore location = Backend.MEMORY.create();
                Datastore datastore = location.open()) {
            datastore.put(
                    Entity.builder(Key.of("A", 5).child("B", "x")).set("n", 300).build());
            assertThat(location.dataRows())
                    .containsExactly("010102410021054200307800", "01030322012c00410021054200307800", "010641002105");
        }
    }
}
