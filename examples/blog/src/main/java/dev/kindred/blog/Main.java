package dev.kindred.blog;

import dev.kindred.Kindred;
import dev.kindred.blog.web.BlogServer;
import dev.kindred.blog.web.Form;
import dev.kindred.blog.web.Site;
import dev.kindred.console.Console;
import dev.kindred.datastore.Datastore;
import jakarta.persistence.EntityManagerFactory;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reads the options, opens the store and serves the blog until the process is stopped. */
@Command(name = "blog", description = "Serves a blog that is stored in Kindred.", sortOptions = false)
public final class Main implements Callable<Integer> {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port to listen on, 8080 by default; 0 takes a free one.")
    private int port = 8080;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The store: kindred:file:DIR, kindred:mem:NAME or a JDBC URL. By default, the variable"
                    + " BLOG_STORE, or else kindred:file:./blog-data.")
    private String url = System.getenv().getOrDefault("BLOG_STORE", "kindred:file:./blog-data");

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on, 127.0.0.1 by default.")
    private String host = "127.0.0.1";

    @Option(
            names = "--public-url",
            paramLabel = "URL",
            description = "Where a proxy serves the blog, such as https://blog.example.")
    private @Nullable String publicUrl;

    @Option(names = "--title", paramLabel = "TEXT", description = "The blog's title.")
    private String title = "Kindred Blog";

    @Option(
            names = "--authors",
            paramLabel = "NAME",
            split = ",",
            description = "The accounts that may write entries. By default, all may.")
    private List<String> authors = new ArrayList<>();

    @Option(names = "--no-sign-up", description = "Takes no new accounts.")
    private boolean noSignUp;

    @Option(
            names = "--memcached",
            paramLabel = "HOST:PORT",
            description = "The cache that all processes on a database share. Without it, a database is read directly.")
    private @Nullable String memcached;

    @Option(
            names = "--console",
            paramLabel = "PORT",
            arity = "0..1",
            fallbackValue = "0",
            description = "Starts Kindred's admin console on 127.0.0.1, by default on a free port.")
    private @Nullable Integer consolePort;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        // Libraries log the failures that they also throw; at start-up, one line says it better.
        Logger.getLogger("").setLevel(Level.OFF);
        int status = new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, unused) -> fail(withoutUrls(e) + ". See --help.", 2))
                .setExecutionExceptionHandler(
                        (e, command, parsed) -> fail(Objects.toString(e.getMessage(), e.toString()), 1))
                .execute(arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    @Override
    public Integer call() {
        if (port < 0 || port > 65_535) {
            return fail("The port must be a number from 0 to 65535.", 2);
        }
        InetSocketAddress address = new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            return fail("--host must be an address of this machine, such as 127.0.0.1 or 0.0.0.0.", 2);
        }
        if (publicUrl != null && !publicUrl.matches("https?://[A-Za-z0-9.-]+(:[0-9]{1,5})?/?")) {
            return fail("--public-url takes a scheme and a host with no path, such as https://blog.example.", 2);
        }
        if (!authors.stream().allMatch(Form::isName)) {
            return fail("--authors takes the names of accounts, in lower case and with commas between them.", 2);
        }
        serve(address);
        return 0;
    }

    private void serve(InetSocketAddress address) {
        URI origin = publicUrl == null ? null : URI.create(publicUrl.replaceFirst("/$", ""));
        Site site = new Site(title, origin, !noSignUp, Set.copyOf(authors));
        // The newest comes first, which is the order for closing them.
        Deque<Runnable> closing = new ConcurrentLinkedDeque<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> closing.forEach(Runnable::run)));

        EntityManagerFactory factory = Kindred.open(url, Map.of("kindred.cache", cache()));
        closing.push(factory::close);
        BlogServer server = new BlogServer(factory, site, address);
        closing.push(server::close);
        String ready = "The blog is at " + server.uri();
        if (consolePort != null) {
            Console console =
                    Console.start(factory.unwrap(Datastore.class), Console.Options.DEFAULTS.withPort(consolePort));
            closing.push(console::close);
            ready += System.lineSeparator() + "The console is at " + console.uri();
        }
        Logger.getLogger("").setLevel(Level.WARNING);
        System.out.println(ready);
    }

    /** A cache in this process would miss what other processes write to a database. */
    private String cache() {
        if (memcached != null) {
            return "memcached:" + memcached;
        }
        return url.startsWith("kindred:") ? "local" : "none";
    }

    /** The message quotes the arguments, and a URL in the wrong place may hold a password. */
    private static String withoutUrls(Exception e) {
        return String.valueOf(e.getMessage()).replaceFirst("(?s)(jdbc:|password|\\w+://).*", "...'");
    }

    private static int fail(String message, int status) {
        System.err.println("blog: " + message.strip().replaceAll("\\s*\\R\\s*", " "));
        return status;
    }
}
