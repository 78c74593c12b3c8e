package dev.kindred.datastore.proofs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Jvm;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Histories under locks and at each level. The second half of the threads is another datastore; at full length, another process. */
@ParameterizedClass
@EnumSource(Backend.class)
class LevelHistoriesTest {
    @Parameter
    Backend backend;

    @ParameterizedTest
    @EnumSource
    void eachWayKeepsItsPromise(Registers way) {
        int count = Proofs.size(6, 200);
        try (TestStore store = backend.create();
                Datastore datastore = store.open()) {
            Bank.setUp(datastore);
            List<String> history = Collections.synchronizedList(new ArrayList<>());
            CompletableFuture<Void> other = CompletableFuture.runAsync(
                    () -> {
                        if (Proofs.LONG && backend.isRemote()) {
                            history.addAll(Jvm.run(Jvm.command(Registers.class, store.url(), way, 8, count)));
                        } else {
                            try (Datastore second =
                                    backend == Backend.FILE ? datastore.joining(() -> null) : store.open()) {
                                way.work(second, "there", 8, count, history::add);
                            }
                        }
                    },
                    work -> new Thread(work).start());
            Threads.await(() -> !Proofs.LONG || other.isDone() || datastore.count(Query.kind("List")) > 0);
            way.work(datastore, "here", 8, count, history::add);
            other.join();

            assertThat(history).hasSize(16 * count);
            if (way == Registers.READ_COMMITTED) {
                History.verifyNoLostUpdate(datastore, history);
            } else {
                History.verify(datastore, history);
            }
        }
    }
}
