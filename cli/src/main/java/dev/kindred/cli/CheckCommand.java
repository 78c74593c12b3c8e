package dev.kindred.cli;

import dev.kindred.cli.internal.admin.Display;
import dev.kindred.datastore.Checker;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Verifies every row of the store.")
final class CheckCommand extends StoreCommand {
    @Option(names = "--repair", description = "Rebuilds index rows that are missing or wrong. No entity is changed.")
    private boolean repair;

    @Override
    int run(Terminal terminal) throws IOException {
        Checker.Report report = await("Checking", admin -> admin.check(repair));
        report.problems()
                .forEach(problem -> terminal.print(problem.fault()
                        + (problem.repaired() ? " (repaired): " : ": ")
                        + Display.oneLine(problem.message())));
        terminal.say("Checked " + Display.entities(report.entities()) + ": "
                + (report.found() == 0
                        ? "no problems."
                        : "problems found " + Display.number(report.found()) + ", repaired "
                                + Display.number(report.repaired()) + "."));
        return report.isSound() ? 0 : Main.UNSOUND;
    }

    @Override
    boolean onlyReads() {
        return !repair;
    }
}
