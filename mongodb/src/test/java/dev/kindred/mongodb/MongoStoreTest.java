package dev.kindred.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.Test;

class MongoStoreTest {
    private static final byte[] EPOCH = {0, 1};

    private static Batch write(int epoch, int key) {
        return new Batch().expectEpoch(EPOCH, new byte[] {(byte) epoch}).put(new byte[] {9, (byte) key}, EPOCH);
    }

    @Test
    void commitsShareNoRowAndYetNoticeANewEpoch() {
        TestStore location = Backend.MONGODB.create();
        try (Store one = location.openRaw();
                Store other = location.openRaw();
                com.mongodb.client.MongoClient client = com.mongodb.client.MongoClients.create(location.url())) {
            assertThat(one.commit(new Batch().expectEpoch(EPOCH, null).put(EPOCH, new byte[] {1})))
                    .isTrue();
            assertThat(one.commit(write(1, 0))).isTrue();
            Supplier<Document> epochRow =
                    () -> client.getDatabase(new com.mongodb.ConnectionString(location.url()).getDatabase())
                            .getCollection("kindred")
                            .find(new Document("_id", "0001"))
                            .first();
            Document before = epochRow.get();
            IntStream.range(1, 4)
                    .forEach(key -> assertThat(one.commit(write(1, key))).isTrue());
            assertThat(epochRow.get()).isNotNull().isEqualTo(before);

            assertThat(other.commit(write(1, 4).put(EPOCH, new byte[] {1, 7}))).isTrue();
            assertThat(one.commit(write(1, 5))).as("the prefix still holds").isTrue();
            assertThat(other.commit(write(1, 6).put(EPOCH, new byte[] {2}))).isTrue();
            assertThat(one.commit(write(1, 7))).isFalse();
            assertThat(one.commit(write(2, 8))).isTrue();
            assertThat(one.commit(write(1, 9))).isFalse();
            try (Snapshot snapshot = other.snapshot()) {
                assertThat(snapshot.scan(Range.between(new byte[] {1}, new byte[] {-1})))
                        .extracting(row -> (int) row.key()[1])
                        .containsExactly(0, 1, 2, 3, 4, 5, 6, 8);
            }
        }
    }

    @Test
    void anotherApplicationsCollectionIsLeftAlone() {
        try (Routers routers = new Routers();
                com.mongodb.client.MongoClient client = com.mongodb.client.MongoClients.create(routers.urls.get(0))) {
            client.getDatabase(routers.rows().getNamespace().getDatabaseName())
                    .getCollection("orders")
                    .insertOne(new Document("total", 1));
            assertThatThrownBy(() -> Datastore.open(routers.urls.get(0), Settings.DEFAULTS.withTable("orders")))
                    .hasMessageContaining("not Kindred's");
        }
    }

    @Test
    void theUserOfTheSettingsLogsInWhereTheUrlSays() {
        try (Routers routers = new Routers()) {
            String user = "ann" + UUID.randomUUID();
            String password = "se:cr@t /+%";
            routers.admin(
                    new Document("createUser", user).append("pwd", password).append("roles", List.of("root")));
            String url = routers.urls.get(0) + "?authSource=admin";

            Datastore.open(url, Settings.from(Map.of("kindred.user", user, "kindred.password", password)))
                    .close();
            Datastore.open(url.replace("//", "//" + user + "@"), Settings.from(Map.of("kindred.password", password)))
                    .close();
            assertThatThrownBy(() -> Datastore.open(
                            url, Settings.from(Map.of("kindred.user", user, "kindred.password", "hunter2"))))
                    .hasMessageContaining("authenticating")
                    .message()
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void aMistakeInTheUrlIsNamedWithoutThePassword() {
        for (String url : List.of("mongodb://ann:se@cret@127.0.0.1/shop", "mongodb://ann:secret@127.0.0.1")) {
            assertThatThrownBy(() -> Datastore.open(url))
                    .hasMessageContaining("HOST2/DATABASE")
                    .hasNoCause()
                    .message()
                    .doesNotContain("cret");
        }
        assertThatThrownBy(() -> Datastore.open("mongodb://127.0.0.1/shop", Settings.DEFAULTS.withJournal(true)))
                .hasMessageContaining("Remove kindred.journal");
    }
}
