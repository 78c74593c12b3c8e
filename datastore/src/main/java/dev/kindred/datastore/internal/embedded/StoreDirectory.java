package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;

/**
 * The files of an embedded store: a lock, the B-tree as of the last checkpoint, and the log of later commits. A
 * checkpoint saves the tree together with the number of its last commit, syncs it, and only then empties the log. So
 * after a crash at any point, replaying the records past that number gives every acknowledged commit.
 */
final class StoreDirectory implements AutoCloseable {
    private static final long LEAST_CHECKPOINT_BYTES = 4 << 20;
    private static final long CHECKPOINT_LOG_BYTES = 16 << 20;
    private static final long CHECKPOINT_HEAP_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final int CACHE_MEGABYTES =
            (int) Math.min(512, Runtime.getRuntime().maxMemory() / (8 << 20));

    /** Keeps MVStore from overwriting any chunk that the last save may list as live, which recovery needs. */
    private static final int VERSIONS_KEPT = 2;

    private static final byte[] CHECKPOINT = {0};

    /** Closing any channel on a file drops the process's lock on it, so a second opener must not get that far. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;
    private final MVStore tree;
    private final RedoLog log;
    private long liveBytes;

    private StoreDirectory(Path path, FileChannel lock, MVStore tree, RedoLog log) {
        this.path = path;
        this.lock = lock;
        this.tree = tree;
        this.log = log;
    }

    static StoreDirectory open(Path given, boolean sync) {
        try {
            Path path = Files.isDirectory(given)
                    ? given.toRealPath()
                    : Files.createDirectories(given).toRealPath();
            if (!HELD.add(path)) {
                throw inUse(path, "this process");
            }
            try {
                return lockAndOpen(path, sync);
            } catch (IOException | RuntimeException e) {
                HELD.remove(path);
                throw e;
            }
        } catch (IOException e) {
            throw new StoreException(
                    "Cannot open a store in %s (%s). Give a directory that this user can write to.".formatted(given, e),
                    e);
        } catch (RuntimeException e) {
            throw unreadable(given, e);
        }
    }

    private static StoreDirectory lockAndOpen(Path path, boolean sync) throws IOException {
        FileChannel lock =
                FileChannel.open(path.resolve("kindred.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);

        MVStore tree = null;
        RedoLog redoLog = null;
        try {
            if (lock.tryLock() == null) {
                throw inUse(path, "another process");
            }
            Path data = path.resolve("kindred.data");
            Path log = path.resolve("kindred.log");
            if (Files.exists(data) && !Files.exists(log)) {
                throw new StoreException(
                        "The store in %s has lost kindred.log, and any commits in it. Restore the whole directory; or, %s."
                                .formatted(path, RedoLog.TO_DISCARD));
            }
            redoLog = RedoLog.open(log, sync);
            ChunkFile file = new ChunkFile(CACHE_MEGABYTES);
            file.open(DataFile.nameOf(data), false, null);
            tree = new MVStore.Builder()
                    .adoptFileStore(file)
                    .autoCommitDisabled()
                    .autoCommitBufferSize(0)
                    .open();
            // Every save is synced, so replaced pages need no grace period in time.
            tree.setRetentionTime(0);
            tree.setVersionsToKeep(VERSIONS_KEPT);
            return new StoreDirectory(path, lock, tree, redoLog);
        } catch (IOException | RuntimeException e) {
            if (tree != null) {
                tree.closeImmediately();
            }
            try (lock;
                    RedoLog unused = redoLog) {
                throw e;
            }
        }
    }

    private static StoreException inUse(Path path, String holder) {
        return new StoreException(
                "The store in %s is already open in %s. Close it there first, or share the data through a jdbc: URL."
                        .formatted(path, holder));
    }

    /** MVStore throws all sorts of exceptions at a damaged file. */
    static StoreException unreadable(Path path, RuntimeException cause) {
        if (cause instanceof StoreException ours) {
            return ours;
        }
        return new StoreException(
                "The store in %s cannot be read (%s). If it is damaged, restore the directory from a backup."
                        .formatted(path, cause.getMessage()),
                cause);
    }

    MVStore tree() {
        return tree;
    }

    RedoLog log() {
        return log;
    }

