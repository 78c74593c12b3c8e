package dev.kindred.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.mongodb.MongoOperationTimeoutException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.kindred.datastore.Backup;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Work that outlasts MongoDB's limits, which these tests shorten for the whole cluster. So nothing else may run beside them. */
@EnabledIfSystemProperty(named = "kindred.test.long", matches = "true")
class ServerLimitsTest {
    private static final String LIFETIME = "transactionLifetimeLimitSeconds";
    private static final String HISTORY = "minSnapshotHistoryWindowInSeconds";
    private static final Query ITEMS = Query.kind("Item");
    private static final Key FIRST = Key.of("Item", 1);

    @AutoClose
    private final Routers routers = new Routers();

    private final Datastore datastore = routers.stores.get(0);

    @AfterEach
    void restoreLimits() {
        if (routers != null) {
            set(LIFETIME, 60);
            set(HISTORY, 300);
        }
    }

    private void set(String parameter, int seconds) {
        for (Document shard : routers.admin(new Document("listShards", 1)).getList("shards", Document.class)) {
            for (String member : shard.getString("host").replaceFirst(".*/", "").split(",", -1)) {
                try (MongoClient direct = MongoClients.create("mongodb://" + member + "/?directConnection=true")) {
                    direct.getDatabase("admin").runCommand(new Document("setParameter", 1).append(parameter, seconds));
                }
            }
        }
    }

    private static List<Entity> items(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i -> Entity.builder(Key.of("Item", i))
                        .set("a", i % 7)
                        .set("b", i)
                        .build())
                .toList();
    }

    /** Enough that a stream and an export both have more to read after their first output. */
    private List<Entity> fill() {
        List<Entity> items = items(600);
        datastore.putAll(items);
        datastore.put(Entity.builder(Key.of("Item", 1).inNamespace("later")).build());
        return items;
    }

    /** Runs the action once, when the export has begun to write. */
    private byte[] export(Runnable midway) {
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int from, int length) {
                if (size() == 0) {
                    midway.run();
                }
                super.write(bytes, from, length);
            }
        };
        Backup.export(datastore, out);
        return out.toByteArray();
    }

    private void awaitTheEndOfAServersTransaction() {
        try (ClientSession session = routers.client.startSession()) {
            session.startTransaction();
            Threads.await(
                    () -> catchThrowable(() -> routers.rows().find(session).first()) != null);
        }
    }

    @Test
    @Timeout(value = 3, unit = TimeUnit.MINUTES)
    void aNewStoreWaitsForAMissingShardNoLongerThanTheTimeout() {
        String control = System.getenv("KINDRED_TEST_MONGODB_CONTROL") + "/shard2-1/control";
        Settings hasty = Settings.DEFAULTS.withTable("late").withNetworkTimeout(Duration.ofSeconds(3));
        Jvm.run(List.of(control, "kill"));
        try {
            assertThatThrownBy(() -> Datastore.open(routers.urls.get(0), hasty))
                    .hasMessageContaining("that the cluster runs")
                    .hasCauseInstanceOf(MongoOperationTimeoutException.class);
        } finally {
            Jvm.run(List.of(control, "start"));
        }
    }

    @Test
    void readersOutlastTheServersTransactions() {
        List<Entity> items = fill();
        byte[] before = export(() -> {});
        try (Transaction transaction = datastore.begin();
                Stream<Entity> stream = datastore.stream(ITEMS)) {
            Entity first = transaction.get(FIRST).orElseThrow();
            Iterator<Entity> rest = stream.iterator();
            assertThat(rest.next()).isEqualTo(first);

            assertThat(export(() -> {
                        routers.stores.get(1).delete(Key.of("Item", 600));
                        set(LIFETIME, 1);
                        awaitTheEndOfAServersTransaction();
                        set(LIFETIME, 60);
                    }))
                    .isEqualTo(before);

            assertThat(rest).toIterable().containsExactlyElementsOf(items.subList(1, items.size()));
            assertThat(transaction.count(ITEMS)).isEqualTo(items.size());
            transaction.put(first.with("b", 0));
            transaction.commit();
        }
        assertThat(datastore.get(FIRST).orElseThrow().getLong("b")).isZero();
    }

    @Test
    void readersWhoseSnapshotHasExpiredFailClearly() {
        fill();
        try (Transaction transaction = datastore.begin();
                Stream<Entity> stream = datastore.stream(ITEMS)) {
            transaction.get(FIRST);
            Iterator<Entity> rest = stream.iterator();
            rest.next();

            assertThatThrownBy(() -> export(this::expireSnapshots)).hasMessageContaining(HISTORY);
            assertThatThrownBy(() -> rest.forEachRemaining(item -> {})).hasMessageContaining(HISTORY);
            assertThatThrownBy(() -> transaction.count(ITEMS)).hasMessageContaining(HISTORY);
        }
        assertThat(datastore.count(ITEMS)).isEqualTo(600);
    }

    /** A shard forgets only as its time moves on, which takes writes. */
    private void expireSnapshots() {
        try (Transaction probe = datastore.begin()) {
            probe.count(ITEMS);
            set(HISTORY, 1);
            Threads.await(() -> {
                datastore.put(Entity.builder(Key.incomplete("Tick")).build());
                return catchThrowable(() -> probe.count(ITEMS)) != null;
            });
            set(HISTORY, 300);
        }
    }

    @Test
    void aCommitThatCannotEndInTimeWritesNothing() {
        datastore.putAll(items(1));
        try (Datastore impatient = impatient()) {
            set(LIFETIME, 1);
            assertThatThrownBy(() -> impatient.putAll(items(50_000)))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining(LIFETIME);
        }
        assertThat(datastore.count(ITEMS)).isOne();
    }

    private Datastore impatient() {
        return Datastore.open(routers.urls.get(1), Settings.DEFAULTS.withNetworkTimeout(Duration.ofSeconds(15)));
    }

    @Test
    void anImportAndAnIndexBuildOutlastBothLimits() {
        List<Entity> items = items(Integer.getInteger("kindred.test.entities", 2_000));
        ByteArrayOutputStream export = new ByteArrayOutputStream();
        try (Datastore source = Backend.MEMORY.create().open()) {
            source.putAll(items);
            Backup.export(source, export);
        }
        try (Datastore impatient = impatient()) {
            set(LIFETIME, 3);
            set(HISTORY, 10);
            Backup.restore(impatient, new ByteArrayInputStream(export.toByteArray()));
            impatient.declare(Index.of("Item", Sort.asc("a"), Sort.desc("b")));
            impatient.awaitIndexes();
        }
        set(HISTORY, 300);
        assertThat(datastore.indexes()).isNotEmpty().allMatch(index -> index.state() == IndexStatus.State.READY);
        assertThat(datastore.list(ITEMS)).isEqualTo(items);
        Soundness.assertSound(datastore);
    }
}
