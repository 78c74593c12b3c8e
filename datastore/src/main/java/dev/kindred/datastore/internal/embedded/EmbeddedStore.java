package dev.kindred.datastore.internal.embedded;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.RootReference;
import org.jspecify.annotations.Nullable;

/**
 * A store in this process: a copy-on-write B-tree, whose every root is a snapshot. Under the write lock a commit checks
 * its conditions against the {@code applied} root, is appended to the log, and is applied. It then waits outside the lock
 * for the log's sync, and only after that is its root made {@code visible}. So commits share syncs, and no reader sees
 * what a crash could take back.
 */
public final class EmbeddedStore implements Store {
    private static final Map<String, EmbeddedStore> IN_MEMORY = new ConcurrentHashMap<>();

    /** A commit holds the lock for less time than it takes to put a thread to sleep and wake it. */
    private static final long SPIN_NANOS = Runtime.getRuntime().availableProcessors() > 1 ? 50_000 : 0;

    private final RecentPages recent = new RecentPages();
    private final RecentRows recentRows;
    private final VersionPins pins;
    private final MVMap<byte[], byte[]> rows;
    private final @Nullable StoreDirectory directory;
    private final ReentrantLock writeLock = new ReentrantLock();
    private final AtomicReference<Published> visible;
    private Published applied;
    private volatile @Nullable String stoppedBecause;

    private record Published(long sequence, RootReference<byte[], byte[]> root) {}

    private EmbeddedStore(MVStore tree, @Nullable StoreDirectory directory) {
        this.pins = new VersionPins(tree);
        this.directory = directory;
        this.rows = StoreDirectory.rows(tree);
        this.recentRows = new RecentRows(directory != null);
        long sequence = directory == null ? 0 : directory.recover(batch -> apply(rows, batch, key -> {}));
        this.applied = new Published(sequence, rows.flushAndGetRoot());
        this.visible = new AtomicReference<>(applied);
        if (directory != null) {
            recent.reset();
        }
    }

    /** The store of that name, which lives as long as the JVM; closing it does nothing. */
    public static EmbeddedStore inMemory(String name) {
        return IN_MEMORY.computeIfAbsent(name, unused -> new EmbeddedStore(new MVStore.Builder().open(), null));
    }

    /** Opens or creates the store in a directory. Without {@code sync}, commits outlive the process but not the host. */
    public static EmbeddedStore open(Path path, boolean sync) {
        StoreDirectory directory = StoreDirectory.open(path, sync);
        try {
            return new EmbeddedStore(directory.tree(), directory);
        } catch (RuntimeException e) {
            directory.close();
            throw StoreDirectory.unreadable(path, e);
        }
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public Snapshot snapshot() {
        checkRunning();
        // Pin first: a checkpoint may free the pages of any root that was read before the pin.
        Runnable unpin = pins.pin();
        return snapshotOf(requireNonNull(visible.get()), unpin);
    }

    private Snapshot snapshotOf(Published state, Runnable unpin) {
        return new TreeSnapshot(new TreeSearch(state.root().root, recent), state.sequence(), recentRows, unpin);
    }

    @Override
    public boolean commit(Batch batch) {
        boolean accepted;
        Published reached;
        byte[] record = directory == null ? ByteArrays.EMPTY : LogRecord.encode(batch);
        lockToWrite();
        try {
            checkRunning();
            if (directory != null && directory.needsCheckpoint()) {
                if (!directory.hasRoomForCheckpoint()) {
                    throw directory.diskFull();
                }
                checkpoint(directory);
            }
            accepted = conditionsHold(batch);
            if (accepted) {
                logAndApply(batch, record);
            }
            reached = applied;
        } finally {
            writeLock.unlock();
        }
        // A rejected writer waits too, so that its next snapshot shows what rejected it.
        publish(reached);
        return accepted;
    }

    private void lockToWrite() {
        if (!writeLock.tryLock()) {
            for (long start = System.nanoTime(); writeLock.isLocked() && System.nanoTime() - start < SPIN_NANOS; ) {
                Thread.onSpinWait();
            }
            writeLock.lock();
        }
    }

    private boolean conditionsHold(Batch batch) {
        return batch.holdsIn(snapshotOf(applied, () -> {}));
    }

    private void logAndApply(Batch batch, byte[] record) {
        long sequence = applied.sequence() + 1;
        if (directory != null) {
            directory.log().append(sequence, record);
        }
        try {
            apply(rows, batch, recentRows.marking(sequence));
        } catch (RuntimeException | Error e) {
            throw stopWithUnknownOutcome("a logged commit could not be applied", e);
        }
        applied = new Published(sequence, rows.flushAndGetRoot());
    }

    private static void apply(MVMap<byte[], byte[]> rows, Batch batch, Consumer<byte[]> written) {
        for (Range range : batch.deletedRanges()) {
            Iterator<byte[]> keys = rows.keyIterator(range.from());
            while (keys.hasNext()) {
                byte[] key = keys.next();
                if (!range.contains(key)) {
                    break;
                }
                written.accept(key);
                rows.remove(key);
            }
        }
        batch.writes().keySet().forEach(written);
        LeafWrites.apply(rows, batch.writes());
    }

    private void publish(Published state) {
        if (directory != null) {
            try {
                directory.log().makeDurable(state.sequence());
            } catch (IOException e) {
                throw stopWithUnknownOutcome("its log could not be synced", e);
            }
        }
        visible.accumulateAndGet(state, (shown, next) -> next.sequence() > shown.sequence() ? next : shown);
    }

    private void checkpoint(StoreDirectory files) {
        publish(applied);
        try {
            files.checkpoint(applied.sequence(), () -> {
                // Only the moved pages outlast the checkpoint.
                applied = new Published(applied.sequence(), rows.flushAndGetRoot());
                visible.set(applied);
            });
            recent.reset();
        } catch (IOException | MVStoreException e) {
            stoppedBecause = "a checkpoint failed (" + e.getMessage() + ")";
            throw new StoreException(stoppedMessage(), e);
        }
    }

    private UnknownOutcomeException stopWithUnknownOutcome(String reason, Throwable cause) {
        stoppedBecause = reason + " (" + cause + ")";
        return new UnknownOutcomeException(stoppedMessage(), cause);
    }

    private void checkRunning() {
        if (stoppedBecause != null) {
            throw new StoreException(stoppedMessage());
        }
    }

    private String stoppedMessage() {
        return "The embedded store has stopped because " + stoppedBecause
                + ". Every acknowledged commit is kept; open the store again to go on.";
    }

    @Override
    public void close() {
        if (directory == null) {
            return;
        }
        writeLock.lock();
        try (StoreDirectory files = directory) {
            if (stoppedBecause == null && files.log().size() > 0 && files.hasRoomForCheckpoint()) {
                checkpoint(files);
            }
        } finally {
            stoppedBecause = "it was closed";
            writeLock.unlock();
        }
    }
}
