package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Deadline;
import dev.kindred.datastore.JournalStatus;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.SqlTransaction;
import dev.kindred.datastore.spi.Store;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A shared store in the mode that it records: through its {@link Journal} if it has one, and else directly. It switches the
 * mode if the settings ask for the other, and follows when another process does.
 *
 * <p>A switch changes the catalog's version in the same commit, so every commit that was made for the old mode fails. A
 * direct process looks for a journal once a second, and a new journal takes no commit until twice that has passed.
 */
public final class JournalSwitch implements Store {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final long TRUSTED_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int ATTEMPTS = 100;

    /** Gives the batch that records the mode in the catalog, on the condition that the catalog is as the snapshot shows it. */
    public interface ModeRecord {
        Batch of(Snapshot table, boolean journaled);
    }

    private final Store store;
    private final Bounds bounds;
    private final boolean mayWrite;
    private final Environment environment = Environment.SYSTEM;
    private final long self = environment.random();
    private final Scheduler scheduler = new Scheduler("journal");
    private volatile @Nullable Journal journal;
    private volatile long directAt;
    private volatile BooleanSupplier recorded = () -> false;

    private JournalSwitch(Store store, Settings settings) {
        this.store = store;
        this.bounds = Bounds.of((long) settings.cache().megabytes() << 20, settings.networkTimeout());
        this.mayWrite = settings.backgroundWrites();
    }

    /** The store itself, if no other process can use it: it then has nothing to gain. Closes it if this fails. */
    public static Store over(Store store, Settings settings, ModeRecord record) {
        if (!store.isShared() || store instanceof JournalSwitch) {
            return store;
        }
        JournalSwitch switched = new JournalSwitch(store, settings);
        try {
            for (int attempt = 1; !switched.reach(settings.journal(), record); attempt++) {
                if (attempt == ATTEMPTS) {
                    throw new StoreException(
                            "Other processes kept the store from switching its journal. Try again, or stop them first.");
                }
                Retry.pause(attempt);
            }
            return switched;
        } catch (RuntimeException e) {
            switched.close();
            throw e;
        }
    }

    /** One attempt to bring the store into the wanted mode, or for null to leave it in its own. */
    private boolean reach(@Nullable Boolean wanted, ModeRecord record) {
        long asked = environment.nanos();
        List<Row> first = store.readOnce(List.of(
                        Range.between(JournalRows.MARKER, new byte[] {-1, -1}).first(1)))
                .get(0);
        if (!first.isEmpty() && Arrays.equals(first.get(0).key(), JournalRows.MARKER)) {
            Journal running = start();
            return running != null
                    && (!Boolean.FALSE.equals(wanted)
                            || (running.end(table -> record.of(table, false)) && reach(wanted, record)));
        }
        directAt = asked;
        if (!Objects.requireNonNullElse(wanted, first.isEmpty() && store.suitsJournal() && mayWrite)) {
            if (wanted == null && store.suitsJournal() && !first.isEmpty()) {
                LOG.log(
                        System.Logger.Level.INFO,
                        "The store has no journal, so every read goes to the database. Once no process of an older release needs it, set kindred.journal=true to read from memory; kindred.journal=false silences this.");
            }
            return true;
        }
        Batch batch;
        try (Snapshot table = store.briefSnapshot()) {
            batch = record.of(table, true);
        }
        // A store that was empty a moment ago may have a direct process by now, whose catalog then shows.
        boolean inUse = !first.isEmpty() || batch.expected().values().stream().anyMatch(Objects::nonNull);
        try {
            if (!store.commit(Journal.create(batch, self, inUse, environment))) {
                return false;
            }
        } catch (StoreException e) {
            if (wanted != null) {
                throw e;
            }
            LOG.log(System.Logger.Level.WARNING, "The empty store gets no journal: " + e.getMessage());
            return true;
        }
        if (inUse) {
            environment.sleep(2 * TRUSTED_NANOS);
            LOG.log(System.Logger.Level.INFO, "The store has a journal from here on, and storage format 2.");
        }
        return start() != null;
    }

    private @Nullable Journal running() {
        Journal known = journal;
        return known == null || known.follower.hasEnded() ? null : known;
    }

