package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.*;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Finds out what became of a record whose reply was lost. Its absence proves nothing, since it may still be on its way. So
 * that way is closed first: the {@link Tail} is cleared, or else the record's number is contested.
 */
record LostReplies(Store store, Environment environment, Bounds bounds) {
    private enum Finding {
        LANDED,
        NOT_LANDED,
        UNDECIDED,
        TRIMMED
    }

    /** Commits what only prepares for a record. Its outcome is not worth settling, and is not the record's. */
    static boolean commitBeforehand(Store store, Batch batch) {
        try {
            return store.commit(batch);
        } catch (UnknownOutcomeException e) {
            throw new StoreException(
                    "The database did not answer before the commit was sent, so nothing was committed.");
        }
    }

    /** @param control the one before the record */
    boolean hasLanded(JournalRecord record, Batch sent, Control control, UnknownOutcomeException lost) {
        if (Tail.fences(sent)) {
            return settle(() -> fence(record, sent.placement() == null ? 1 : Placement.PLACES), lost);
        }
        // A copy would land without the application's SQL.
        Batch contender = sent.joined() == null
                ? sent
                : JournalRecord.emptyAfter(
                                record.number() - 1, record.previousId(), record.author(), control, environment)
                        .appendTo(new Batch());
        return settle(() -> contest(record, contender), lost);
    }

    private Finding fence(JournalRecord record, int places) {
        boolean cleared = store.commit(Tail.clearing());
        return find(record, places, cleared);
    }

    private Finding contest(JournalRecord record, Batch contender) {
        boolean unused = store.commit(contender);
        return find(record, 1, false);
    }

    /** @param fenced whether the record can no longer land, though a number be free */
    private Finding find(JournalRecord record, int places, boolean fenced) {
        List<List<Row>> headers = store.readOnce(LongStream.range(record.number() - 1, record.number() + places)
                .mapToObj(number -> Range.only(JournalRows.header(number)))
                .toList());
        if (headers.stream().flatMap(List::stream).anyMatch(header -> JournalRecord.idOf(header) == record.id())) {
            return Finding.LANDED;
        }
        // Trimming goes from the front, so the first of the numbers that is left shows that all after it are.
        if (headers.get(0).isEmpty() && headers.get(1).isEmpty()) {
            return Finding.TRIMMED;
        }
        return fenced || (places == 1 && !headers.get(1).isEmpty()) ? Finding.NOT_LANDED : Finding.UNDECIDED;
    }

    private boolean settle(Supplier<Finding> attempt, UnknownOutcomeException lost) {
        long start = environment.nanos();
        for (long pause = bounds.shortestPause();
                environment.nanos() - start < bounds.longestOutage() && !Deadline.hasPassed();
                pause = Math.min(2 * pause, bounds.lease())) {
            try {
                Finding finding = attempt.get();
                if (finding == Finding.TRIMMED) {
                    break;
                }
                if (finding != Finding.UNDECIDED) {
                    return finding == Finding.LANDED;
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
