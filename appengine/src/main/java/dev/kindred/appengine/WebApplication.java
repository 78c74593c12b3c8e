package dev.kindred.appengine;

import dev.kindred.appengine.internal.Reflected;
import dev.kindred.appengine.internal.RequestView;
import dev.kindred.appengine.internal.Services;
import dev.kindred.appengine.internal.WebContext;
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

/** What the listeners of both servlet APIs do. */
final class WebApplication {

    private static final String URL_SETTING = "kindred.url";

    private @Nullable AppEngineBridge bridge;

    void start(Object servletContext) {
        WebContext web = new WebContext(servletContext);
        Reflected context = web.servletContext();
        AppEngineBridge installed = install(
                List.copyOf(context.call("getInitParameterNames").texts()),
                name -> context.call("getInitParameter", name).text(),
                path -> (URL) context.call("getResource", path).target());
        bridge = installed;
        web.addFilter("requests", request -> {
            try (RequestScope unused = installed.beginRequest()) {
                if (installed.services().screensHeaders()) {
                    request.proceed();
                } else {
                    request.proceedAs(RequestView.OUTSIDE);
                }
            }
        });
        installed.services().join(web);
    }

    void stop() {
        if (bridge != null) {
            bridge.close();
        }
    }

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
