package dev.kindred.appengine;

import dev.kindred.appengine.internal.Services;
import dev.kindred.datastore.IndexFile;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What the listeners for both servlet APIs share. */
final class WebApplication {
    static final String FILTER = "kindred-requests";

    private static final String URL_SETTING = "kindred.url";

    private WebApplication() {}

    /** Installs a bridge by the context's parameters. System properties override them, to suit one deployment. */
    static AppEngineBridge install(
            List<String> parameters, UnaryOperator<String> valueOf, Services.Resources resources) {
        Map<Object, Object> settings = new HashMap<>();
        parameters.forEach(name -> settings.put(name, valueOf.apply(name)));
        settings.putAll(System.getProperties());
        // A default directory would depend on where the container happened to start.
        if (!(settings.get(URL_SETTING) instanceof String url)) {
            throw new IllegalStateException("Set the context parameter or system property " + URL_SETTING
                    + " to kindred:file:DIR or a jdbc: URL.");
        }
        return AppEngineBridge.install(url.strip(), settings, resources);
    }

    static List<IndexFile> indexFiles(Services.Resources resources) {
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
