package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.Threads;
import dev.kindred.mongodb.Routers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.bson.Document;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Writers on both routers of the cluster that {@code scripts/mongodb} starts. */
class ShardedTest {
    @AutoClose
    private final Routers routers = new Routers();

    @Test
    void aCommitIsSeenThroughTheOtherRouterAtOnce() {
        for (long i = 1; i <= Proofs.size(20, 200); i++) {
            Key key = Key.of("Counter", i);
            routers.stores.get(0).put(Entity.builder(key).setUnindexed("n", i).build());
            assertThat(routers.stores.get(1).get(key)).isPresent();
        }
    }

    @Test
    void theHistoryIsSerializableWithRowsOnEveryShard() {
        assertThat(work(Proofs.size(5, 40), done -> {})).allMatch(line -> line.startsWith("ok"));
        assertThat(routers.byShard("count", "count").values())
                .hasSizeGreaterThan(1)
                .allMatch(rows -> rows > 10);
    }

    private List<String> work(int count, Consumer<BooleanSupplier> disturbance) {
        Bank.setUp(routers.stores.get(0));
        List<String> history = Collections.synchronizedList(new ArrayList<>());
        AtomicInteger numbers = new AtomicInteger();
        CountDownLatch working = new CountDownLatch(2);
        Threads.run(3, () -> {
            int router = numbers.getAndIncrement();
            if (router == 2) {
                disturbance.accept(() -> working.getCount() == 0);
                return;
            }
            try {
                Bank.work(routers.stores.get(router), "router" + router + "t", 3, count, history::add);
            } finally {
                working.countDown();
            }
        });
        assertThat(history).hasSize(6 * count);
        History.verify(routers.stores.get(1), history);
        return history;
    }

    @Test
    void constraintsHoldAcrossRouters() {
        Forum.fight(routers.stores, 4, Proofs.size(8, 60));
    }

    @Test
    void indexesAreBuiltWholeBesideWritersOnBothRouters() {
        Assumptions.assumeTrue(Proofs.LONG);
        Forum.buildIndexesBesideWriters(routers.stores, 100, 1);
    }

    @Test
    void theHistoryIsSerializableWhileChunksMoveAndAPrimaryIsKilled() {
        Assumptions.assumeTrue(Proofs.LONG && System.getenv("MEMBERS") != null, "This needs MEMBERS=3");
        AtomicInteger moves = new AtomicInteger();
        List<String> history = work(60, done -> {
            Random random = new Random(1);
            while (!done.getAsBoolean()) {
                try {
                    routers.moveAChunk(random);
                    if (moves.incrementAndGet() == 2) {
                        killPrimary();
                    }
                } catch (MongoException duringTheElection) {
                    Retry.pause(20);
                }
            }
        });
        assertThat(moves).hasValueGreaterThan(2);
        assertThat(history).allMatch(line -> line.startsWith("ok") || line.startsWith("unknown"));
        System.out.println(history.size() + " transactions beside " + moves + " moves");
    }

    private void killPrimary() {
        String set = routers.admin(new Document("listShards", 1))
                .getList("shards", Document.class)
                .get(0)
                .getString("host");
        try (MongoClient shard = MongoClients.create("mongodb://" + set.substring(set.indexOf('/') + 1))) {
            Document hello = shard.getDatabase("admin").runCommand(new Document("hello", 1));
            int member = hello.getList("hosts", String.class).indexOf(hello.getString("primary")) + 1;
            String control = System.getenv("KINDRED_TEST_MONGODB_CONTROL") + "/shard1-" + member + "/control";
            Jvm.run(List.of(control, "kill"));
            Jvm.run(List.of(control, "start"));
        }
    }
}
