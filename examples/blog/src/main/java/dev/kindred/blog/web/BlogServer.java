package dev.kindred.blog.web;

import dev.kindred.blog.accounts.Accounts;
import dev.kindred.blog.accounts.Receipts;
import dev.kindred.blog.domain.Comments;
import dev.kindred.blog.domain.Entries;
import dev.kindred.blog.domain.EntryFiles;
import dev.kindred.blog.domain.Publishing;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import jakarta.persistence.EntityManagerFactory;
import java.net.InetSocketAddress;
import java.net.URI;

/** The running web server. */
public final class BlogServer implements AutoCloseable {
    private final Javalin javalin;
    private final String host;

    /** Starts to serve the blog in the factory's store, and creates it there if it is new. */
    public BlogServer(EntityManagerFactory factory, Site site, InetSocketAddress address) {
        Publishing publishing = new Publishing(factory);
        publishing.createBlog();
        publishing.addVisibleWords();
        host = address.getHostString();
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.staticFiles.add("/public");

            config.routes.before(new BrowserGuard(address.getAddress().isLoopbackAddress(), site.publicUrl()));
            addPages(new Router(config.routes, site, new Accounts(factory), new Receipts(factory)), factory);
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

    private static void addPages(Router router, EntityManagerFactory factory) {
        Entries entries = new Entries(factory);
        EntryFiles files = new EntryFiles(factory);
        new ListPages(entries).addTo(router);
        // The first route that fits wins, and /entries/new is no entry.
        new EditorPages(new Publishing(factory)).addTo(router);
        EntryPages entryPages = new EntryPages(entries, new Comments(factory), files);
        entryPages.addTo(router);
        new FilePages(files, entryPages).addTo(router);
        new AccountPages(router.accounts()).addTo(router);
        ErrorPages.addTo(router);
    }

    public URI uri() {
        return URI.create("http://%s:%d/".formatted(host.contains(":") ? "[" + host + "]" : host, javalin.port()));
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
