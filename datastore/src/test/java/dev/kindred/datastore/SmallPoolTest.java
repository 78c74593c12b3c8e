package dev.kindred.datastore;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What Kindred's own pool must neither do nor tell. */
class SmallPoolTest {
    @Test
    void generatingIdsBesideRejectedCommitsDoesNotStall() {
        try (TestStore store = Backend.H2.create();
                Datastore datastore = Datastore.open(
                        store.url(), Settings.from(Map.of("kindred.connections", 3, "kindred.sync", false)))) {
            Key read = datastore.put(Entity.builder(Key.of("Read", 1)).build());
            AtomicInteger names = new AtomicInteger();
            // Each new property changes the catalog, which rejects the commits under way without a conflict.
            Threads.run(
                    12,
                    () -> IntStream.range(0, 20)
                            .forEach(i -> datastore.runInTransaction(transaction -> {
                                assertThat(transaction.get(read)).isPresent();
                                transaction.put(Entity.builder(Key.incomplete("Made"))
                                        .set("p" + names.incrementAndGet() / 4, i)
                                        .build());
                            })));
            assertThat(datastore.count(Query.kind("Made"))).isEqualTo(240);
        }
    }

    @Test
    void noPasswordReachesTheDebugLogOrAMessage() {
        List<String> logged = Collections.synchronizedList(new ArrayList<>());
        Handler handler = new Handler() {
            @Override
            public void publish(java.util.logging.LogRecord record) {
                logged.add(record.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        Logger pool = Logger.getLogger("com.zaxxer.hikari");
        pool.setLevel(Level.ALL);
        pool.addHandler(handler);
        try (TestStore store = Backend.H2.create()) {
            Datastore.open(store.url() + ";USER=owner;PASSWORD=first-secret").close();
            assertThatThrownBy(() -> Datastore.open(store.url() + ";USER=owner;PASSWORD=other&secret"))
                    .isInstanceOf(StoreException.class)
                    .hasMessageNotContaining("secret");
        } finally {
            pool.removeHandler(handler);
            pool.setLevel(null);
        }
        assertThat(List.copyOf(logged)).isNotEmpty().noneMatch(line -> line.contains("secret"));
    }
}
