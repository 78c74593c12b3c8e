package dev.kindred.datastore.internal.usage;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexSuggestion;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.LockMonitor;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Statistics;
import dev.kindred.datastore.internal.catalog.Catalog;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.catalog.View;
import dev.kindred.datastore.internal.codec.Bodies;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.query.QueryCost;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Batch;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts what this process does, and now and then adds its {@link UsageCounts} to the store's, for tools to show. */
public final class UsageRecorder {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());
    private static final Duration SAVE_AFTER = Duration.ofMinutes(1);

    /** Below this much reading, a missing index is not worth a line in the log. */
    private static final int NOTEWORTHY_ROWS = 1_000;

    private final Catalogs catalogs;
    private final boolean mayWrite;
    private final LongAdder commits = new LongAdder();
    private final LongAdder conflicts = new LongAdder();
    private final LongAdder queries = new LongAdder();
    private final LongAdder queriesWithoutIndex = new LongAdder();
    private final LongAdder indexEntries = new LongAdder();
    private final LongAdder entities = new LongAdder();
    private final Set<Index> logged = ConcurrentHashMap.newKeySet();

    /** The indexes that were needed since the last save, kept apart so that a query takes no lock. */
    private final Set<Integer> needed = ConcurrentHashMap.newKeySet();

    private final ReentrantLock saving = new ReentrantLock();
    private UsageCounts unsaved = UsageCounts.empty();
    private final Scheduler.Job saver;

    public UsageRecorder(Catalogs catalogs, Scheduler scheduler, boolean mayWrite) {
        this.catalogs = catalogs;
        this.mayWrite = mayWrite;
        this.saver = scheduler.job(SAVE_AFTER, "The use of indexes was not recorded", () -> {
            save();
            return null;
        });
    }

    public void committed() {
        commits.increment();
    }

    public void conflicted(Key key) {
        conflicts.increment();
        if (key.isComplete()) {
            note(usage -> usage.addConflicts(key.root(), 1));
        }
    }

    public void waited(Key key, Duration time) {
        if (key.isComplete()) {
            note(usage -> usage.addWaits(key, new LockMonitor.Waits(1, time)));
        }
    }

    public void queried(QueryCost cost) {
        queries.increment();
        indexEntries.add(cost.indexEntries());
        entities.add(cost.entities());
        cost.indexes().forEach(this::needed);
        Index lacked = cost.suggestion();
        if (lacked != null) {
            queriesWithoutIndex.increment();
            long rows = cost.indexEntries() + cost.entities();
            note(usage -> usage.addLack(new IndexSuggestion(lacked, 1, rows)));
            if (rows >= NOTEWORTHY_ROWS
                    && !comesOnDemand(lacked)
                    && logged.size() < 10 * UsageCounts.KEPT
                    && logged.add(lacked)) {
                LOG.log(
                        System.Logger.Level.INFO,
                        "A query read many rows for want of the index {0}. To declare it on the class: {1}",
                        lacked,
                        lacked.toAnnotation());
            }
        }
    }

    private boolean comesOnDemand(Index index) {
        KindInfo kind = catalogs.latest().kind(index.kind());
        return mayWrite
                && kind != null
                && index.columns().stream().allMatch(column -> kind.takesOnDemand(column.property()));
    }

    public void needed(int index) {
        if (!needed.contains(index) && needed.add(index)) {
            note(usage -> usage.lastNeeded()
                    .put(index, Instant.now().truncatedTo(ChronoUnit.HOURS).plus(1, ChronoUnit.HOURS)));
        }
    }

    private synchronized void note(Consumer<UsageCounts> change) {
        change.accept(unsaved);
        saver.wake();
    }

    public Statistics statistics() {
        return new Statistics(
                commits.sum(),
                conflicts.sum(),
                queries.sum(),
                queriesWithoutIndex.sum(),
                indexEntries.sum(),
                entities.sum());
    }

    /** The usage of all processes, as far as this one knows. */
    public UsageCounts usage() {
        saving.lock();
        try {
            UsageCounts usage = UsageCounts.fromRow(storedRow());
            synchronized (this) {
                usage.add(unsaved);
            }
            return usage;
        } finally {
            saving.unlock();
        }
    }

    private byte @Nullable [] storedRow() {
        try (View view = catalogs.briefView()) {
            return view.snapshot().get(Layout.usage());
        }
    }

    private synchronized UsageCounts takeUnsaved() {

        UsageCounts taken = unsaved;
        unsaved = UsageCounts.empty();
        needed.clear();
        return taken;
    }

    public void save() {
        if (!mayWrite) {
            return;
        }
        saving.lock();
        try {
            UsageCounts news = takeUnsaved();
            for (int attempt = 1; !news.isEmpty() && attempt <= 5 && !tryToAdd(news); attempt++) {
                Retry.pause(attempt);
            }
        } catch (DatastoreException e) {
            // A user who may only read, or a store that is down, costs some advice and no data.
            LOG.log(System.Logger.Level.DEBUG, "The use of indexes was not recorded", e);
        } finally {
            saving.unlock();
        }
    }

    private boolean tryToAdd(UsageCounts news) {
        byte[] row = storedRow();
        long version = row == null ? 0 : Bodies.version(row);
        UsageCounts usage = UsageCounts.fromRow(row);
        usage.add(news);
        Catalog catalog = catalogs.refresh();
        Set<Integer> declared = new HashSet<>();
        catalog.kinds().values().forEach(kind -> kind.indexes().forEach(index -> declared.add(index.id())));
        usage.lastNeeded().keySet().retainAll(declared);
        usage.lacked().keySet().removeIf(catalog::declares);
        return Arrays.equals(usage.toRow(version), row)
                || catalogs.store()
                        .commit(new Batch()
                                .asHousekeeping()
                                .expect(Layout.usage(), row == null ? null : Bodies.versionPrefix(version))
                                .put(Layout.usage(), usage.toRow(version + 1)));
    }
}
