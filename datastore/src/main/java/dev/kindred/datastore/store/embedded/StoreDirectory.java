package dev.kindred.datastore.store.embedded;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.store.Batch;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;

/** The files of an embedded store: a lock, the B-tree as of the last checkpoint, and the log of later commits. */
final class StoreDirectory implements AutoCloseable {
    private static final long CHECKPOINT_LOG_BYTES = 16 << 20;
    private static final long CHECKPOINT_HEAP_BYTES =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final int CACHE_MEGABYTES =
            (int) Math.min(512, Runtime.getRuntime().maxMemory() / (8 << 20));
    private static final int TARGET_FILL_PERCENT = 70;
    private static final String SEQUENCE = "sequence";

    /** Closing any channel on a file drops the process's lock on it, so a second opener must not get that far. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final FileChannel lock;
    private final MVStore tree;
    private final RedoLog log;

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
        } catch (MVStoreException e) {
            throw unreadable(given, e);
        }
    }

    private static StoreDirectory lockAndOpen(Path path, boolean sync) throws IOException {
        FileChannel lock =
                FileChannel.open(path.resolve("kindred.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        MVStore tree = null;
        try {
            if (lock.tryLock() == null) {
                throw inUse(path, "another process");
            }
            // The "retry" file system reopens a channel that an interrupt closed.
            tree = new MVStore.Builder()
                    .fileName("retry:" + path.resolve("kindred.data"))
                    .autoCommitDisabled()
                    .autoCommitBufferSize(0)
                    .cacheSize(CACHE_MEGABYTES)
                    .open();
            // Every checkpoint is synced, so replaced pages need no grace period.
            tree.setRetentionTime(0);
            tree.setVersionsToKeep(0);
            return new StoreDirectory(path, lock, tree, RedoLog.open(path.resolve("kindred.log"), sync));
        } catch (IOException | RuntimeException e) {
            if (tree != null) {
                tree.closeImmediately();
            }
            lock.close();
            throw e;
        }
    }

    private static StoreException inUse(Path path, String holder) {
        return new StoreException(
                "The store in %s is already open in %s. Close it there first, or share the data through a jdbc: URL."
                        .formatted(path, holder));
    }

    static StoreException unreadable(Path path, RuntimeException cause) {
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
        return log.replay(state().getOrDefault(SEQUENCE, 0L), apply);
    }

    boolean needsCheckpoint() {
        return log.size() > CHECKPOINT_LOG_BYTES || tree.getUnsavedMemory() > CHECKPOINT_HEAP_BYTES;
    }

    /** Moves the live pages out of mostly dead parts of the file. */
    void compact() {
        // MVStore gives up on its lock when the thread is marked as interrupted.
        boolean interrupted = Thread.interrupted();
        try {
            tree.compact(TARGET_FILL_PERCENT, (int) CHECKPOINT_LOG_BYTES);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void checkpoint(long sequence) throws IOException {
        state().put(SEQUENCE, sequence);
        tree.commit();
        tree.sync();
        log.restartAfter(sequence);
    }

    private MVMap<String, Long> state() {
        return tree.openMap("state");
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
