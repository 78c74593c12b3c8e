package dev.kindred.appengine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.appengine.api.NamespaceManager;
import com.google.appengine.api.blobstore.BlobKey;
import com.google.appengine.api.datastore.*;
import com.google.appengine.api.users.User;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.EntityProto;
import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Checker;
import dev.kindred.datastore.DatastoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.CancellationException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatastoreExportTest {
    @TempDir
    Path directory;

    private final AppEngineBridge bridge = AppEngineBridge.install(
            "kindred:mem:" + UUID.randomUUID(),
            Map.of("kindred.application_id", "s~shop", "kindred.scattered_ids", "true"));
    private final DatastoreService service = DatastoreServiceFactory.getDatastoreService();

    @AfterEach
    void close() {
        NamespaceManager.set(null);
        bridge.close();
    }

    private DatastoreExport.Report load() {
        return DatastoreExport.load(bridge.datastore(), directory);
    }

    private static List<Entity> notes(int count) {
        return LongStream.rangeClosed(1, count)
                .mapToObj(id -> {
                    Entity note = new Entity("Note", id);
                    note.setProperty("text", new Text("x".repeat(2_000) + id));
                    return note;
                })
                .toList();
    }

    private int count() {
        return service.prepare(new Query("Note")).countEntities(FetchOptions.Builder.withDefaults());
    }

    private void assertRefused(String... message) {
        assertThatThrownBy(this::load)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(message);
        assertThat(count()).isZero();
    }

    @Test
    void keepsEveryTypeAndNamespace() throws Exception {
        NamespaceManager.set("north");
        Entity all = new Entity("All", "é", KeyFactory.createKey("Gone", 7));
        EmbeddedEntity address = new EmbeddedEntity();
        address.setProperty("city", "Oslo");
        List<Object> values = List.of(
                "text",
                5L,
                2.5,
                true,
                Date.from(java.time.Instant.ofEpochMilli(1_234)),
                new GeoPt(1.5f, 2.5f),
                new User("a@example.org", "example.org", "12"),
                all.getParent(),
                new Text("t".repeat(100_000)),
                new Blob(new byte[] {-1, 0}),
                new ShortBlob(new byte[] {-2}),
                new Link("https://example.org"),
                new Email("a@example.org"),
                new Category("c"),
                new Rating(3),
                new PhoneNumber("1"),
                new PostalAddress("p"),
                new BlobKey("b"),
                new IMHandle(IMHandle.Scheme.xmpp, "i"),
                address,
                Arrays.asList(1L, null, "two"));
        values.forEach(value -> all.setProperty("p" + all.getProperties().size(), value));
        all.setProperty("nothing", null);
        all.setUnindexedProperty("hidden", "h");
        all.setIndexedProperty("address", address);
        ExportWriter.managed(directory, List.of(all));

        assertThat(load()).satisfies(report -> {
            assertThat(report.stored()).isEqualTo(1);
            assertThat(report.notes()).singleElement().asString().contains("s~shop");
        });
        assertThat(EntityTranslator.convertToPb(service.get(all.getKey())).getRawPropertyList())
                .containsExactlyInAnyOrderElementsOf(
                        EntityTranslator.convertToPb(all).getRawPropertyList());
        assertThat(service.get(all.getKey()).getProperties()).isEqualTo(all.getProperties());
        assertThat(service.prepare(new Query("All").setFilter(Query.FilterOperator.EQUAL.of("address.city", "Oslo")))
                        .asSingleEntity())
                .isEqualTo(all);
        assertThat(Checker.check(bridge.datastore()).problems()).isEmpty();
    }

    @Test
    void leavesOutWhatGoogleAdded() throws Exception {
        Entity note = new Entity("Note", 1);
        EmbeddedEntity address = new EmbeddedEntity();
        address.setProperty("city", "Oslo");
        note.setProperty("address", address);
        note.setProperty("address.city", "Oslo");
        EntityProto.Builder stored = EntityTranslator.convertToPb(note).toBuilder();
        stored.addProperty(stored.getProperty(0).toBuilder().setName("__scatter__"));
        stored.getPropertyBuilder(0).setComputed(true);
        stored.getRawPropertyBuilder(0).setStashed(0);
        ExportWriter.log(
                directory.resolve("output-0"),
                List.of(stored.build().toByteArray(), ExportWriter.record(new Entity("__Stat_Total__", "all"))));

        assertThat(load().notes()).contains("Left out 1 entities of Google's own kind __Stat_Total__.");
        assertThat(service.prepare(new Query("Note").setFilter(Query.FilterOperator.EQUAL.of("address.city", "Oslo")))
                        .asSingleEntity()
                        .getProperties())
                .isEqualTo(Map.of("address", address));
    }

    @Test
    void givesNoIdAgainThatAKeyHas() throws IOException {
        long firstScattered = 5_629_499_534_213_120L;
        Entity note = new Entity("Note", 40, KeyFactory.createKey("Folder", 900));
        note.setProperty("deleted", List.of(KeyFactory.createKey("Tag", firstScattered)));
        ExportWriter.managed(directory, List.of(note, new Entity("Note", Long.MAX_VALUE), new Entity("Note", -3)));
        load();

        assertThat(service.allocateIds("Note", 1).getStart().getId()).isEqualTo(41);
        assertThat(service.allocateIds("Folder", 1).getStart().getId()).isEqualTo(901);
        assertThat(service.put(new Entity("Tag")).getId()).isNotEqualTo(firstScattered);
    }

    @Test
    void readsBackslashesAndDoesWithoutMetadata() throws IOException {
        Path part = ExportWriter.managed(directory, notes(50));
        ExportWriter.overall(directory, "all_namespaces\\all_kinds\\all.export_metadata", 50);
        Files.writeString(part.resolve("._output-0"), "macOS leaves these in archives");
        assertThat(load().stored()).isEqualTo(50);

        Files.delete(directory.resolve("e.overall_export_metadata"));
        assertThat(load().unchanged()).isEqualTo(50);
        Files.delete(part.resolve("all.export_metadata"));
        assertThat(load().unchanged()).isEqualTo(50);
    }

    private Path backup(String name, List<Entity> entities) throws IOException {
        ExportWriter.shard(directory.resolve(name + "_Note/17/output-0"), entities);
        Entity files = new Entity("_AE_Backup_Information_Kind_Files", "Note");
        files.setUnindexedProperty("files", List.of("/gs/bucket/backups/" + name + "_Note/17/output-0"));
        Path metadata = directory.resolve(name + ".backup_info");
        ExportWriter.log(
                metadata,
                List.of(
                        new byte[] {'1'},
                        ExportWriter.record(new Entity("_AE_Backup_Information", 1)),
                        ExportWriter.record(files)));
        return metadata;
    }

    @Test
    void loadsOneOfSeveralAdminBackups() throws IOException {
        backup("monday", notes(5));
        List<Entity> retried = new ArrayList<>(notes(3));
        retried.addAll(notes(2));
        Path tuesday = backup("tuesday", retried);

        assertRefused("holds 2 exports", "monday.backup_info");
        assertThat(DatastoreExport.load(bridge.datastore(), tuesday).stored()).isEqualTo(3);
        assertThat(count()).isEqualTo(3);
    }

    @Test
    void namesDamageWithItsOffsetAndStoresNothing() throws IOException {
        Path shard = ExportWriter.managed(directory, notes(100)).resolve("output-2");
        byte[] sound = Files.readAllBytes(shard);
        byte[] flipped = sound.clone();
        flipped[ExportWriter.BLOCK + 20] ^= 1;
        Files.write(shard, flipped);
        assertRefused("output-2 is damaged at offset 32768", "checksum");

        Files.write(shard, Arrays.copyOf(sound, ExportWriter.BLOCK + 20));
        assertRefused("offset 32768", "ends inside a record");
        Files.write(shard, new byte[0]);
        assertRefused("hold 50 entities", "says 100");
        ExportWriter.log(shard, List.of("no entity".getBytes(java.nio.charset.StandardCharsets.UTF_8)));
        assertRefused("output-2, offset 0");
        Files.delete(shard);
        assertRefused("lists output-2, which is missing");
        ExportWriter.overall(directory, "../all.export_metadata", 100);
        assertRefused("which is missing");
    }

    @Test
    void noticesABlockOfZerosWhereNothingCountsTheEntities() throws IOException {
        Path shard = directory.resolve("output-0");
        ExportWriter.shard(shard, notes(2));
        byte[] block = Files.readAllBytes(shard);
        Files.write(shard, new byte[ExportWriter.BLOCK]);
        Files.write(shard, block, java.nio.file.StandardOpenOption.APPEND);
        assertRefused("offset 0", "zeros");
    }

    @Test
    void goesOnAfterAnInterruption() throws IOException {
        ExportWriter.managed(directory, notes(6_000));
        assertThatThrownBy(
                        () -> DatastoreExport.load(bridge.datastore(), directory, BulkLoad.Options.DEFAULTS, done -> {
                            if (count() > 0) {
                                throw new CancellationException();
                            }
                        }))
                .isInstanceOf(CancellationException.class);
        int before = count();

        DatastoreExport.Report rest = load();
        assertThat(rest.unchanged()).isEqualTo(before).isPositive();
        assertThat(rest.stored()).isEqualTo(6_000 - before).isPositive();
    }

    @Test
    void overwritesOnlyWhenAsked() throws Exception {
        ExportWriter.managed(directory, notes(4));
        Key changed = service.put(new Entity("Note", 3));
        assertThatThrownBy(this::load)
                .isInstanceOf(DatastoreException.class)
                .hasMessageContainingAll("output-2, offset 0", "Note(3)", "Nothing was stored");
        assertThat(DatastoreExport.load(bridge.datastore(), directory, new BulkLoad.Options(true, true), done -> {})
                        .stored())
                .isEqualTo(4);
        assertThat(count()).isEqualTo(1);

        DatastoreExport.load(bridge.datastore(), directory, new BulkLoad.Options(true, false), done -> {});
        assertThat(service.get(changed).hasProperty("text")).isTrue();
    }
}
