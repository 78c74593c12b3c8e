package dev.kindred.cli;

import static java.util.Objects.requireNonNull;

import dev.kindred.cli.internal.admin.Admin;
import dev.kindred.cli.internal.admin.Display;
import dev.kindred.cli.internal.admin.TemporaryFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.output.CountingOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = "Writes the whole store as JSON Lines, from one snapshot. import restores that.")
final class ExportCommand extends StoreCommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "The default is standard output.")
    private Path file = Path.of("-");

    @Option(names = "--overwrite", description = "Replaces the file, once the export is complete.")
    private boolean overwrite;

    @Override
    int run(Terminal terminal) throws IOException {
        if (file.toString().equals("-")) {
            export(terminal.bytes, terminal);
        } else if (Files.exists(file) && !Files.isRegularFile(file)) {
            try (OutputStream device = Files.newOutputStream(file)) {
                export(device, terminal);
            }
        } else {
            terminal.say("Wrote " + Display.bytes(exportToFile(terminal)) + " to " + file + ".");
        }
        return 0;
    }

    /** The file appears whole and on disk, or not at all. */
    private long exportToFile(Terminal terminal) throws IOException {
        if (Files.exists(file) && !overwrite) {
            throw new IllegalArgumentException(file + " exists. Name another file, or give --overwrite.");
        }
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        try (TemporaryFile partial = new TemporaryFile(
                Files.createTempFile(requireNonNull(target.getParent()).toRealPath(), "kindred", ".partial"))) {
            partial.path().toFile().deleteOnExit();
            try (FileChannel channel = FileChannel.open(partial.path(), StandardOpenOption.WRITE)) {
                export(Channels.newOutputStream(channel), terminal);
                channel.force(true);
            }
            return Files.size(Files.move(partial.path(), target, StandardCopyOption.ATOMIC_MOVE));
        }
    }

    private void export(OutputStream out, Terminal terminal) throws IOException {
        CountingOutputStream counted = new CountingOutputStream(out);
        try (Admin admin = open();
                Progress progress = new Progress(terminal, "Exporting")) {
            progress.describe(() -> Display.bytes(counted.getByteCount()));
            admin.export(counted);
        }
    }
}
