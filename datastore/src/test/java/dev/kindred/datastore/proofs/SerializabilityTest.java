package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SerializabilityTest {
    @ParameterizedTest
    @EnumSource(Backend.class)
    void sixteenThreadsLeaveASerializableHistory(Backend backend) {
        int count = Proofs.size(30, 600);
        try (TestStore store = backend.create();
                Datastore datastore = Datastore.open(store.url())) {
            Bank.setUp(datastore);
            List<String> history = Collections.synchronizedList(new ArrayList<>());
            if (backend.isRemote()) {
                CompletableFuture<List<String>> other = CompletableFuture.supplyAsync(
                        () -> Jvm.run(Jvm.command(Bank.class, store.url(), "there", 8, count)));
                Threads.await(() -> other.isDone() || datastore.count(Query.kind("List")) > 0);
                Bank.work(datastore, "here", 8, count, history::add);
                history.addAll(other.join());
            } else {
                Bank.work(datastore, "here", 16, count, history::add);
            }
            assertThat(history).hasSize(16 * count).allMatch(line -> line.startsWith("ok"));
            History.verify(datastore, history);
            assertThat(datastore.list(Query.kind("Item").keysOnly()).stream()
                            .map(item -> item.key().id())
                            .toList())
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theHistoryCheckFindsWriteSkew() {
        try (TestStore store = Backend.MEMORY.create();
                Datastore datastore = store.open()) {
            Bank.setUp(datastore);
            datastore.put(Entity.builder(Key.of("List", "L0"))
                    .set("tokens", List.of("a"))
                    .build());
            datastore.put(Entity.builder(Key.of("List", "L1"))
                    .set("tokens", List.of("b"))
                    .build());
            History.verify(datastore, List.of("ok a 0 0 0 L0 L0=0 L1=0", "ok b 0 0 0 L1 L1=0 L0=1"));
            assertThatThrownBy(() ->
                            History.verify(datastore, List.of("ok a 0 0 0 L0 L0=0 L1=0", "ok b 0 0 0 L1 L1=0 L0=0")))
                    .hasMessageContaining("cycle");
        }
    }
}
