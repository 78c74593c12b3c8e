package dev.kindred.cli;

import dev.kindred.console.Console;
import dev.kindred.datastore.Datastore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "console", description = "Serves the console and the remote API on this machine, until it is stopped.")
final class ConsoleCommand extends StoreCommand {
    private static final int FIRST_USUAL_PORT = 20_000;
    private static final int USUAL_PORTS = 7_000;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The port to listen on. By default a store keeps the same one, if it is free.")
    private @Nullable Integer port;

    @Option(names = "--read-only", description = "Refuses every change.")
    private boolean readOnly;

    /** The same at each start, so that a page that is still open finds the console again. It is 0 if that is taken. */
    private int usualPort() {
        int usual = FIRST_USUAL_PORT
                + Math.floorMod(main().url().replaceFirst("[?;].*", "").hashCode(), USUAL_PORTS);
        try (ServerSocket free = new ServerSocket(usual, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        } catch (IOException taken) {
            return 0;
        }
    }

    @Override
    int run(Terminal terminal) throws IOException, InterruptedException {
        Console.Options options = Console.Options.DEFAULTS
                .withPort(port == null ? usualPort() : port)
                .withReadOnly(readOnly)
                .withToken(terminal.environment.get("KINDRED_TOKEN"));
        try (Datastore datastore = main().openDatastore(Main.IfAbsent.FAIL, readOnly);
                Console console = Console.start(datastore, options)) {
            Logger.getLogger("").setLevel(Level.WARNING);
            terminal.say("The console runs until you press Ctrl-C. Open this URL, or give it to --url:");
            terminal.print(console.uri().toString());
            terminal.out.flush();
            terminal.awaitStop();
        }
        return 0;
    }
}
