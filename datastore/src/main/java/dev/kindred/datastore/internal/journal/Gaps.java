package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Store;
import java.util.HexFormat;
import java.util.List;

/**
 * Deals with a record that is missing before a later one. MariaDB does not take a snapshot in one instant: of two commits that
 * are both under way, it may show the second alone. A poll then only has to look again, but a dump keeps the gap.
 *
 * <p>The missing commit had not returned when the dump began, and the records after it were drafted without it. So they stand
 * with an empty record in its place.
 *
 * @param mayWrite false for a process that must only read
 */
record Gaps(Store store, long self, Environment environment, Bounds bounds, boolean mayWrite) {
    /** Returns when it is worth reading on from a record again. */
    void closeAfter(long head, long headId) {
        Range rest = Range.between(JournalRows.header(head + 1), JournalRows.WAITING);
        for (long start = environment.nanos(); ; environment.sleep(bounds.shortestPause())) {
            List<Row> later =
                    store.readOnce(List.of(rest.first(Placement.PLACES))).get(0);
            if (later.isEmpty() || Placement.numberOf(later.get(0).key()) == head + 1) {
                return;
            }
            if (environment.nanos() - start > bounds.lease()) {
                fill(head, headId, later);
                return;
            }
            CombiningLock.requireTimeLeft();
        }
    }

    private void fill(long head, long headId, List<Row> later) {
        // The rows after a trim are no gap, and the next poll notices that.
        if (store.readOnce(List.of(Range.only(JournalRows.header(head)))).get(0).isEmpty()) {
            return;
        }
        if (!later.stream().allMatch(row -> JournalRows.isHeader(row.key()) && JournalRecord.basisOf(row) <= head)) {
            throw new StoreException(
                    "The journal lacks record " + (head + 1) + ", on which later ones depend. " + wayOut(head));
        }
        if (!mayWrite) {
            throw new StoreException(
                    "The store was restored from a dump that caught a commit under way. Open it once with kindred.background_writes=true, which mends that. On the command line that is --set background_writes=true.");
        }
        try {
            boolean unused = store.commit(JournalRecord.emptyAfter(head, headId, self, Control.FREE, environment)
                    .appendTo(new Batch()));
        } catch (UnknownOutcomeException e) {
            throw new StoreException("The database did not answer while the journal was being mended.", e);
        }
    }

    /**
     * A record that is committed with the application's SQL may be in a dump without the one that it was drafted from. To drop
     * it leaves that SQL behind, so only the user can decide that.
     */
    private String wayOut(long head) {
        Marker marker = Marker.read(store);
        if (marker == null || marker.reached() > head) {
            return "Restore the table from a dump.";
        }
        HexFormat hex = HexFormat.of();
        return "Restore the table from another dump, or give up the later commits: stop all processes, and on MySQL or MariaDB"
                + " delete the table's rows WHERE k BETWEEN x'" + hex.formatHex(JournalRows.start(head + 1))
                + "' AND x'"
                + hex.formatHex(JournalRows.WAITING) + "'. What those commits wrote to other tables stays.";
    }
}
