package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this process up with the journal. All that it knows is one immutable {@link Progress}.
 *
 * <p>A poll reads the newest known record again, and all after it. If that record is gone or another has its number, the
 * process has slept through a trim or the database has gone back in time, and it starts anew from the marker. Threads
 * share a poll, provided that it was sent after they asked. Several polls may be under way, but only one starts anew.
 */
final class Follower {
    private static final int PAGE_ROWS = 128;
    private static final int RECENT_RECORDS = 256;

    /**
     * When a request was sent whose answer showed that the journal had nothing newer.
     *
     * @param ticket counts this process's requests
     */
    record Confirmation(long ticket, long nanos, long millis) {}

    /**
     * @param controlSince when this process first saw the present control
     * @param pinningSince when it first saw the pinning that has lasted since
     * @param confirmation null until the state is known to have been the newest
     * @param headHasData whether the newest record holds anything that a trim should erase
     * @param headInTail whether its append has put it in the {@link Tail}
     */
    record Progress(
            Overlay overlay,
            RowCache cache,
            Control control,
            long controlSince,
            long pinningSince,
            @Nullable Confirmation confirmation,
            boolean headHasData,
            boolean headInTail) {
        Progress with(Overlay next, @Nullable Confirmation confirmed) {
            return new Progress(next, cache, control, controlSince, pinningSince, confirmed, headHasData, headInTail);
        }

        boolean isConfirmedAfter(long ticket) {
            return confirmation != null && confirmation.ticket > ticket;
        }
    }

    /** The journal has been switched off, and the ordinary rows are all there is. */
    static final class Ended extends StoreException {
        private static final long serialVersionUID = 1;

        Ended() {
            super("The store's journal has been switched off meanwhile. Run the work again.");
        }
    }

    private record PollFailure(long ticket, StoreException cause) {}

    private final Store store;
    private final Environment environment;
    private final Bounds bounds;
    private final CombiningLock polling;
    private final PollLanes lanes;
    private final Gaps gaps;

    /** The ids of the state's newest records, by number. They tell whether a late answer is of the same chain. */
    private final long[] recentIds = new long[RECENT_RECORDS];

    private final BiConsumer<Progress, JournalRecord> listener;
    private final AtomicLong tickets = new AtomicLong();
    private volatile Progress state;
    private volatile @Nullable PollFailure failure;
    private volatile byte[] waiting = ByteArrays.EMPTY;
    private volatile boolean ended;
    private volatile boolean rewound;
    private volatile long startAge;
    private volatile long polledAt;

    /** @param listener hears of each record, with the state before it */
    Follower(
            Store store,
            Environment environment,
            Bounds bounds,
            Gaps gaps,
            BiConsumer<Progress, JournalRecord> listener) {
        this.gaps = gaps;
        this.store = store;
        this.environment = environment;
        this.bounds = bounds;
        this.listener = listener;
        this.polling = new CombiningLock(environment);
        this.lanes = new PollLanes(environment);
        this.state = atMarker();
        this.polledAt = environment.nanos();
    }

    Progress state() {
        return state;
    }

    boolean hasEnded() {
        return ended;
    }

    /** The {@linkplain #ageOf age} of the record that it last started from. */
    long startAge() {
        return startAge;
    }

    /**
     * How long ago a record was written, if that was surely long ago; and else 0. Processes that each live for a moment
     * would otherwise never see a record grow old, and so never apply or trim one.
     */
    private long ageOf(JournalRecord record) {
        long age = TimeUnit.MILLISECONDS.toNanos(environment.millis() - record.millis());
        return age > bounds.certainAge() ? age : 0;
    }

    /**
     * Hears of a marker that was read after an overlay was known. If it is older, the database has lost some of the applying
     * and perhaps no record, which no poll would notice.
     */
    synchronized void noteMarker(@Nullable Marker marker, Overlay known) {
        if (marker != null && marker.applied() < Math.min(known.floor(), state.overlay.floor())) {
            rewound = true;
            state = state.with(state.overlay, null);
        }
    }

    /** The value of {@link JournalRows#WAITING} at the last poll. */
    byte[] waiting() {
        return waiting;
    }

