package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.journal.Follower.Progress;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Store;

/**
 * The row that names the newest record, or is cleared. Where the store heeds {@linkplain Placement placements}, an append
 * checks and moves it, which is faster than checking the record before.
 *
 * <p>An append that does not move it clears it first, in a commit of its own. That is the way of one in the application's
 * transaction, which would keep the row's lock after a lost race, and so keep all others waiting.
 */
final class Tail {
    static final byte[] CLEARED = new byte[Placement.MARK_BYTES];

    private final Store store;
    /** The id of the last record behind which an append has failed. If it is still the newest, the tail has been cleared. */
    private long failedBehind;

    Tail(Store store) {
        this.store = store;
    }

    /** Whether a record that is committed with these other rows moves the tail. */
    boolean isMovedWith(Batch others) {
        return others.joined() == null && store.heedsPlacements();
    }

    /** Whether the tail has named a state's newest record, and is not known to have been cleared since. */
    boolean names(Progress state) {
        return state.headInTail() && state.overlay().headId() != failedBehind;
    }

    void noteFailure(JournalRecord record) {
        failedBehind = record.previousId();
    }

    /** Adds a record's rows to a batch, with the conditions under which it follows the state. */
    Batch append(JournalRecord record, Progress state, Batch batch) {
        if (!record.inTail()) {
            return record.appendTo(batch);
        }
        batch.alone().put(JournalRows.TAIL, mark(record.number(), record.id()));
        return names(state)
                ? record.writeTo(batch.expect(JournalRows.TAIL, mark(record.number() - 1, record.previousId())))
                : record.appendTo(batch);
    }

    /** Whether a batch relies on the tail, and so can never land once that has been cleared. */
    static boolean fences(Batch batch) {
        return batch.expected().containsKey(JournalRows.TAIL);
    }

    /** A batch that clears the tail, and fails once the journal has been switched off. */
    static Batch clearing() {
        return new Batch().alone().expect(JournalRows.TAIL, ByteArrays.EMPTY).put(JournalRows.TAIL, CLEARED);
    }

    private static byte[] mark(long number, long id) {
        return new ByteWriter(Placement.MARK_BYTES)
                .bigEndian(number, Long.BYTES)
                .bigEndian(id, Long.BYTES)
                .toArray();
    }
}
