package dev.kindred.datastore.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindred.datastore.Backup;
import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexStatus;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.Query;
import dev.kindred.datastore.Sort;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.Soundness;
import dev.kindred.datastore.testing.TestStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Bulk work on a store that takes only so many rows in one commit. */
class OversizedBatchTest {
    private static final int ENTITIES = 1_200;
    private static final Query ITEMS = Query.kind("Item");

    private final Store rows = Backend.MEMORY.create().openRaw();
    private final AtomicInteger refusals = new AtomicInteger();

    @AutoClose
    private final Datastore datastore = Engine.open(
            new Store() {
                @Override
                public Snapshot snapshot() {
                    return rows.snapshot();
                }

                @Override
                public boolean commit(Batch batch) {
                    if (batch.writes().size() > 100) {
                        refusals.incrementAndGet();
                        throw new OversizedBatchException("Write less at a time.", new TimeoutException());
                    }
                    return rows.commit(batch);
                }

                @Override
                public void close() {
                    rows.close();
                }
            },
            TestStore.SETTINGS);

    private static List<Entity> items() {
        return IntStream.rangeClosed(1, ENTITIES)
                .mapToObj(i -> Entity.builder(Key.of("Item", i))
                        .set("a", i % 7)
                        .set("b", i)
                        .build())
                .toList();
    }

    @Test
    void aRestoreAndAnIndexGoOnInSmallerSteps() {
        ByteArrayOutputStream export = new ByteArrayOutputStream();
        try (Datastore source = Backend.MEMORY.create().open()) {
            source.putAll(items());
            Backup.export(source, export);
        }
        assertThat(Backup.restore(datastore, new ByteArrayInputStream(export.toByteArray())))
                .isEqualTo(new BulkLoad.Report(ENTITIES, 0));
        assertThat(datastore.list(ITEMS)).isEqualTo(items());
        assertThat(refusals.getAndSet(0)).as("each refusal may take a minute").isBetween(1, 4);

        datastore.declare(Index.of("Item", Sort.asc("a"), Sort.desc("b")));
        datastore.awaitIndexes();
        assertThat(datastore.indexes()).isNotEmpty().allMatch(index -> index.state() == IndexStatus.State.READY);
        assertThat(refusals.get()).isBetween(1, 4);
        Soundness.assertSound(datastore);
    }

    @Test
    void aTransactionIsNeverSplit() {
        assertThatThrownBy(() -> datastore.putAll(items())).hasMessage("Write less at a time.");
        assertThat(datastore.count(ITEMS)).isZero();
    }
}