    /** When the last poll that reached the end was sent. */
    long polledAt() {
        return polledAt;
    }

    /** Requests that are sent from now on have greater tickets. */
    long ticket() {
        return tickets.get();
    }

    /** To be called just before a request is sent. */
    Confirmation sending() {
        return new Confirmation(tickets.incrementAndGet(), environment.nanos(), environment.millis());
    }

    /** Lets the threads that one commit has served share their next poll too. */
    void expectPolls(int threads, long tripNanos) {
        polling.gathering.expect(threads, tripNanos);
    }

    /** Hears that this thread's commit is over. If it is back at once, it shares its poll with the others of its group, unless one is under way. */
    void noteCommitted() {
        if (!polling.isTaken()) {
            lanes.noteCommitted();
        }
    }

    Progress poll() {
        return confirmedAfter(ticket());
    }

    /** A state that holds every record from before the ticket was drawn. */
    Progress confirmedAfter(long ticket) {
        if (!state.isConfirmedAfter(ticket) && !ended && !rewound && lanes.tryRun(this::readOn)) {
            polling.wakeAll();
        }
        for (; ; ) {
            Progress known = state;
            PollFailure last = failure;
            if (known.isConfirmedAfter(ticket)) {
                lanes.noteServed();
                return known;
            }
            if (ended) {
                throw new Ended();
            }
            if (last != null && last.ticket > ticket) {
                throw new StoreException(String.valueOf(last.cause.getMessage()), last.cause);
            }
            polling.share(() -> state.isConfirmedAfter(ticket) || !Objects.equals(failure, last), this::catchUp);
        }
    }

    private void catchUp() {
        long first = ticket() + 1;
        try {
            while (rewound || !readOn()) {
                Progress anew = atMarker();
                synchronized (this) {
                    state = anew;
                    Arrays.fill(recentIds, 0);
                    rewound = false;
                }
            }
        } catch (Ended e) {
            throw e;
        } catch (StoreException e) {
            // Those who wait would otherwise each sit out the same timeout in turn. A time limit is the caller's own.
            failure = Deadline.hasPassed() ? failure : new PollFailure(first, e);
            throw e;
        }
    }

    /** Reads to the end of the journal. False if the chain is broken. */
    private boolean readOn() {
        Overlay known = state.overlay;
        long head = known.head();
        long headId = known.headId();
        List<byte[]> parts = new ArrayList<>();
        Range rest = Range.between(JournalRows.header(head), JournalRows.AFTER_WAITING)
                .first(PAGE_ROWS);
        for (boolean first = true; ; first = false) {
            Confirmation confirmation = sending();
            // Each further page would miss a trim that reached the record before it, so that record comes along.
            List<List<Row>> answer =
                    store.readOnce(first ? List.of(rest) : List.of(Range.only(JournalRows.header(head)), rest));
            lanes.noteTrip(environment.nanos() - confirmation.nanos);
            List<Row> anchor = answer.get(0);
            if (anchor.isEmpty()
                    || !Arrays.equals(anchor.get(0).key(), JournalRows.header(head))
                    || JournalRecord.idOf(anchor.get(0)) != headId) {
                return false;
            }
            List<Row> page = answer.get(answer.size() - 1);
            for (Row row : page.subList(first ? 1 : 0, page.size())) {
                if (Arrays.equals(row.key(), JournalRows.WAITING)) {
                    waiting = row.value();
                } else if (!JournalRows.isHeader(row.key())) {
                    parts.add(row.value());
                } else {
                    JournalRecord record = JournalRecord.read(row, parts).readAfter(headId);
                    if (record.number() > head + 1) {
                        gaps.closeAfter(head, headId);
                        return readOn();
                    }
                    if (record.previousId() != headId) {
                        throw new StoreException("The journal's chain is broken at record " + record.number()
                                + ". Restore the table from a dump.");
                    }
                    take(record, null);
                    parts.clear();
                    head = record.number();
                    headId = record.id();
                }
            }
            if (page.size() < PAGE_ROWS || Arrays.equals(page.get(PAGE_ROWS - 1).key(), JournalRows.WAITING)) {
                polledAt = confirmation.nanos;
                confirm(confirmation, head, headId);
                return true;
            }
            rest = rest.after(page.get(PAGE_ROWS - 1).key());
            if (state.overlay.bytes() > bounds.unappliedBytes()) {
                dropApplied(marker());
            }
        }
    }

