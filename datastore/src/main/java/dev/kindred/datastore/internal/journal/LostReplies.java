package dev.kindred.datastore.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.*;
import java.util.List;

/**
 * Finds out what became of a record whose reply was lost. Its absence proves nothing, since it may still be on its way. So
 * each number that it could get is contested, and whichever record has that number decides.
 */
record LostReplies(Store store, Environment environment, Bounds bounds) {
    /** @param control the one before the record */
    boolean hasLanded(JournalRecord record, Batch sent, Control control, UnknownOutcomeException lost) {
        long start = environment.nanos();
        Placement placement = sent.placement();
        // A copy could land beside a record that the server numbers, or without the application's SQL.
        boolean repeatable = placement == null && sent.joined() == null;
        long previousId = record.previousId();
        for (int place = 0; place < (placement == null ? 1 : Placement.PLACES); place++) {
            long number = record.number() + place;
            Batch contender = repeatable
                    ? sent
                    : JournalRecord.emptyAfter(number - 1, previousId, record.author(), control, environment)
                            .appendTo(new Batch());
            Row winner = contest(number, contender, start, lost);
            previousId = JournalRecord.idOf(winner);
            if (previousId == record.id()) {
                return true;
            }
            if (placement != null && !placement.canPass(winner.value())) {
                break;
            }
        }
        return false;
    }

    /** Gives the header that has the number afterwards. */
    private Row contest(long number, Batch contender, long start, UnknownOutcomeException lost) {
        byte[] key = JournalRows.header(number);
        for (long pause = bounds.shortestPause();
                environment.nanos() - start < bounds.longestOutage() && !Deadline.hasPassed();
                pause = Math.min(2 * pause, bounds.lease())) {
            try {
                if (store.commit(contender)) {
                    return new Row(key, requireNonNull(contender.writes().get(key)));
                }
                List<List<Row>> headers =
                        store.readOnce(List.of(Range.only(key), Range.only(JournalRows.header(number - 1))));
                if (!headers.get(0).isEmpty()) {
                    return headers.get(0).get(0);
                }
                if (headers.get(1).isEmpty()) {
                    break;
                }
            } catch (StoreException | UnknownOutcomeException e) {
                if (lost.getSuppressed().length == 0) {
                    lost.addSuppressed(e);
                }
            }
            environment.sleep(Deadline.cap(pause));
        }
        throw lost;
    }
}
