package dev.kindred.datastore.internal.check;

import static dev.kindred.datastore.testing.Soundness.assertSound;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Checker;
import dev.kindred.datastore.Checker.Fault;
import dev.kindred.datastore.Checker.Problem;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CheckerTest {
    private static final Range DATA = Range.between(new byte[] {1}, new byte[] {-1});
    private static final Key POST = Key.of("Post", 1);

    private static void fill(Datastore datastore) {
        datastore.declare(List.of(
                KindSchema.of("Post")
                        .withIndex(Index.of("Post", Sort.asc("slug")).asUnique())
                        .withIndex(Index.of("Post", Sort.asc("tags"), Sort.desc("slug"))),
                KindSchema.of("Comment")
                        .ownedBy("Post")
                        .locatedById()
                        .withReference("about", "Post")
                        .withIndex(Index.of("Comment", Sort.desc("text")).byAncestor())));
        for (String namespace : List.of("", "other")) {
            Key post = POST.inNamespace(namespace);
            datastore.putAll(List.of(
                    Entity.builder(post)
                            .set("slug", "a")
                            .set("tags", List.of("x", "y".repeat(200)))
                            .build(),
                    Entity.builder(post.withId(2)).set("slug", "b").build(),
                    Entity.builder(post.child("Comment", 256))
                            .set("text", "hi")
                            .set("about", post.withId(2))
                            .build()));
        }
    }

    private static List<Row> rows(Store store) {
        try (Snapshot snapshot = store.snapshot()) {
            return snapshot.scan(DATA);
        }
    }

    private static Store storeOf(Datastore datastore) {
        return Engine.catalogsOf(datastore).store();
    }

    private static int space(Row row) {
        return row.key()[1];
    }

    private static List<Fault> faults(Checker.Report report) {
        return report.problems().stream().map(Problem::fault).distinct().toList();
    }

    @Test
    void findsAndRestoresEachDerivedRow() {
        try (TestStore location = Backend.MEMORY.create();
                Datastore datastore = location.open()) {
            fill(datastore);
            assertSound(datastore);
            Store store = storeOf(datastore);
            List<Row> before = rows(store);
            assertThat(before.stream().map(CheckerTest::space).distinct()).containsExactly(1, 3, 4, 5, 6);
            for (Row row : before) {
                if (space(row) == Layout.ENTITY) {
                    continue;
                }
                store.commit(new Batch().delete(row.key()));
                assertThat(faults(Checker.check(datastore))).containsExactly(Fault.MISSING_ROW);
                assertThat(Checker.repair(datastore).repaired()).isEqualTo(1);
                if (space(row) != Layout.GROUP) {
                    store.commit(new Batch().put(row.key(), new byte[] {7}));
                    assertThat(faults(Checker.check(datastore))).contains(Fault.MISSING_ROW);
                    assertThat(Checker.repair(datastore).isSound()).isTrue();
                    assertThat(rows(store))
                            .usingRecursiveFieldByFieldElementComparator()
                            .contains(row);
                }
                assertThat(rows(store)).hasSameSizeAs(before);
            }
            assertSound(datastore);
        }
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void rebuildsAllIndexesAndClearsWhatLostEntitiesLeave(Backend backend) {
        try (TestStore location = backend.create();
                Datastore datastore = location.open()) {
            fill(datastore);
            byte[] noise = new byte[600_000];
            new Random(1).nextBytes(noise);
            Key large = datastore.put(Entity.builder(Key.of("Post", 3))
                    .setUnindexed("body", noise)
                    .set("slug", "c")
                    .build());
            Store store = storeOf(datastore);
            Batch damage = new Batch();
            rows(store).stream().filter(row -> space(row) > Layout.CHUNK).forEach(row -> damage.delete(row.key()));
            store.commit(damage);
            Query bySlug = Query.kind("Post").where(Filter.eq("slug", "c")).keysOnly();
            assertThat(datastore.list(bySlug)).isEmpty();
            assertThat(Checker.repair(datastore).isSound()).isTrue();
            assertThat(datastore.list(bySlug)).hasSize(1);

            store.commit(
                    new Batch().delete(Engine.catalogsOf(datastore).latest().headRow(large)));
            Checker.Report report = Checker.repair(datastore);
            assertThat(faults(report)).containsExactly(Fault.STRAY_ROW);
            assertThat(report.isSound()).isTrue();
            assertThat(rows(store)).noneMatch(row -> space(row) == Layout.CHUNK);
            assertSound(datastore);
        }
    }

    @Test
    void reportsAndKeepsWhatItCannotRepair() {
        try (TestStore location = Backend.MEMORY.create();
                Datastore datastore = location.open()) {
            fill(datastore);
            Store store = storeOf(datastore);
            Catalog catalog = Engine.catalogsOf(datastore).latest();
            Batch damage = new Batch()
                    .put(catalog.headRow(POST.inNamespace("other")), new byte[] {1, 2, 3})
                    .put(new byte[] {99, 1}, new byte[] {1});
            try (Snapshot snapshot = store.snapshot()) {
                damage.put(
                        catalog.headRow(Key.of("Post", 9).child("Post", 1)),
                        snapshot.get(catalog.headRow(Key.of("Post", 2))));
            }
            datastore.deleteWithoutCascade(List.of(POST));
            store.commit(damage);
            List<Row> before = rows(store);

            Checker.Report report = Checker.repair(datastore);
            assertThat(report.isSound()).isFalse();
            assertThat(faults(Checker.check(datastore)))
                    .containsExactlyInAnyOrder(
                            Fault.DAMAGED_ENTITY,
                            Fault.UNKNOWN_ROW,
                            Fault.DUPLICATE,
                            Fault.BROKEN_REFERENCE,
                            Fault.CATALOG);
            assertThat(rows(store))
                    .usingRecursiveFieldByFieldElementComparator()
                    .containsAll(before);
        }
    }

    @Test
    void readsAWideEntityOnceAndNotOnceForEachIndex() {
        try (TestStore store = Backend.MEMORY.create();
                Datastore datastore = store.open()) {
            Entity.Builder wide = Entity.builder(POST);
            IntStream.range(0, 20_000).forEach(i -> wide.set("p" + i, i));
            datastore.put(wide.build());
            assertThat(Checker.check(datastore)).isEqualTo(new Checker.Report(1, 0, 0, List.of()));
        }
    }
}
