package dev.kindred.blog;

import dev.kindred.Kindred;
import dev.kindred.blog.domain.Entries;
import dev.kindred.blog.web.BlogServer;
import jakarta.persistence.EntityManagerFactory;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reads the options, opens the store and serves the blog until the process is stopped. */
@Command(
        name = "blog",
        description = "Serves a blog that is stored in Kindred.",
        showDefaultValues = true,
        sortOptions = false)
public final class Main implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", description = "The port to listen on; 0 takes a free one.")
    private int port = 8080;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The store: kindred:file:DIR, kindred:mem:NAME or a JDBC URL.")
    private String url = "kindred:file:./blog-data";

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Whoever can reach it can change the blog.")
    private String host = "127.0.0.1";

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
        EntityManagerFactory factory = Kindred.open(url);
        try {
            Entries entries = new Entries(factory);
            entries.createBlog(Samples.ENTRIES);
            BlogServer server = new BlogServer(entries, address);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.close();
                factory.close();
            }));
            Logger.getLogger("").setLevel(Level.WARNING);
            System.out.println("The blog is at " + server.uri());
            return 0;
        } catch (RuntimeException e) {
            factory.close();
            throw e;
        }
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
