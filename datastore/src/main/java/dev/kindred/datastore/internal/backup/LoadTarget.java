package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.engine.Engine;
import dev.kindred.datastore.internal.engine.StoreUrls;
import dev.kindred.datastore.internal.index.SortingStore;
import dev.kindred.datastore.spi.Store;
import java.nio.file.Path;

/** A datastore that is opened only to load a file into it. That is quicker if it is embedded, and queries then miss entities. */
public final class LoadTarget {
    private LoadTarget() {}

    public static Datastore open(String url, Settings settings) {
        Path directory = StoreUrls.directoryOf(url);
        if (directory == null) {
            return Datastore.open(url, settings);
        }
        return Engine.open(
                StoreUrls.exists(url, settings)
                        ? new SortingStore(StoreUrls.open(url, settings))
                        : new NewStore(directory, settings.sync()),
                settings);
    }

    /** Says that the load has failed. If the store is new and has been given no entity, it is then not created. */
    public static void giveUp(Datastore datastore) {
        if (Engine.catalogsOf(datastore).store() instanceof NewStore created) {
            created.giveUp();
        }
    }

    static boolean sorts(Datastore datastore) {
        Store store = Engine.catalogsOf(datastore).store();
        return store instanceof SortingStore || store instanceof NewStore;
    }
}
