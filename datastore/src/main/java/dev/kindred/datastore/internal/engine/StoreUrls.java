package dev.kindred.datastore.internal.engine;

import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.embedded.EmbeddedStore;
import dev.kindred.datastore.internal.index.SortingStore;
import dev.kindred.datastore.internal.jdbc.JdbcStore;
import dev.kindred.datastore.internal.jdbc.Passwords;
import dev.kindred.datastore.internal.jdbc.TableProbe;
import dev.kindred.datastore.spi.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens the store that a URL names. */
public final class StoreUrls {
    private static final String FILE = "kindred:file:";
    private static final String MEMORY = "kindred:mem:";

    private StoreUrls() {}

    public static Store open(String url, Settings settings) {
        Path directory = directoryOf(url);
        if (directory != null) {
            return SortingStore.finish(EmbeddedStore.open(directory, settings.sync()));
        }
        if (url.startsWith(MEMORY) && url.length() > MEMORY.length()) {
            return EmbeddedStore.inMemory(url.substring(MEMORY.length()));
        }
        if (url.startsWith("jdbc:")) {
            return JdbcStore.open(url, settings);
        }
        throw new IllegalArgumentException("'" + Passwords.hideIn(url)
                + "' is not the URL of a store. Use kindred:file:DIR, kindred:mem:NAME or a jdbc: URL.");
    }

    /** False only for a well-formed URL at which {@link #open} would create a store. */
    public static boolean exists(String url, Settings settings) {
        Path directory = directoryOf(url);
        if (directory != null) {
            return Stream.of("kindred.data", "kindred.log")
                    .map(directory::resolve)
                    .anyMatch(Files::exists);
        }
        return !url.startsWith("jdbc:") || TableProbe.exists(url, settings);
    }

    /** The directory of an embedded store's URL; null for any other. */
    public static @Nullable Path directoryOf(String url) {
        String path = url.startsWith(FILE) ? url.substring(FILE.length()) : "";
        if (path.isBlank()) {
            return null;
        }
        // No shell expands a tilde inside a URL, and nobody wants a directory of that name.
        return path.startsWith("~/") ? Path.of(System.getProperty("user.home"), path.substring(2)) : Path.of(path);
    }

    public static Store open(DataSource dataSource, Settings settings) {
        return JdbcStore.open(dataSource, settings);
    }
}
