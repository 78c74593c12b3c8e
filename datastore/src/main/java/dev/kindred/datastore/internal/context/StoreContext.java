package dev.kindred.datastore.internal.context;

import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.cache.ResultCache;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.catalog.LocalSchemas;
import dev.kindred.datastore.internal.ids.IdAllocator;
import dev.kindred.datastore.internal.journal.JournalSwitch;
import dev.kindred.datastore.internal.lock.LockManager;
import dev.kindred.datastore.internal.policy.Policy;
import dev.kindred.datastore.internal.query.PlanCache;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.internal.usage.UsageRecorder;
import dev.kindred.datastore.spi.Store;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** What all work on one open store shares. */
public final class StoreContext implements AutoCloseable {
    public final Scheduler scheduler = new Scheduler("background");
    public final LocalSchemas localSchemas = new LocalSchemas();
    public final PlanCache plans = new PlanCache();
    public final Settings settings;
    public final Catalogs catalogs;
    public final Policy policy;
    public final IdAllocator ids;
    public final UsageRecorder usage;
    public final ResultCache cache;
    public final LockManager locks;

    private final AtomicLong clock = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();

    public StoreContext(Store store, Settings settings) {
        this.settings = settings;
        this.catalogs = new Catalogs(store);
        if (store instanceof JournalSwitch switched) {
            switched.watch(() -> catalogs.latest().journaled());
        }
        this.policy = Policy.of(settings, catalogs);
        this.cache = new ResultCache(
                catalogs,
                settings.cache(),
                policy.mode().seesIndexedValuesOnly() ? () -> "strict" + localSchemas.digest() : localSchemas::digest);
        this.ids = new IdAllocator(catalogs, settings.scatteredIds());
        this.usage = new UsageRecorder(catalogs, scheduler, settings.backgroundWrites());
        this.locks = new LockManager(catalogs, usage);
    }

    /** A version above {@code floor}. Being the time in microseconds, it is above a deleted predecessor's too. */
    public long nextVersion(long floor) {
        Instant now = Instant.now();
        long micros = Math.max(floor + 1, now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000);
        return clock.accumulateAndGet(micros, (last, wanted) -> Math.max(last + 1, wanted));
    }

    public void checkOpen() {
        if (closed.get()) {
            throw new IllegalStateException("The datastore is closed.");
        }
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            try (Store unused = catalogs.store();
                    cache) {
                scheduler.close();
                locks.close();
                usage.save();
                ids.giveBack();
            }
        }
    }
}
