package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.testing.Threads;
import dev.kindred.mongodb.Disturbance;
import dev.kindred.mongodb.Routers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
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
        try (Disturbance disturbance = new Disturbance()) {
            List<String> history = work(60, done -> {
                while (!done.getAsBoolean()) {
                    if (!disturbance.moveAChunk()) {
                        Retry.pause(20);
                    } else if (disturbance.moves() == 2) {
                        disturbance.killPrimary();
                    }
                }
            });
            assertThat(disturbance.moves()).isGreaterThan(2);
            assertThat(history).allMatch(line -> line.startsWith("ok") || line.startsWith("unknown"));
            System.out.println(history.size() + " transactions; " + disturbance);
        }
    }
}