    private Progress atMarker() {
        for (Marker before = null; ; ) {
            Marker marker = marker();
            List<Row> header = store.readOnce(List.of(Range.only(JournalRows.header(marker.applied()))))
                    .get(0);
            if (!header.isEmpty()) {
                JournalRecord record = JournalRecord.read(header.get(0), null);
                startAge = ageOf(record);
                return startingAt(record, environment.nanos(), null);
            }
            if (marker.equals(before)) {
                throw new StoreException("The journal lacks record " + marker.applied()
                        + ", which its marker names. Restore the table from a dump.");
            }
            before = marker;
        }
    }

    private Progress startingAt(JournalRecord record, long pinningSince, @Nullable Confirmation confirmation) {
        return new Progress(
                Overlay.emptyAt(record.number(), record.id()),
                new RowCache(bounds.cacheBytes(), record.number()),
                record.control(),
                environment.nanos(),
                pinningSince,
                confirmation,
                record.sort() == JournalRecord.RecordType.COMMITS,
                record.inTail());
    }

    Marker marker() {
        Marker marker = Marker.read(store);
        if (marker == null) {
            end();
            throw new Ended();
        }
        return marker;
    }

    synchronized void end() {
        ended = true;
        state = state.with(state.overlay, null);
    }

    /**
     * Takes a record that is in the journal, unless it has been taken already.
     *
     * @param confirmation when it was sent, if this process appended it
     */
    synchronized void take(JournalRecord record, @Nullable Confirmation confirmation) {
        Progress before = state;
        if (record.number() == before.overlay.head() + 1 && record.previousId() == before.overlay.headId()) {
            long now = environment.nanos();
            long pinningSince = before.control.pinning() ? before.pinningSince : now;
            long seen = before.confirmation == null ? now - ageOf(record) : now;
            listener.accept(before, record);
            recentIds[(int) (before.overlay.head() % RECENT_RECORDS)] = record.previousId();
            state = record.sort() == JournalRecord.RecordType.DIRECT
                    ? startingAt(record, pinningSince, before.confirmation)
                    : new Progress(
                            before.overlay.plus(record.changes(), record.id(), seen, bounds.delay() / 6),
                            before.cache,
                            record.control(),
                            record.control().equals(before.control) ? before.controlSince : now,
                            pinningSince,
                            before.confirmation,
                            !record.changes().isEmpty(),
                            record.inTail());
        }
        if (confirmation != null) {
            confirm(confirmation, record.number(), record.id());
        }
    }

    /** Notes that a record was the newest after a request was sent, provided that the state has that very record. */
    private synchronized void confirm(Confirmation confirmation, long number, long id) {
        long known =
                number == state.overlay.head() ? state.overlay.headId() : recentIds[(int) (number % RECENT_RECORDS)];
        if (known == id && !ended && !state.isConfirmedAfter(confirmation.ticket)) {
            state = state.with(state.overlay, confirmation);
        }
    }

    synchronized void forgetRows() {
        state = new Progress(
                state.overlay,
                new RowCache(bounds.cacheBytes(), state.overlay.floor()),
                state.control,
                state.controlSince,
                state.pinningSince,
                state.confirmation,
                state.headHasData,
                state.headInTail);
    }

    /** Moves what the table has in full from the overlay into the cache. */
    void dropApplied(Marker marker) {
        Progress known = state;
        long last = known.overlay.floor();
        for (Overlay.Run run : known.overlay.runs()) {
            if (run.last() <= marker.applied()) {
                known.cache.fold(run);
                last = run.last();
            }
        }
        synchronized (this) {
            if (state.cache.equals(known.cache)) {
                state = state.with(state.overlay.after(last), state.confirmation);
            }
        }
    }
}
