package dev.kindred.blog.web;

import dev.kindred.blog.domain.Entries;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.net.InetSocketAddress;
import java.net.URI;

/** The running web server. */
public final class BlogServer implements AutoCloseable {
    private final Javalin javalin;
    private final String host;

    /** Starts to serve the entries. */
    public BlogServer(Entries entries, InetSocketAddress address) {
        host = address.getHostString();
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.staticFiles.add("/public");
            config.routes.before(new BrowserGuard(address.getAddress().isLoopbackAddress()));
            new Routes(entries).addTo(config.routes);
            ErrorPages.addTo(config.routes);
        });
        try {
            javalin.start(host, address.getPort());
        } catch (JavalinException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new IllegalStateException(
                    "Cannot listen on port %d of %s: %s. Choose another with --port or --host."
                            .formatted(address.getPort(), host, cause.getMessage()),
                    e);
        }
    }

    public URI uri() {
        return URI.create("http://%s:%d/".formatted(host.contains(":") ? "[" + host + "]" : host, javalin.port()));
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
