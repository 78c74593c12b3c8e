package dev.kindred.cli;

import dev.kindred.appengine.DatastoreExport;
import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.LocalAdmin;
import dev.kindred.cli.internal.admin.TemporaryFile;
import dev.kindred.cli.internal.rows.Import;
import dev.kindred.cli.internal.rows.ImportOptions;
import dev.kindred.cli.internal.rows.ImportReport;
import dev.kindred.datastore.internal.backup.LoadTarget;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description =
                "Restores an export, from Kindred or Google, or a seed file. With --kind, loads CSV, TSV or plain JSON Lines.")
final class ImportCommand extends StoreCommand {
    @Parameters(
            paramLabel = "FILE",
            description = "The file, the directory of Google's export, or - for standard input.")
    private Path file = Path.of("-");

    @Mixin
    private ImportOptions options = new ImportOptions();

    @Override
    int run(Terminal terminal) throws IOException {
        if (Files.isDirectory(file) || Files.isRegularFile(file)) {
            return load(file, terminal);
        }
        try (InputStream in = file.toString().equals("-") ? terminal.in : Files.newInputStream(file);
                TemporaryFile copy = TemporaryFile.of(in)) {
            return load(copy.path(), terminal);
        }
    }

    private int load(Path path, Terminal terminal) throws IOException {
        ImportReport report;
        try (Progress progress = new Progress(terminal, options.dryRun ? "Checking" : "Importing");
                Admin admin =
                        main().open(options.dryRun ? Main.IfAbsent.PRETEND : Main.IfAbsent.LOAD, options.dryRun)) {
            if (admin instanceof LocalAdmin) {
                terminal.delayStop();
            }
            try {
                DoubleConsumer listener = done -> {
                    if (terminal.isStopping()) {
                        throw new CancellationException("The import was stopped.");
                    }
                    progress.reach(done);
                };
                report = isFromGoogle(path)
                        ? loadFromGoogle(admin, path, listener)
                        : admin.importFile(path, options, listener);
            } catch (RuntimeException e) {
                if (admin instanceof LocalAdmin local) {
                    LoadTarget.giveUp(local.datastore());
                }
                throw e;
            }
        }
        for (String note : report.notes()) {
            terminal.say(note);
        }
        terminal.say((options.dryRun ? "Would store " : "Stored ")
                + Display.entities(report.stored())
                + (report.unchanged() == 0 ? "." : "; " + Display.number(report.unchanged()) + " were there already."));
        return 0;
    }

    private boolean isFromGoogle(Path path) {
        return Files.isDirectory(path) || (options.kind == null && DatastoreExport.isExportFile(path));
    }

    private ImportReport loadFromGoogle(Admin admin, Path path, DoubleConsumer progress) {
        if (options.kind != null || options.concernRows()) {
            throw new IllegalArgumentException(
                    path
                            + " is read as an export from Google, which takes only --overwrite and --dry-run. To import rows, name a file.");
        }
        if (!(admin instanceof LocalAdmin local)) {
            throw new IllegalArgumentException(
                    "A console cannot take an export from Google. Give --url the store's own URL.");
        }
        try {
            DatastoreExport.Report report = DatastoreExport.load(local.datastore(), path, options.load(), progress);
            return new ImportReport(report.stored(), report.unchanged(), report.notes());
        } catch (CancellationException e) {
            throw Import.stopped(e);
        }
    }
}
