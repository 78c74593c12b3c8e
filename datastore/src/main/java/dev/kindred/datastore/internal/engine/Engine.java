package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Index;
import dev.kindred.datastore.IndexFile;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.catalog.Catalogs;
import dev.kindred.datastore.internal.commit.OrphanChunks;
import dev.kindred.datastore.internal.context.StoreContext;
import dev.kindred.datastore.internal.journal.JournalSwitch;
import dev.kindred.datastore.internal.maintenance.ExpirySweeper;
import dev.kindred.datastore.internal.schema.DroppedNamespaces;
import dev.kindred.datastore.internal.schema.IndexDemand;
import dev.kindred.datastore.internal.schema.IndexManager;
import dev.kindred.datastore.internal.schema.SchemaManager;
import dev.kindred.datastore.internal.transaction.TransactionManager;
import dev.kindred.datastore.spi.Store;
import java.nio.file.Path;

/** Puts the parts of an open datastore together, and starts its background work. */
public final class Engine {
    public final StoreContext context;
    public final SchemaManager schema;
    public final TransactionManager transactions;
    final IndexManager indexes;
    final IndexDemand demand;
    final DroppedNamespaces droppedNamespaces;
    final ExpirySweeper sweeper;

    private Engine(StoreContext context) {
        this.context = context;
        this.schema = new SchemaManager(context);
        this.indexes = new IndexManager(context, schema);
        this.droppedNamespaces = new DroppedNamespaces(context.catalogs, context.scheduler);
        this.demand = new IndexDemand(context, schema);
        this.transactions = new TransactionManager(context, demand);
        this.sweeper = new ExpirySweeper(context, transactions);
    }

    /** Opens a datastore, which closes the store when it is closed itself. */
    public static Datastore open(Store opened, Settings settings) {
        Store store = JournalSwitch.over(opened, settings, Catalogs::recordMode);
        StoreContext context = null;
        try {
            context = new StoreContext(store, settings);
            return new Engine(context).start();
        } catch (RuntimeException e) {
            if (context == null) {
                store.close();
            } else {
                context.close();
            }
            throw e;
        }
    }

    private Datastore start() {
        Datastore datastore = new EngineDatastore(this, () -> null, context::close);
        Path indexFile = context.settings.indexFile();
        if (indexFile != null) {
            datastore.declare(IndexFile.read(indexFile).indexes().toArray(Index[]::new));
        }
        if (context.settings.backgroundWrites()) {
            context.catalogs.onChange(this::wake);
            wake();
            droppedNamespaces.wake();
            OrphanChunks.resume(context.catalogs.store(), context.scheduler);
        }
        return datastore;
    }

    private void wake() {

        schema.indexWorker.wake();
        sweeper.wake();
    }

    /** The engine behind a datastore that {@link #open} gave, or behind a view of it. */
    public static Engine of(Datastore datastore) {
        return (datastore instanceof EngineDatastore own ? own : (EngineDatastore) datastore.joining(() -> null))
                .engine;
    }

    public static Catalogs catalogsOf(Datastore datastore) {
        return of(datastore).context.catalogs;
    }
}
