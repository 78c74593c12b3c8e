package dev.kindred.appengine;

import dev.kindred.datastore.IndexFile;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What the listeners for both servlet APIs share. */
final class WebApplication {
    static final String FILTER = "kindred-requests";

    private static final String URL_SETTING = "kindred.url";

    private WebApplication() {}

    /** A servlet context's {@code getResource}. */
    interface Resources {
        @Nullable
        URL find(String path) throws MalformedURLException;
    }

    /** Installs a bridge by the context's parameters. System properties override them, to suit one deployment. */
    static AppEngineBridge install(List<String> parameters, UnaryOperator<String> valueOf, Resources resources) {
        Map<Object, Object> settings = new HashMap<>();
        parameters.forEach(name -> settings.put(name, valueOf.apply(name)));
        settings.putAll(System.getProperties());
        // A default directory would depend on where the container happened to start.
        if (!(settings.get(URL_SETTING) instanceof String url)) {
            throw new IllegalStateException("Set the context parameter or system property " + URL_SETTING
                    + " to kindred:file:DIR or a jdbc: URL.");
        }
        return AppEngineBridge.install(url.strip(), settings, () -> indexFiles(resources));
    }

    private static List<IndexFile> indexFiles(Resources resources) {
        List<IndexFile> files = new ArrayList<>();
        for (String path : AppEngineBridge.INDEX_FILES) {
            try {
                Optional.ofNullable(resources.find("/" + path))
                        .map(IndexFile::read)
                        .ifPresent(files::add);
            } catch (MalformedURLException e) {
                throw new UncheckedIOException(e);
            }
        }
        return files;
    }
}
