package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Store;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the race for the journal's next number fair and cheap. A process that keeps losing asks the others to pause. One that
 * writes without pause, in a crowd, rests while the others have their turns: most of their attempts would otherwise be in vain.
 *
 * <p>All of it is advice. Only {@link #note} may be called outside the appender's lock.
 */
final class Contention {
    private static final int LOSSES_BEFORE_ASKING = 8;

    /** In attempts. The others hear of a request at their next poll, and the asker then needs a poll and a try. */
    private static final int WAY = 6;

    /** In attempts. Longer turns gain no more throughput, and lengthen the rest. */
    private static final int LONGEST_TURN = 16;

    /** In attempts. A longer gap between two appends is a pause. */
    private static final int LONGEST_GAP = 4;

    /** So many appends follow each other by chance, under a moderate load. */
    private static final int CHANCE_STREAK = 2;

    private final Store store;
    private final long self;
    private final Environment environment;
    private final Bounds bounds;
    private final Map<Long, Long> lastRecordOfRival = new ConcurrentHashMap<>();
    private byte[] heeded = ByteArrays.EMPTY;
    private long contendedUntil;
    private long crowdedUntil;
    private long lastWin;
    private int streak;

    Contention(Store store, long self, Environment environment, Bounds bounds) {
        this.store = store;
        this.self = self;
        this.environment = environment;
        this.bounds = bounds;
        this.contendedUntil = environment.nanos();
        this.crowdedUntil = contendedUntil;
        this.lastWin = contendedUntil;
    }

    void note(JournalRecord record) {
        if (record.author() != self && lastRecordOfRival.put(record.author(), environment.nanos()) == null) {
            forgetQuietRivals();
        }
    }

    private void forgetQuietRivals() {
        long now = environment.nanos();
        lastRecordOfRival.values().removeIf(last -> now - last > bounds.lease());
    }

    /** Hears that another process had taken the number that this one went for. */
    void noteRace() {
        contendedUntil = environment.nanos() + bounds.lease();
    }

    /** Hears that this process's record has gone behind some others. */
    void notePassed(int records) {
        noteRace();
        crowdedUntil = environment.nanos() + (records > 1 ? bounds.tick() : 0);
    }

    /** Whether the next record is all but sure to go behind others. */
    boolean isCrowded() {
        return environment.nanos() - crowdedUntil < 0;
    }

    /** Whether there has been such a race of late. */
    boolean isRecent() {
        return environment.nanos() - contendedUntil < 0;
    }

    /** @param start when the first attempt at this append began */
    void won(long start, long attemptNanos) {
        streak = start - lastWin < LONGEST_GAP * attemptNanos ? Math.min(LONGEST_TURN, streak + 1) : streak / 2;
        lastWin = environment.nanos();
    }

    /**
     * Hears of one more loss in a row, and may wait.
     *
     * @return whether to poll before the next attempt. After one loss, trying at once is a trip ahead of the winner
     */
    boolean lost(int losses, long attemptNanos) {
        noteRace();
        // Rivals whose records the server numbers never lose, and so never rest.
        if (losses % (store.heedsPlacements() ? LOSSES_BEFORE_ASKING / 2 : LOSSES_BEFORE_ASKING) == 0) {
            askForWay(attemptNanos);
        } else if (losses % 2 == 0) {
            rest(attemptNanos);
        }
        return losses % 2 == 0;
    }

    /** Two processes take turns by themselves, so the first rival is not counted. */
    private void rest(long attemptNanos) {
        forgetQuietRivals();
        long turn = Math.max(0, streak - CHANCE_STREAK) * attemptNanos;
        long half = Math.min(bounds.tick(), Math.max(0, lastRecordOfRival.size() - 1) * turn) / 2;
        long rest = half + Math.floorMod(environment.random(), half + 1);
        // A commit with a time limit keeps half of it for its attempts.
        environment.sleep(Deadline.cap(2 * rest) / 2);
    }

    /** A process that appends without pause wins every race against one that has to poll first. */
    private void askForWay(long attemptNanos) {
        heeded = new ByteWriter()
                .bigEndian(environment.random(), Long.BYTES)
                .varint(attemptNanos)
                .toArray();
        boolean unused = LostReplies.commitBeforehand(
                store,
                new Batch().alone().expect(JournalRows.MARKER, ByteArrays.EMPTY).put(JournalRows.WAITING, heeded));
    }

    /** @param request the value of {@link JournalRows#WAITING} */
    void makeWay(byte[] request) {
        if (request.length > 0 && !Arrays.equals(request, heeded)) {
            heeded = request;
            long attempt = new ByteReader(request, Long.BYTES).varint();
            environment.sleep(Deadline.cap(Math.min(bounds.tick(), WAY * attempt)));
        }
    }
}
