package dev.kindred.datastore;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import tools.jackson.core.exc.JacksonIOException;

/** Exports a whole store as JSON Lines, and restores that on any other. Both stream, while other work goes on. */
public final class Backup {
    private Backup() {}

    /**
     * Writes the declarations, id counters and entities of one snapshot. The same data gives the same bytes. The stream
     * is flushed, and stays open.
     *
     * @return the number of entities
     */
    public static long export(Datastore datastore, OutputStream out) {
        try {
            return ImplementationHolder.IMPLEMENTATION.export(datastore, out);
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        }
    }

    public static BulkLoad.Report restore(Datastore datastore, Path file) {
        return restore(datastore, file, BulkLoad.Options.DEFAULTS, done -> {});
    }

    /** Like {@link #restore(Datastore, Path)}, by way of a temporary file. The stream stays open. */
    public static BulkLoad.Report restore(Datastore datastore, InputStream in) {
        try {
            Path copy = Files.createTempFile("kindred", ".jsonl");
            try {
                try (OutputStream out = Files.newOutputStream(copy)) {
                    in.transferTo(out);
                }
                return restore(datastore, copy);
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Adds an export or a seed file to a store. The whole file is read before anything is stored. An export is then
     * stored as it is, in bounded transactions; after a crash, restore it again. A seed file, which lacks an export's
     * first and last line, is one ordinary transaction.
     *
     * @param progress hears what part of the work is done, from 0 to 1
     * @throws IllegalArgumentException if the file is malformed or cut short
     * @throws BulkLoad.Failure if the store refuses an entity
     */
    public static BulkLoad.Report restore(
            Datastore datastore, Path file, BulkLoad.Options options, DoubleConsumer progress) {
        try {
            return ImplementationHolder.IMPLEMENTATION.restore(datastore, file, options, progress);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        }
    }
}
