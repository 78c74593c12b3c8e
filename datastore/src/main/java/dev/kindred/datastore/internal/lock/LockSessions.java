package dev.kindred.datastore.internal.lock;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.CatalogEditor;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this process's session alive, and ends those of processes that have fallen silent. Clocks decide only when that is
 * done. A holder's commit expects its session's row, so a session that is ended too early loses commits and never data.
 */
final class LockSessions {
    /** The silence after which a session may be ended. */
    private static final Duration EXPIRY = Duration.ofSeconds(10);

    private static final long BEAT_NANOS = EXPIRY.toNanos() / 5;

    /** How long a session that was seen to live is not looked at again. */
    private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** How this process is shown to those who wait for it. */
    static final String PROCESS = "process " + ProcessHandle.current().pid()
            + Optional.ofNullable(System.getenv("HOSTNAME")).map(" on "::concat).orElse("");

    private final Catalogs catalogs;
    private final Store store;
    private final Map<Long, Sighting> sightings = new ConcurrentHashMap<>();
    private volatile @Nullable LockSession own;
    private volatile long beatAt;
    private volatile long usedAt;
    private Heartbeat beat = new Heartbeat(0, PROCESS, List.of());

    /** @param beat null for a session that has ended */
    private record Sighting(@Nullable Heartbeat beat, long firstAt, long lastAt) {}

    LockSessions(Catalogs catalogs) {
        this.catalogs = catalogs;
        this.store = catalogs.store();
    }

    /** The session for a new claim, which is begun if need be. */
    LockSession current() {
        usedAt = System.nanoTime();
        LockSession known = own;
        return known != null && !known.ended && usedAt - beatAt < 2 * BEAT_NANOS ? known : renewed();
    }

    private synchronized LockSession renewed() {
        beat(beat.waits());
        LockSession session = own;
        while (session == null || session.ended) {
            session = new LockSession();
            session.ended = !write(new Batch().asHousekeeping(), session, List.of());
            own = session;
        }
        return session;
    }

    /** Writes the session's row if that is due, or if the waits that it shows have changed. */
    synchronized void beat(List<WaitGraph.Node> waits) {
        LockSession session = own;
        boolean news = !waits.equals(beat.waits());
        if (session != null
                && !session.ended
                && (news || System.nanoTime() - beatAt > BEAT_NANOS)
                && !write(session.guard(news ? new Batch() : new Batch().asHousekeeping()), session, waits)) {
            hasEnded(session);
        }
    }

    private boolean write(Batch batch, LockSession session, List<WaitGraph.Node> waits) {
        long sent = System.nanoTime();
        Heartbeat next = new Heartbeat(Math.max(beat.millis() + 1, System.currentTimeMillis()), PROCESS, waits);
        boolean written = store.commit(batch.put(session.row, next.row()));
        if (written) {
            beat = next;
            beatAt = sent;
        }
        return written;
    }

    boolean hasEnded(LockSession session) {
        try (Snapshot now = store.briefSnapshot()) {
            return session.hasEndedIn(now);
        }
    }

    /** Whether the claims of a session are void. One that has been silent for too long is ended now. */
    boolean isVoid(long id) {
        LockSession session = own;
        if (session != null && session.id == id) {
            return false;
        }
        Sighting last = sightings.get(id);
        if (last != null && (last.beat == null || System.nanoTime() - last.lastAt < TRUSTED_NANOS)) {
            return last.beat == null;
        }
        List<Row> rows =
                store.readOnce(List.of(Range.only(Layout.lockSession(id)))).get(0);
        return !lives(id, rows.isEmpty() ? null : Heartbeat.of(rows.get(0).value()));
    }

    /** The wall clock serves a process that has not watched the session, and the monotonic one where that runs ahead. */
    private boolean lives(long id, @Nullable Heartbeat seen) {
        long now = System.nanoTime();
        Sighting last = sightings.get(id);
        long first = seen != null && last != null && last.beat != null && last.beat.millis() == seen.millis()
                ? last.firstAt
                : now;
        byte[] row = Layout.lockSession(id);
        boolean over = seen == null
                || ((now - first > EXPIRY.toNanos() || isExpired(seen))
                        && store.commit(new Batch().expect(row, seen.prefix()).delete(row)));
        sightings.values().removeIf(old -> now - old.lastAt > 10 * EXPIRY.toNanos());
        sightings.put(id, new Sighting(over ? null : seen, first, now));
        return !over;
    }

    static boolean isExpired(Heartbeat beat) {
        return System.currentTimeMillis() - beat.millis() > EXPIRY.toMillis();
    }

    /** The rows of the other sessions, by their ids. */
    Map<Long, Heartbeat> others() {
        LockSession session = own;
        Map<Long, Heartbeat> others = new HashMap<>();
        for (Row row :
                store.readOnce(List.of(Range.prefixed(Layout.lockSessions()))).get(0)) {
            long id = new ByteReader(row.key(), Layout.lockSessions().length).bigEndian(Long.BYTES);
            if (session == null || session.id != id) {
                others.put(id, Heartbeat.of(row.value()));
            }
        }
        return others;
    }

    boolean isRunning() {
        return own != null;
    }

    boolean hasBeenIdleFor(Duration time) {
        return System.nanoTime() - usedAt > time.toNanos();
    }

    /** Ends this process's session if a condition holds. The last to go clears what killed processes have left. */
    synchronized void endIf(BooleanSupplier condition) {
        LockSession session = own;
        if (session == null) {
            return;
        }
        // Withdrawn first: whoever asks for it from here on waits, and whoever has got it shows in the condition.
        own = null;
        if (!condition.getAsBoolean()) {
            own = session;
            return;
        }
        session.ended = true;
        boolean gone = store.commit(new Batch().asHousekeeping().delete(session.row));
        if (gone
                && others().entrySet().stream()
                                .filter(other -> lives(other.getKey(), other.getValue()))
                                .count()
                        == 0) {
            forgetLocks();
        }
    }

    /** Spares writers their look for lock rows. Every claim expects the catalog that this changes. */
    private void forgetLocks() {
        Batch batch = new Batch().expectEmptyAfterwards(Range.prefixed(Layout.lockSessions()));
        CatalogEditor editor = new CatalogEditor(catalogs.refresh());
        editor.noteNoLocks();
        Catalog after = editor.finish(batch);
        Range rows = Range.prefixed(Layout.locks());
        if (!store.readOnce(List.of(rows.first(1))).get(0).isEmpty()) {
            batch.deleteRange(rows);
        }
        if (editor.hasChanges() && store.commit(batch)) {
            catalogs.offer(after);
        }
    }
}
