package dev.kindred.datastore.internal.commit;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The chunks of the entities that one commit deletes. A database copies what a transaction deletes, which for a blob may
 * be gigabytes. So past the first few the commit only notes them, and small commits delete them afterwards. Without a
 * head nobody reads them.
 */
public final class OrphanChunks {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final int CHUNKS_PER_COMMIT = 16;
    private static final int ATTEMPTS = 10;

    private final List<Row> notes = new ArrayList<>();
    private int deletedAtOnce;

    /** Has the batch delete a head's chunks, now or later. */
    void delete(Row head, Batch batch) {
        int count = Bodies.chunkCount(head.value());
        if (deletedAtOnce + count <= CHUNKS_PER_COMMIT) {
            deletedAtOnce += count;
            deleteChunks(head.key(), 0, count, batch);
        } else {
            Row note = new Row(
                    Layout.orphanNote(head.key(), Bodies.version(head.value())),
                    new ByteWriter().varint(count).toArray());
            batch.put(note.key(), note.value());
            notes.add(note);
        }
    }

    static void deleteChunks(byte[] headRow, int from, int to, Batch batch) {
        for (int number = from; number < to; number++) {
            batch.delete(Layout.chunk(headRow, number));
        }
    }

    /** Takes up, in the background, what other processes have noted and not finished. */
    public static void resume(Store store, Scheduler scheduler) {
        OrphanChunks found = new OrphanChunks();
        try (Snapshot snapshot = store.briefSnapshot()) {
            found.notes.addAll(snapshot.scan(Range.prefixed(Layout.orphanChunks())));
        }
        if (!found.notes.isEmpty()) {
            scheduler.soon(() -> found.reclaim(store, scheduler));
        }
    }

    /** Deletes the noted chunks, once their batch is committed. A failure leaves them to {@link #resume}. */
    void reclaim(Store store, Scheduler scheduler) {
        try {
            for (int from = 0, to = 0; from < notes.size() && !scheduler.isClosed(); from = to) {
                for (int chunks = 0; to < notes.size() && chunks < CHUNKS_PER_COMMIT; to++) {
                    chunks += countIn(notes.get(to));
                }
                for (int attempt = 1; !tryToReclaim(notes.subList(from, to), store); attempt++) {
                    if (attempt == ATTEMPTS) {
                        throw new StoreException("Their keys keep being written.");
                    }
                    Retry.pause(attempt);
                }
            }
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.INFO, "The space of deleted entities will be freed at the next start", e);
        }
    }

    private static int countIn(Row note) {
        return new ByteReader(note.value()).smallVarint();
    }

    /** A new entity may have taken the key, and with it the first chunks. */
    private static boolean tryToReclaim(List<Row> some, Store store) {
        List<byte[]> headRows =
                some.stream().map(note -> Layout.headOfOrphanNote(note.key())).toList();
        List<byte @Nullable []> heads;
        try (Snapshot snapshot = store.briefSnapshot()) {
            heads = snapshot.getAll(headRows);
        }
        Batch batch = new Batch();
        for (int i = 0; i < some.size(); i++) {
            byte[] head = heads.get(i);
            batch.expect(headRows.get(i), head == null ? null : Bodies.versionPrefix(Bodies.version(head)));
            deleteChunks(headRows.get(i), head == null ? 0 : Bodies.chunkCount(head), countIn(some.get(i)), batch);
            batch.delete(some.get(i).key());
        }
        return store.commit(batch);
    }
}
