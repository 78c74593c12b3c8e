package dev.kindred.datastore.spi;

import dev.kindred.datastore.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** An ordered map of bytes to bytes. Keys compare as unsigned bytes. Safe for use by many threads. */
public interface Store extends AutoCloseable {
    /** The longest key that every supported database can index. */
    int MAX_KEY_BYTES = 2_680;

    /** The largest value; larger content is split over rows by the caller. */
    int MAX_VALUE_BYTES = 1 << 20;

    /** A view that holds every commit acknowledged before this call, and stays fixed from its first read on. */
    Snapshot snapshot();

    /**
     * A snapshot that the caller closes before it does anything else with the store. It never waits for other
     * snapshots to close, so a thread that holds one may call this.
     */
    default Snapshot briefSnapshot() {
        return snapshot();
    }

    /** The rows of some ranges, from a snapshot that lasts for this call alone, and so may take a single round trip. */
    default List<List<Row>> readOnce(List<Range> ranges) {
        try (Snapshot snapshot = briefSnapshot()) {
            return snapshot.scanAll(ranges);
        }
    }

    /** The rows of the ranges that were asked for, and what else was read from the same snapshot. */
    record Answer(List<List<Row>> rows, ReadAheadBuffer ahead) {}

    /** As {@link #readOnce(List)}, with whatever some hints bring along in that round trip. */
    default Answer readOnce(List<Range> ranges, Consumer<ReadAhead> hints) {
        return new Answer(readOnce(ranges), new ReadAheadBuffer());
    }

    /**
     * Applies the whole batch durably, or none of it.
     *
     * @return false if nothing was written, because a condition failed or the batch lost a race for its rows
     * @throws UnknownOutcomeException if the batch may or may not have been applied
     * @throws OversizedBatchException if the store has limits of its own, and the batch is past them
     */
    boolean commit(Batch batch);

    /** Whether it heeds a batch's {@link Placement}, at least where no time limit applies. */
    default boolean heedsPlacements() {
        return false;
    }

    /** Closes a snapshot and commits, which may spare a round trip. */
    default boolean commitAfter(Snapshot finished, Batch batch) {
        finished.close();
        return commit(batch);
    }

    /** The SQL database that the store lies in, if it lies in one. */
    default Optional<DataSource> dataSource() {
        return Optional.empty();
    }

    /** Begins a transaction in the store's {@linkplain #dataSource database}.
     *
     * @param besideSnapshot whether the thread may want a snapshot meanwhile. It then never waits for one while it holds the locks of its SQL */
    default SqlTransaction beginSql(boolean besideSnapshot) {
        throw new StoreException(
                "The store does not lie in an SQL database, so no SQL can join its transactions. Keep it in the database that has your tables, or run the SQL outside the transaction.");
    }

    /** Whether other processes may write to it. */
    default boolean isShared() {
        return true;
    }

    /** Whether a new store should get a journal: where each read and commit crosses a network to one server. */
    default boolean suitsJournal() {
        return false;
    }

    @Override
    void close();
}
