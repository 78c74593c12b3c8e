package dev.kindred.console;

import dev.kindred.cli.internal.admin.LocalAdmin;
import dev.kindred.datastore.Datastore;
import io.javalin.Javalin;
import io.javalin.util.JavalinException;
import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A web console and the remote API for a datastore, on the loopback interface, for whoever has the token.
 *
 * <pre>{@code
 * Console console = Console.start(datastore);
 * System.out.println(console.uri());
 * }</pre>
 */
public final class Console implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final int FORM_BYTES = 16 << 20;

    /** Addresses hold keys and queries. */
    private static final int HEADER_BYTES = 32 << 10;

    private final Javalin javalin;
    private final String token;

    /**
     * How to serve.
     *
     * @param port 0 takes a free one
     * @param readOnly whether to refuse every change
     * @param token null makes a random one at each start
     */
    public record Options(
            int port, boolean readOnly, @Nullable String token) {
        public static final Options DEFAULTS = new Options(0, false, null);

        public Options {
            if (port < 0 || port > 65_535) {
                throw new IllegalArgumentException("The port must be a number from 0 to 65535.");
            }
            if (token != null && !token.matches("[A-Za-z0-9_-]{20,200}")) {
                throw new IllegalArgumentException(
                        "A token must have 20 to 200 letters, digits, hyphens and underscores.");
            }
        }

        public Options withPort(int value) {
            return new Options(value, readOnly, token);
        }

        public Options withReadOnly(boolean value) {
            return new Options(port, value, token);
        }

        public Options withToken(@Nullable String value) {
            return new Options(port, readOnly, value);
        }

        @Override
        public String toString() {
            return "port " + port + (readOnly ? ", read-only" : "");
        }
    }

    private Console(Datastore datastore, Options options) {
        token = Objects.requireNonNullElseGet(options.token(), AccessGuard::newSecret);
        AccessGuard guard = new AccessGuard(token, options.readOnly());
        LocalAdmin admin = new LocalAdmin(datastore.joining(() -> null));
        javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.http.maxRequestSize = FORM_BYTES;
            config.jetty.modifyHttpConfiguration(http -> {
                http.setRequestHeaderSize(HEADER_BYTES);
                http.setResponseHeaderSize(HEADER_BYTES);
            });
            config.routes.before(guard);
            new Api(admin, guard).addTo(config.routes);
            Views views = new Views(admin.datastore(), guard);
            new StorePages(admin, views).addTo(config.routes);
            new EntityPages(admin, views).addTo(config.routes);
            new Editor(admin.datastore(), views).addTo(config.routes);
            Assets.addTo(config.routes);
            Failures.addTo(config.routes);
        });
        try {
            javalin.start(HOST, options.port());
        } catch (JavalinException e) {
            throw new IllegalStateException(
                    "The console cannot listen on port " + options.port()
                            + ". Choose another, or 0 for any that is free.",
                    e);
        }
    }

    /** Starts on a free port, with a random token. */
    public static Console start(Datastore datastore) {
        return start(datastore, Options.DEFAULTS);
    }

    public static Console start(Datastore datastore, Options options) {
        return new Console(datastore, options);
    }

    /** The address for a browser or for {@code kindred --url}. It holds the token, so keep it as a password. */
    public URI uri() {
        return URI.create("http://" + HOST + ":" + javalin.port() + "/?token=" + token);
    }

    /** Stops serving. The datastore stays open. */
    @Override
    public void close() {
        javalin.stop();
    }
}