    /** Replays the commits since the last checkpoint, and returns the number of the last one. */
    long recover(Consumer<Batch> apply) {
        ByteBuffer checkpoint = ByteBuffer.wrap(state().getOrDefault(CHECKPOINT, new byte[2 * Long.BYTES]));
        long sequence = checkpoint.getLong();
        // MVStore's list of maps has no checksum, and a map that is lost from it opens as empty.
        if (checkpoint.getLong() != rows(tree).sizeAsLong()) {
            throw new StoreException(
                    "The data file in " + path + " has lost rows. Restore the directory from a backup.");
        }
        return log.replay(sequence, apply);
    }

    /** The log may grow with the data, so that a small store stays small and a large one saves pages in bulk. */
    boolean needsCheckpoint() {
        long logged = log.size();
        return logged > CHECKPOINT_LOG_BYTES
                || (logged > LEAST_CHECKPOINT_BYTES && logged > liveBytes / 4)
                || tree.getUnsavedMemory() > stepBytes();
    }

    /** How much a checkpoint saves or compacts. The file holds that much twice over for a while. */
    private int stepBytes() {
        return (int) Math.min(CHECKPOINT_HEAP_BYTES, Math.max(2 * CHECKPOINT_LOG_BYTES, 2 * liveBytes / 3));
    }

    /** MVStore closes itself when a write fails, so a checkpoint that may not fit is better not begun. */
    boolean hasRoomForCheckpoint() {
        return usableSpace() > tree.getUnsavedMemory() + LEAST_CHECKPOINT_BYTES;
    }

    private long usableSpace() {
        File directory = path.toFile();
        // A file system that does not tell its size gives zeros.
        return directory.getTotalSpace() == 0 ? Long.MAX_VALUE : directory.getUsableSpace();
    }

    StoreException diskFull() {
        return new StoreException(
                "Nothing was committed, because the disk that holds %s is full. Free %d MB and try again."
                        .formatted(path, 1 + ((tree.getUnsavedMemory() + LEAST_CHECKPOINT_BYTES) >> 20)));
    }

    /** Moves the live pages out of mostly dead parts of the file. */
    private void compact() {
        if (usableSpace() < 2 * CHECKPOINT_HEAP_BYTES) {
            return;
        }
        // MVStore gives up on its lock when the thread is marked as interrupted.
        boolean interrupted = Thread.interrupted();
        try {
            tree.compact(ChunkFile.TARGET_FILL_PERCENT, stepBytes());
        } catch (RuntimeException e) {
            if (!(e.getCause() instanceof InterruptedException)) {
                throw e;
            }
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Pages that compaction moves have outlived their neighbours, so they are saved apart from those that change often.
     * Mixed with those, they would have to move again at every checkpoint.
     */
    void checkpoint(long sequence, Runnable afterCompaction) throws IOException {
        save(sequence);
        compact();
        afterCompaction.run();
        if (tree.hasUnsavedChanges()) {
            save(sequence);
        }
        // These small saves free what the large ones have replaced, before the next large one needs room.
        for (int i = 0; i < VERSIONS_KEPT; i++) {
            save(sequence);
        }
        FileStore<?> file = tree.getFileStore();
        liveBytes = file.size() * file.getFillRate() / 100 * file.getChunksFillRate() / 100;
        if (file.size() > 2 * liveBytes + LEAST_CHECKPOINT_BYTES && usableSpace() > 4 * CHECKPOINT_HEAP_BYTES) {
            ((RandomAccessStore) file).compactMoveChunks(ChunkFile.TARGET_FILL_PERCENT, CHECKPOINT_HEAP_BYTES, tree);
        }
        log.restartAfter(sequence);
    }

    private void save(long sequence) {
        state().put(
                        CHECKPOINT,
                        ByteBuffer.allocate(2 * Long.BYTES)
                                .putLong(sequence)
                                .putLong(rows(tree).sizeAsLong())
                                .array());

        tree.commit();
        tree.sync();
    }

    private MVMap<byte[], byte[]> state() {
        return map(tree, "state");
    }

    static MVMap<byte[], byte[]> rows(MVStore tree) {
        return map(tree, "rows");
    }

    private static MVMap<byte[], byte[]> map(MVStore tree, String name) {
        return tree.openMap(
                name,
                new MVMap.Builder<byte[], byte[]>().keyType(PageColumn.KEYS).valueType(PageColumn.VALUES));
    }

    @Override
    public void close() {
        try (lock;
                log) {
            // An ordinary close would save changes under the last checkpoint's number.
            tree.closeImmediately();
        } catch (IOException e) {
            throw new StoreException("Cannot close the store in " + path + ": " + e, e);
        } finally {
            HELD.remove(path);
        }
    }
}