    /** Null if the store turns out to have no journal. */
    private synchronized @Nullable Journal start() {
        Journal started = running();
        if (started != null) {
            return started;
        }
        try {
            started = new Journal(store, self, environment, bounds, mayWrite);
        } catch (Follower.Ended e) {
            return null;
        }
        journal = started;
        repeat(started, Journal::follow);
        repeat(started, Journal::pin);
        repeat(started, Journal::apply);
        return started;
    }

    private void repeat(Journal running, Consumer<Journal> step) {
        Duration tick = Duration.ofNanos(bounds.tick());
        boolean[] failing = {false};
        scheduler
                .job(tick, "The journal's background work has failed", () -> {
                    try {
                        step.accept(running);
                        failing[0] = false;
                    } catch (StoreException | UnknownOutcomeException e) {
                        // A server that is down, or a user who may only read, would otherwise fill the log.
                        boolean news = !failing[0] && !running.follower.hasEnded() && !scheduler.isClosed();
                        LOG.log(
                                news ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG,
                                "The journal's background work has failed, and is tried again: " + e.getMessage());
                        failing[0] = true;
                    }
                    return running.follower.hasEnded() ? null : failing[0] ? tick.multipliedBy(5) : tick;
                })
                .wake();
    }

    /** Names who tells whether the newest catalog that commits are made from records a journal. */
    public void watch(BooleanSupplier catalogHasJournal) {
        recorded = catalogHasJournal;
    }

    private @Nullable Journal forCommit() {
        Journal known = running();
        return known == null && recorded.getAsBoolean() ? start() : known;
    }

    /** The journal, or null if the store was seen to have none within the last second. */
    private @Nullable Journal current() {
        Journal known = running();
        long now = environment.nanos();
        if (known != null || (now - directAt < TRUSTED_NANOS && !recorded.getAsBoolean())) {
            return known;
        }
        if (Marker.read(store) != null) {
            return start();
        }
        directAt = now;
        return null;
    }

    @Override
    public Optional<DataSource> dataSource() {
        return store.dataSource();
    }

    /** The journal's snapshots hold no connection. */
    @Override
    public SqlTransaction beginSql(boolean besideSnapshot) {
        return store.beginSql(besideSnapshot && running() == null);
    }

    public boolean hasJournal() {
        return running() != null;
    }

    public Optional<JournalStatus> status() {
        return Optional.ofNullable(running()).map(Journal::status);
    }

    /** Forgets the cached rows, for changes that were made behind Kindred's back. */
    public void evictAll() {
        Optional.ofNullable(running()).ifPresent(known -> known.follower.forgetRows());
    }

    @Override
    public Snapshot snapshot() {
        return snapshot(false);
    }

    @Override
    public Snapshot briefSnapshot() {
        return snapshot(true);
    }

    private Snapshot snapshot(boolean brief) {
        Journal known = running();
        return known != null
                ? known.snapshot(brief)
                : new LazySnapshot(() -> {
                    Journal found = current();
                    return found != null ? found.snapshot(brief) : brief ? store.briefSnapshot() : store.snapshot();
                });
    }

    @Override
    public boolean commit(Batch batch) {
        Journal known = forCommit();
        return known != null ? known.commit(batch) : commitDirectly(batch, () -> store.commit(batch));
    }

    @Override
    public boolean commitAfter(Snapshot finished, Batch batch) {
        if (forCommit() == null && finished instanceof LazySnapshot lazy && lazy.isBegun()) {
            return commitDirectly(batch, () -> store.commitAfter(lazy.get(), batch));
        }
        return Store.super.commitAfter(finished, batch);
    }

    /** The catalog's version fences a batch that expects it. Any other must see for itself that there is no journal. */
    private boolean commitDirectly(Batch batch, BooleanSupplier commit) {
        if (batch.epochKey() == null) {
            batch.expect(JournalRows.MARKER, null);
        }
        if (commit.getAsBoolean()) {
            return true;
        }
        if (batch.epochKey() == null) {
            directAt = environment.nanos() - TRUSTED_NANOS;
        }
        return false;
    }

    @Override
    public void close() {
        try (store) {
            scheduler.close();
            Journal known = running();
            if (known != null) {
                Deadline.after(Duration.ofNanos(2 * bounds.lease())).call(() -> {
                    known.leave();
                    return true;
                });
            }
        } catch (StoreException | UnknownOutcomeException e) {
            LOG.log(System.Logger.Level.DEBUG, "The lease is left to run out", e);
        }
    }
}
