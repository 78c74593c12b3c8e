package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.embedded.EmbeddedProvider;
import dev.kindred.datastore.internal.index.SortingStore;
import dev.kindred.datastore.internal.jdbc.JdbcStore;
import dev.kindred.datastore.internal.jdbc.Passwords;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.spi.StoreProvider;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.ServiceLoader;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens the store that a URL names, through the first {@link StoreProvider} that accepts it, and logs which it is. */
public final class StoreUrls {
    private static final System.Logger LOG = System.getLogger(Datastore.class.getName());

    private StoreUrls() {}

    public static Store open(String url, Settings settings) {
        Store store = providerOf(url).open(url, settings);
        Path directory = directoryOf(url);
        logOpening(
                directory != null ? "kindred:file:" + directory.toAbsolutePath().normalize() : url, settings);
        return directory != null ? SortingStore.finish(store) : store;
    }

    public static Store open(DataSource dataSource, Settings settings) {
        JdbcStore store = JdbcStore.open(dataSource, settings);
        logOpening(store.url(), settings);
        return store;
    }

    /** Options are left off, since any of them might be a secret. */
    private static void logOpening(String url, Settings settings) {
        LOG.log(
                System.Logger.Level.INFO,
                "Kindred opened " + (url.startsWith("kindred:") ? "" : "table " + settings.table() + " in ")
                        + Passwords.hideIn(url).replaceFirst("(?s)[?;].*", ""));
    }

    /** False if {@link #open} would create a store. */
    public static boolean exists(String url, Settings settings) {
        return providerOf(url).exists(url, settings);
    }

    /** The directory of an embedded store's URL; null for any other. */
    public static @Nullable Path directoryOf(String url) {
        return EmbeddedProvider.directoryOf(url);
    }

    /** A container may have loaded Kindred apart from the application, whose loader is the thread's. */
    private static StoreProvider providerOf(String url) {
        Set<String> forms = new LinkedHashSet<>();
        for (ClassLoader loader : new ClassLoader[] {
            StoreProvider.class.getClassLoader(), Thread.currentThread().getContextClassLoader()
        }) {
            for (StoreProvider provider : ServiceLoader.load(StoreProvider.class, loader)) {
                if (provider.accepts(url)) {
                    return provider;
                }
                forms.add(provider.urlForms());
            }
        }
        throw new IllegalArgumentException("'" + Passwords.hideIn(url) + "' is not the URL of a store. "
                + (forms.isEmpty()
                        ? "No store was found: a merged jar must keep the files in META-INF/services."
                        : "Use " + String.join(" or ", forms)
                                + (url.startsWith("mongodb") ? ", or add dev.kindred:kindred-mongodb." : ".")));
    }
}
