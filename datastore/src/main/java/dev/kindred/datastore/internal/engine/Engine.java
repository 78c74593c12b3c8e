package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexFile;
import dev.kindred.datastore.Retry;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.Transaction;
import dev.kindred.datastore.internal.cache.Answers;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.index.IndexWorker;
import dev.kindred.datastore.internal.query.KnownPlans;
import dev.kindred.datastore.internal.tasks.Scheduler;
import dev.kindred.datastore.spi.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What all transactions on one open store share. */
public final class Engine {

    final Settings settings;
    final Catalogs catalogs;
    final IdAllocator ids;
    final IndexWorker indexWorker;
    final DroppedNamespaces droppedNamespaces;
    final Scheduler scheduler = new Scheduler("background");
    final Sweeper sweeper;
    final Meter meter;
    final Answers cache;
    final Vocabulary vocabulary = new Vocabulary();
    final KnownPlans plans = new KnownPlans();
    final TypeCheck types = new TypeCheck(this);
    final IndexAdministration indexes = new IndexAdministration(this);
    private final AtomicLong clock = new AtomicLong();

    private final AtomicBoolean closed = new AtomicBoolean();

    private Engine(Store store, Settings settings) {
        this.settings = settings;
        this.catalogs = new Catalogs(store);
        this.cache = new Answers(
                catalogs,
                settings.cache(),
                settings.strict() ? () -> "strict" + vocabulary.digest() : vocabulary::digest);

        this.ids = new IdAllocator(catalogs, settings.scatteredIds());
        this.indexWorker = new IndexWorker(catalogs, scheduler);
        this.droppedNamespaces = new DroppedNamespaces(catalogs, scheduler);
        this.meter = new Meter(catalogs, scheduler);
        this.sweeper = new Sweeper(this);
    }

    /** Opens a datastore, which closes the store when it is closed itself. */
    public static Datastore open(Store store, Settings settings) {
        try {
            Engine engine = new Engine(store, settings);
            Datastore datastore = new EngineDatastore(engine, () -> null, engine::close);
            Path indexFile = settings.indexFile();
            if (indexFile != null) {
                datastore.declare(IndexFile.read(indexFile).indexes().toArray(Index[]::new));
            }
            engine.catalogs.onChange(() -> {
                engine.indexWorker.wake();
                engine.sweeper.wake();
            });
            engine.indexWorker.wake();
            engine.droppedNamespaces.wake();
            Leftovers.resume(store, engine.scheduler);
            engine.sweeper.wake();
            return datastore;
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** The catalogs behind a datastore that {@link #open} gave, or behind a view of it. */
    public static Catalogs catalogsOf(Datastore datastore) {
        return ((EngineDatastore) datastore).engine.catalogs;
    }

    /** A transaction that the caller asked for. */
    EngineTransaction begin(List<Transaction.Option> options) {
        if (options.contains(Transaction.Option.SNAPSHOT)) {
            return beginCall(List.of(Transaction.Option.READ_ONLY));
        }
        checkOpen();
        return settings.strict() ? new StrictTransaction(this, options) : new EngineTransaction(this, options);
    }

    /** The transaction of a single call, which even strict mode lets span any entity groups. */
    EngineTransaction beginCall(List<Transaction.Option> options) {
        checkOpen();
        return settings.strict() ? new StrictCall(this, options) : new EngineTransaction(this, options);
    }

    /** Runs work again after a conflict, as often as the settings allow. */
    <T extends @Nullable Object> T retrying(Supplier<T> work) {
        return Retry.onConflict(settings.attempts(), ConflictException.class::isInstance, work);
    }

    /** A version above {@code floor}. Being the time in microseconds, it is above a deleted predecessor's too. */
    long nextVersion(long floor) {
        Instant now = Instant.now();
        long micros = Math.max(floor + 1, now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000);
        return clock.accumulateAndGet(micros, (last, wanted) -> Math.max(last + 1, wanted));
    }

    void checkOpen() {
        if (closed.get()) {
            throw new IllegalStateException("The datastore is closed.");
        }
    }

    private void close() {
        if (closed.compareAndSet(false, true)) {
            try (Store unused = catalogs.store();
                    cache) {
                scheduler.close();
                meter.save();
                ids.giveBack();
            }
        }
    }
}
