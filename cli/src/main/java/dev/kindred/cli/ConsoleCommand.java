package dev.kindred.cli;

import dev.kindred.console.Console;
import dev.kindred.datastore.Datastore;
import java.io.IOException;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "console", description = "Serves the console and the remote API on this machine, until it is stopped.")
final class ConsoleCommand extends StoreCommand {
    @Option(names = "--port", paramLabel = "N", description = "The port to listen on. The default is a free one.")
    private int port;

    @Option(names = "--read-only", description = "Refuses every change.")
    private boolean readOnly;

    @Override
    int run(Terminal terminal) throws IOException, InterruptedException {
        Console.Options options = Console.Options.DEFAULTS
                .withPort(port)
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
