package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.Settings;
import dev.kindred.datastore.spi.Store;
import dev.kindred.datastore.spi.StoreProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.h2.Driver;
import org.jspecify.annotations.Nullable;

/** Opens the stores in a directory and in memory. */
public final class EmbeddedProvider implements StoreProvider {
    private static final String FILE = "kindred:file:";
    private static final String MEMORY = "kindred:mem:";

    /** The directory that a URL names; null if it names none. */
    public static @Nullable Path directoryOf(String url) {
        String path = url.startsWith(FILE) ? url.substring(FILE.length()) : "";
        if (path.isBlank()) {
            return null;
        }
        // No shell expands a tilde inside a URL, and nobody wants a directory of that name.
        return path.startsWith("~/") ? Path.of(System.getProperty("user.home"), path.substring(2)) : Path.of(path);
    }

    @Override
    public String urlForms() {
        return FILE + "DIR, " + MEMORY + "NAME";
    }

    @Override
    public boolean accepts(String url) {
        return directoryOf(url) != null || (url.startsWith(MEMORY) && url.length() > MEMORY.length());
    }

    @Override
    public Store open(String url, Settings settings) {
        Driver h2 = new Driver();
        H2Version.check(h2.getMajorVersion(), h2.getMinorVersion());
        Path directory = directoryOf(url);
        return directory != null
                ? EmbeddedStore.open(directory, settings.sync())
                : EmbeddedStore.inMemory(url.substring(MEMORY.length()));
    }

    @Override
    public boolean exists(String url, Settings settings) {
        Path directory = directoryOf(url);
        return directory == null
                || Stream.of("kindred.data", "kindred.log")
                        .map(directory::resolve)
                        .anyMatch(Files::exists);
    }
}
