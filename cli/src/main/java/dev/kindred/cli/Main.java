package dev.kindred.cli;

import static java.util.stream.Collectors.joining;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.LocalAdmin;
import dev.kindred.cli.internal.admin.RemoteAdmin;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.backup.LoadTarget;
import dev.kindred.datastore.internal.engine.Inventory;
import dev.kindred.datastore.internal.jdbc.Passwords;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code kindred} command: its shared options, and how failures become messages and exit codes. */
@Command(
        name = "kindred",
        description = "Shows, changes and moves the data in a Kindred store.",
        sortOptions = false,
        usageHelpWidth = 100,
        abbreviateSynopsis = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            QueryCommand.class,
            SqlCommand.class,
            EntityCommands.Get.class,
            EntityCommands.Put.class,
            EntityCommands.Delete.class,
            KindsCommand.class,
            IndexesCommand.class,
            CheckCommand.class,
            ExportCommand.class,
            ImportCommand.class,
            ConsoleCommand.class
        })
public final class Main {
    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;
    static final int NOT_FOUND = 3;
    static final int UNSOUND = 4;

    @Option(
            names = "--url",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            order = 90,
            description =
                    "kindred:file:DIR, a JDBC or mongodb:// URL, or the http:// URL of a console. The default is KINDRED_URL.")
    private @Nullable String url;

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            scope = ScopeType.INHERIT,
            order = 91,
            description = "A setting of the datastore, such as kindred.table=blog.")
    private Map<String, String> settings = new HashMap<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 92,
            description = "Shows this help.")
    boolean help;

    final Terminal terminal;

    private Main(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        // Libraries log the failures that they also throw, and one line says it better.
        Logger.getLogger("").setLevel(Level.OFF);
        // System.out would hide a full disk.
        Terminal terminal = new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                System.err,
                System.getenv(),
                isTerminal("stderr"),
                isTerminal("stdout"));
        Runtime.getRuntime().addShutdownHook(new Thread(terminal::stop));
        int status;
        try {
            status = run(terminal, arguments);
        } catch (OutOfMemoryError e) {
            status = fail(terminal, "Java has run out of memory. Give it more, as with JAVA_OPTS=-Xmx2g.", FAILED);
        } finally {
            terminal.finish();
        }
        System.exit(status);
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22; bin/kindred asks the shell.
    private static boolean isTerminal(String stream) {
        return Boolean.parseBoolean(
                System.getProperty("kindred.terminal." + stream, String.valueOf(System.console() != null)));
    }

    static int run(Terminal terminal, String... arguments) {
        if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
            return fail(
                    terminal,
                    "An argument has characters that the locale cannot pass on. Set LC_ALL=C.UTF-8.",
                    BAD_INPUT);
        }
        return new CommandLine(new Main(terminal))
                .setOut(new PrintWriter(terminal.out, true))
                .setErr(terminal.err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, unused) -> misuse(terminal, e))
                .setExecutionExceptionHandler((e, command, parsed) -> failure(terminal, e))
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    }

    private static int misuse(Terminal terminal, ParameterException e) {
        // The message quotes the arguments, and a URL in the wrong place may hold a password or a token.
        String message = String.valueOf(e.getMessage()).replaceFirst("(?s)(jdbc:|password|\\w+://).*", "...'");
        String suggestion = e instanceof UnmatchedArgumentException unmatched
                        && !unmatched.getSuggestions().isEmpty()
                ? " Did you mean " + unmatched.getSuggestions().get(0) + "?"
                : "";
        return fail(
                terminal,
                message + "." + suggestion + " See "
                        + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.",
                BAD_INPUT);
    }

    private static int failure(Terminal terminal, Exception e) {
        if ((e instanceof UncheckedIOException ? e.getCause() : e) instanceof IOException problem) {
            // Whoever read the output, such as head, has had enough.
            return "Broken pipe".equals(problem.getMessage())
                    ? FAILED
                    : fail(terminal, Display.problem(problem), FAILED);
        }
        if (!(e instanceof IllegalArgumentException
                || e instanceof DatastoreException
                || e instanceof IllegalStateException)) {
            e.printStackTrace(terminal.err);
        }
        // A failure to close may take back what the first message says was stored.
        String message = Stream.concat(Stream.of(e), Stream.of(e.getSuppressed()))
                .map(each -> Objects.toString(each.getMessage(), each.toString()))
                .distinct()
                .collect(joining(" "));
        return fail(terminal, message, e instanceof IllegalArgumentException ? BAD_INPUT : FAILED);
    }

    private static int fail(Terminal terminal, String message, int status) {
        terminal.err.println("kindred: " + Display.oneLine(message));
        return status;
    }

    /** What to do where there is no store. */
    enum IfAbsent {
        FAIL,
        CREATE,
        /** Creates one that is only loaded, and not queried. */
        LOAD,
        /** Uses an empty one in memory. */
        PRETEND
    }

    Admin open(IfAbsent ifAbsent, boolean onlyReads) {
        return url().matches("https?://.*")
                ? new RemoteAdmin(url(), terminal.environment.get("KINDRED_TOKEN"))
                : new LocalAdmin(openDatastore(ifAbsent, onlyReads));
    }

    Datastore openDatastore(IfAbsent ifAbsent, boolean onlyReads) {
        Map<String, String> all = new HashMap<>();
        all.put("kindred.background_writes", String.valueOf(!onlyReads));
        all.computeIfAbsent("kindred.user", unused -> terminal.environment.get("KINDRED_USER"));
        all.computeIfAbsent("kindred.password", unused -> terminal.environment.get("KINDRED_PASSWORD"));
        settings.forEach((name, value) -> all.put(name.startsWith("kindred.") ? name : "kindred." + name, value));
        Settings given = Settings.from(all);
        if (url().matches("https?://.*")) {
            throw new IllegalArgumentException("That URL is a console's already. Open it in a browser.");
        }
        if (ifAbsent == IfAbsent.LOAD) {
            return LoadTarget.open(url(), given);
        }
        if (ifAbsent == IfAbsent.CREATE || Inventory.exists(url(), given)) {
            return Datastore.open(url(), given);
        }
        if (ifAbsent == IfAbsent.PRETEND) {
            return Datastore.open("kindred:mem:" + UUID.randomUUID(), given);
        }
        throw new StoreException("There is no store at " + Passwords.hideIn(url())
                + (url().startsWith("kindred:") ? "" : " in table " + given.table())
                + ". Check the URL; only put and import create one.");
    }

    /** What {@code --set} gives for a setting, whose name may lack its prefix. */
    @Nullable
    String setting(String name) {
        return settings.getOrDefault("kindred." + name, settings.get(name));
    }

    String url() {
        String given = url != null ? url : terminal.environment.get("KINDRED_URL");
        if (given == null || given.isBlank()) {
            throw new IllegalArgumentException(
                    "Name the store with --url or KINDRED_URL, as in --url kindred:file:./kindred-data.");
        }
        return given;
    }
}
