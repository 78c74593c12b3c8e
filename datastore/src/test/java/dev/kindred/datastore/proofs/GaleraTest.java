package dev.kindred.datastore.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.jdbc.JdbcStore;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Writers on all three nodes of the cluster that {@code scripts/galera} starts. The last test kills a node. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GaleraTest {
    private final List<Datastore> nodes = new ArrayList<>();
    private final HikariDataSource third = new HikariDataSource();

    @BeforeEach
    void open() {
        String urls = System.getenv("KINDRED_TEST_GALERA_URLS");
        Assumptions.assumeTrue(urls != null, "KINDRED_TEST_GALERA_URLS is not set; scripts/galera starts the cluster");
        Settings settings = Settings.DEFAULTS.withTable("t" + System.nanoTime());
        String[] each = urls.split(" ", -1);
        third.setJdbcUrl(each[2]);
        nodes.add(Datastore.open(each[0], settings));
        nodes.add(Datastore.open(each[1].replace("jdbc:mysql:", "jdbc:mariadb:"), settings));
        nodes.add(Datastore.open(third, settings));
    }

    @AfterEach
    void close() {
        nodes.forEach(Datastore::close);
        third.close();
    }

    @Test
    @Order(1)
    void aCommitIsSeenThroughEveryNodeAtOnce() {
        Key key = Key.of("Counter", 1);
        for (long i = 0; i < Proofs.size(100, 1_000); i++) {
            nodes.get((int) (i % 3)).put(Entity.builder(key).set("n", i).build());
            assertThat(nodes.get((int) ((i + 1) % 3)).get(key).orElseThrow().getLong("n"))
                    .isEqualTo(i);
        }
    }

    @Test
    @Order(2)
    void constraintsHoldAcrossNodes() {
        Forum.fight(nodes, 9, Proofs.size(80, 400));
    }

    @Test
    @Order(3)
    void indexesAreBuiltWholeBesideWritersOnOtherNodes() {
        Forum.buildIndexesBesideWriters(nodes, 200, Proofs.size(1, 4));
    }

    @Test
    @Order(4)
    void aCommitThatAnotherNodeAbortsMidwayLeavesNothing() {
        Settings settings = Settings.DEFAULTS.withTable("t" + System.nanoTime());
        String[] urls = System.getenv("KINDRED_TEST_GALERA_URLS").split(" ", -1);
        List<JdbcStore> stores =
                Stream.of(urls).map(url -> JdbcStore.open(url, settings)).toList();
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        AtomicInteger numbers = new AtomicInteger();
        try {
            Threads.run(3, () -> {
                int node = numbers.getAndIncrement();
                for (int i = 0; i < Proofs.size(400, 5_000); i++) {
                    List<String> keys = List.of("first " + node + " " + i, "last " + node + " " + i);
                    if (stores.get(node).commit(writeAroundDeletes(keys.get(0), keys.get(1)))) {
                        acknowledged.addAll(keys);
                    }
                }
            });
            try (Snapshot snapshot = stores.get(0).snapshot()) {
                assertThat(snapshot.scan(Range.between(bytes("first"), bytes("m"))))
                        .extracting(row -> new String(row.key(), UTF_8))
                        .containsExactlyInAnyOrderElementsOf(acknowledged);
            }
            assertThat(acknowledged).isNotEmpty();
        } finally {
            stores.forEach(JdbcStore::close);
        }
    }

    /** An insert, many statements that lock what the other nodes write, and an upsert. */
    private static Batch writeAroundDeletes(String first, String last) {
        Batch batch = new Batch().expect(bytes(first), null).put(bytes(first), bytes("1"));
        for (int i = 0; i < 10; i++) {
            batch.deleteRange(Range.prefixed(bytes("contested")));
        }
        return batch.put(bytes("contested"), bytes(last)).put(bytes(last), bytes("1"));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    @Test
    @Order(5)
    void theHistoryStaysSerializableWhenANodeIsKilled() {
        Bank.setUp(nodes.get(0));
        int count = Proofs.size(40, 200);
        List<String> history = Collections.synchronizedList(new ArrayList<>());
        AtomicInteger numbers = new AtomicInteger();
        Threads.run(4, () -> {
            int node = numbers.getAndIncrement();
            if (node < 3) {
                Bank.work(nodes.get(node), "node" + node + "t", 6, count, history::add);
            } else {
                Threads.await(() -> history.size() > 9 * count);
                // The pool of the node that gets killed is to give up soon.
                third.getHikariConfigMXBean().setConnectionTimeout(3_000);
                Proofs.control("KINDRED_TEST_GALERA_CONTROL", "kill");
            }
        });
        assertThat(history)
                .filteredOn(line -> !line.contains(" node2"))
                .hasSize(12 * count)
                .allMatch(line -> line.startsWith("ok"));
        History.verify(nodes.get(1), history);
    }
}
