package dev.kindred.cli;

import dev.kindred.cli.internal.admin.Admin;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that works on the store of {@code --url}. */
@SuppressWarnings("NullAway.Init") // picocli fills in the fields.
abstract class StoreCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    /** Does the work, and returns the exit code. */
    abstract int run(Terminal terminal) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try {
            return run(main().terminal);
        } finally {
            main().terminal.out.flush();
        }
    }

    Main main() {
        return (Main) spec.root().userObject();
    }

    /** Whether it leaves the store exactly as it is. */
    boolean onlyReads() {
        return true;
    }

    /** Opens a store that exists. */
    Admin open() {
        return main().open(Main.IfAbsent.FAIL, onlyReads());
    }

    /** One call on a store that exists, which may take a while. */
    <T> T await(String label, Function<Admin, T> work) {
        try (Admin admin = open();
                Progress unused = new Progress(main().terminal, label)) {
            return work.apply(admin);
        }
    }
}
