package dev.kindred.datastore.internal.backup;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.internal.embedded.EmbeddedStore;
import dev.kindred.datastore.internal.index.SortingStore;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An embedded store that is being filled for the first time. Its files lie in a directory of their own and become the
 * store only when it is closed, so that a crash never leaves half a restored backup to be taken for the data.
 */
final class NewStore implements Store {
    private static final String STAGE = "kindred.loading";

    private final Path directory;
    private final Path stage;
    private final Store store;
    private boolean hasData;
    private boolean loadFailed;

    NewStore(Path directory, boolean sync) {
        this.directory = directory;
        this.stage = directory.resolve(STAGE);
        if (Files.exists(stage)) {
            // Opening fails if another import is at work; else this is what a crash has left.
            EmbeddedStore.open(stage, sync).close();
            deleteStage();
        }
        this.store = new SortingStore(EmbeddedStore.open(stage, sync));
    }

    /** The store is then not created, unless it has been given an entity. */
    synchronized void giveUp() {
        loadFailed = true;
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public Snapshot snapshot() {
        return store.snapshot();
    }

    @Override
    public synchronized boolean commit(Batch batch) {
        if (!store.commit(batch)) {
            return false;
        }
        hasData = hasData || batch.writes().keySet().stream().anyMatch(key -> Layout.isIn(Layout.ENTITY, key));
        return true;
    }

    @Override
    public synchronized void close() {
        try {
            store.close();
            if (hasData || !loadFailed) {
                moveIntoPlace();
            }
        } catch (IOException | StoreException e) {
            // The outer message would promise that the entities are kept.
            Throwable reason = Objects.requireNonNullElse(e.getCause(), e);
            throw new StoreException(
                    "The new store in " + directory + " could not be finished (" + reason.getMessage()
                            + "), so none of it is kept. Import the whole file again.",
                    e);
        } finally {
            deleteStage();
        }
    }

    /** Either file without the other is refused as damaged, and never taken for a store. */
    private void moveIntoPlace() throws IOException {
        for (String name : List.of("kindred.log", "kindred.data")) {
            Files.move(stage.resolve(name), directory.resolve(name));
        }
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel names = FileChannel.open(directory)) {
                names.force(true);
            }
        }
    }

    private void deleteStage() {
        try (Stream<Path> files = Files.list(stage)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
            Files.delete(stage);
        } catch (IOException e) {
            throw new StoreException("Cannot delete " + stage + ", which no store needs: " + e, e);
        }
    }
}
