package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.BulkLoad;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.KindSchema;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.engine.Engine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import java.util.function.ObjLongConsumer;

/** Reads a file through before it stores anything. A seed file is then one transaction, and an export many. */
public final class Restore {
    private static final int LINES_PER_REPORT = 1_024;

    private final Datastore datastore;
    private final Path path;
    private final BulkLoad.Options options;
    private final DoubleConsumer progress;

    public Restore(Datastore datastore, Path path, BulkLoad.Options options, DoubleConsumer progress) {
        this.datastore = datastore;
        this.path = path;
        this.options = options;
        this.progress = progress;
    }

    public BulkLoad.Report run() throws IOException {
        ExportFile file = new ExportFile();
        BatchLoader trial = BatchLoader.verbatim(datastore, options, BatchLoader.Depth.COMPARE);
        BatchLoader seed = BatchLoader.into(datastore, options);
        read(file, 0, 0.1, (entity, line) -> {
            if (file.isExport) {
                trial.add(entity, line);
            } else {
                seed.hold(entity, line);
            }
        });
        BulkLoad.Report expected = trial.finish();
        file.kinds.forEach(this::checkKeyRule);
        if (!options.dryRun()) {
            Engine.of(datastore).schema.declare(file.kinds);
            file.nextIds.forEach((kind, next) -> datastore.allocateIdsThrough(kind, Math.max(1, next - 1)));
        }
        if (!file.isExport) {
            return seed.finishAtOnce();
        }
        if (options.dryRun()) {
            return expected;
        }
        BatchLoader batches = BatchLoader.verbatim(datastore, options, BatchLoader.Depth.STORE);
        read(new ExportFile(), 0.1, 1, batches::add);
        return batches.finish();
    }

    /** Entities under keys of two designs would hide from each other. */
    private void checkKeyRule(KindSchema schema) {
        KindInfo stored = Engine.catalogsOf(datastore).refresh().kind(schema.kind());
        if (stored != null
                && stored.populated()
                && stored.keyRule() != null
                && schema.keyRule() != null
                && !stored.keyRule().equals(schema.keyRule())) {
            throw new IllegalArgumentException(
                    "The file's %s entities are keyed as '%s', and the store's as '%s'. Restore it into an empty store. Nothing was stored."
                            .formatted(schema.kind(), schema.keyRule(), stored.keyRule()));
        }
    }

    private void read(ExportFile file, double from, double to, ObjLongConsumer<Entity> action) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            double size = (double) channel.size();
            file.read(Channels.newInputStream(channel), (entity, line) -> {
                action.accept(entity, line);
                if (line % LINES_PER_REPORT == 0) {
                    progress.accept(from + (to - from) * position(channel) / size);
                }
            });
        }
    }

    private static long position(FileChannel channel) {
        try {
            return channel.position();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
