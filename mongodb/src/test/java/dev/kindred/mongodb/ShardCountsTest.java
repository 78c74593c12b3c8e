package dev.kindred.mongodb;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Filter;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.bson.Document;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Prints the counts of docs/mongodb.md. Emulation cannot show speed, but these are the same on any hardware. */
@EnabledIfSystemProperty(named = "kindred.test.long", matches = "true")
class ShardCountsTest {
    private static final Logger COMMANDS = Logger.getLogger("org.mongodb.driver.protocol.command");
    private static final int RUNS = 40;

    @AutoClose
    private final Routers routers = new Routers();

    private final Datastore store = routers.stores.get(0);
    private final Thread thread = Thread.currentThread();
    private int trips;

    @Test
    void count() {
        store.declare(Index.of("Post", Sort.asc("author"), Sort.desc("created")));
        store.awaitIndexes();
        store.putAll(post(1_000));
        store.putAll(post(1_001));
        COMMANDS.setLevel(Level.FINE);
        COMMANDS.addHandler(new Handler() {
            @Override
            public void publish(LogRecord line) {
                if (Thread.currentThread().equals(thread) && line.getMessage().contains(" started on database ")) {
                    trips++;
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        Map<String, Long> before = writtenRows();
        count("insert", id -> store.runInTransaction(transaction -> post(id).forEach(transaction::insert)));
        count("find", id -> assertThat(store.get(Key.of("Post", id))).isPresent());
        count(
                "aggregate",
                id -> store.runInTransaction(transaction -> {
                    assertThat(transaction.get(Key.of("Post", id))).isPresent();
                    assertThat(transaction.list(Query.kind("Comment").childrenOf(Key.of("Post", id))))
                            .hasSize(10);
                }));
        count(
                "top20",
                id -> assertThat(store.list(Query.kind("Post")
                                .where(Filter.eq("author", "a" + id % 2))
                                .orderBy(Sort.desc("created"))
                                .limit(20)))
                        .hasSize(20));
        count(
                "update",
                id -> store.runInTransaction(transaction -> transaction.put(
                        transaction.get(Key.of("Post", id)).orElseThrow().with("views", 1))));
        Map<String, Long> rows = writtenRows();
        rows.replaceAll((shard, written) -> written - before.get(shard));
        long all = rows.values().stream().mapToLong(Long::longValue).sum();
        System.out.printf(
                "the busiest of %d shards has %d%% of %d written rows%n",
                rows.size(), 100 * Collections.max(rows.values()) / all, all);
        assertThat(Collections.min(rows.values())).isPositive();
        count("delete", id -> store.runInTransaction(transaction -> transaction.deleteTree(Key.of("Post", id))));
    }

    private static List<Entity> post(long id) {
        Key key = Key.of("Post", id);
        List<Entity> all = new ArrayList<>();
        all.add(Entity.builder(key)
                .set("author", "a" + id % 2)
                .set("created", id)
                .setUnindexed("views", 0)
                .build());
        for (int i = 1; i <= 10; i++) {
            all.add(Entity.builder(key.child("Comment", i))
                    .setUnindexed("text", "c" + i)
                    .build());
        }
        return all;
    }

    private void count(String name, LongConsumer operation) {
        // Asking for the statistics is a read too, and every shard answers a snapshot's poll.
        commands("writes");
        Map<String, Long> idle = commands("reads");
        commands("writes");
        long background = commands("reads").get("shard1") - idle.get("shard1") + 1;
        // A process checks the catalog once a second, which is for most operations on an emulated cluster.
        int fewestTrips = Integer.MAX_VALUE;
        long read = 0;
        long written = 0;
        for (long id = 1; id <= RUNS; id++) {
            Map<String, Long> reads = commands("reads");
            Map<String, Long> writes = commands("writes");
            trips = 0;
            operation.accept(id);
            fewestTrips = Math.min(fewestTrips, trips);
            read += commands("reads").entrySet().stream()
                    .filter(shard -> shard.getValue() - reads.get(shard.getKey()) > background)
                    .count();
            written += commands("writes").entrySet().stream()
                    .filter(shard -> shard.getValue() > writes.get(shard.getKey()))
                    .count();
        }
        System.out.printf(
                "%s: %d trips, reads on %.1f shards, writes on %.1f%n",
                name, fewestTrips, (double) read / RUNS, (double) written / RUNS);
    }

    private Map<String, Long> commands(String sort) {
        return routers.byShard("latencyStats", "latencyStats", sort, "ops");
    }

    private Map<String, Long> writtenRows() {
        Map<String, Long> rows = new TreeMap<>();
        for (Document shard : routers.admin(new Document("listShards", 1)).getList("shards", Document.class)) {
            try (MongoClient direct =
                    MongoClients.create("mongodb://" + shard.getString("host").split("/", -1)[1])) {
                rows.put(
                        shard.getString("_id"),
                        direct.getDatabase("admin")
                                .runCommand(new Document("serverStatus", 1))
                                .getEmbedded(List.of("opcounters", "update"), Number.class)
                                .longValue());
            }
        }
        return rows;
    }
}
