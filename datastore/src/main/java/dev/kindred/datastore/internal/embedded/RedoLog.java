package dev.kindred.datastore.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The commits since the last checkpoint, as numbered and checksummed records. It uses stream I/O, which an interrupt
 * does not close. One thread at a time appends; any number may wait for a sync, and one sync serves them all.
 */
final class RedoLog implements Closeable {
    static final String TO_DISCARD =
            "to give up any commits since the last checkpoint, make the line 'discard' the log's only content";
    private static final byte[] DISCARD = "discard\n".getBytes(UTF_8);

    private final Path path;
    private final RandomAccessFile file;
    private final boolean sync;
    private final ReentrantLock syncLock = new ReentrantLock();
    private long end;
    private long markerBytes;

    /** Whether part of a failed record may lie behind {@link #end}. */
    private boolean torn;

    /** The system reports a lost write once, so a later sync that succeeds proves nothing. Guarded by the sync lock. */
    private @Nullable IOException failedSync;

    private volatile long appended;
    private volatile long synced;

    private RedoLog(Path path, RandomAccessFile file, boolean sync) {
        this.path = path;
        this.file = file;
        this.sync = sync;
    }

    static RedoLog open(Path path, boolean sync) throws IOException {
        return new RedoLog(path, new RandomAccessFile(path.toFile(), "rw"), sync);
    }

    /** The bytes of commits that a checkpoint would trim. */
    long size() {
        return end - markerBytes;
    }

    /** Applies the records after {@code checkpoint}, drops a torn tail, and returns the last commit's number. */
    long replay(long checkpoint, Consumer<Batch> apply) {
        try {
            byte[] bytes = Files.readAllBytes(path);
            if (Arrays.equals(bytes, DISCARD)) {
                restartAfter(checkpoint);
                return replay(checkpoint, apply);
            }
            long last = checkpoint;
            int offset = 0;
            for (LogRecord record; (record = LogRecord.readAt(bytes, offset)) != null; offset += record.length()) {
                if (record.sequence() > (record.isMarker() ? last : last + 1)) {
                    throw damaged("it goes on from a later commit than the data file holds, which is " + last);
                }
                if (record.sequence() > last) {
                    apply.accept(record.batch());
                    last++;
                }
                if (record.isMarker()) {
                    markerBytes = record.length();
                }
            }
            if (checkpoint > 0 && offset == 0) {
                throw damaged("it lacks the marker that every checkpoint leaves (" + TO_DISCARD + ")");
            }
            if (LogRecord.followsDamage(bytes, offset, last)) {
                throw damaged("the record at byte " + offset + " is damaged, and later commits follow it");
            }
            if (LogRecord.wasWhole(bytes, offset)) {
                throw damaged(
                        "its last commit is damaged, which cutting the file to " + offset + " bytes would give up");
            }
            cutTo(offset);
            // What a killed process wrote may still be in the page cache only.
            file.getFD().sync();
            if (bytes.length == 0) {
                syncDirectory();
            }
            appended = last;
            synced = last;
            return last;
        } catch (IOException e) {
            throw new StoreException("Cannot read " + path + ": " + e, e);
        }
    }

    private void syncDirectory() throws IOException {
        // Windows cannot open a directory, and journals its entries itself.
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel directory = FileChannel.open(path.getParent())) {
                directory.force(true);
            }
        }
    }

    private StoreException damaged(String detail) {
        return new StoreException(
                "The log %s cannot be trusted: %s. Nothing was changed; restore the directory from a backup."
                        .formatted(path, detail));
    }

    /** @param record as {@link LogRecord#encode} gave it */
    void append(long sequence, byte[] record) {
        try {
            if (torn) {
                cutTo(end);
            }
            torn = true;
            write(LogRecord.numbered(record, sequence));
            torn = false;
            appended = sequence;
        } catch (IOException e) {
            throw new StoreException(
                    "Nothing was committed, because %s could not be written (%s). Free some disk space and try again."
                            .formatted(path, e.getMessage()),
                    e);
        }
    }

    /** Leaves the file's pointer at the end, so that an append is one system call. */
    private void cutTo(long length) throws IOException {
        file.setLength(length);
        file.seek(length);
        end = length;
    }

    private void write(byte[] record) throws IOException {
        file.write(record);
        end += record.length;
    }

    void makeDurable(long sequence) throws IOException {
        if (!sync || synced >= sequence) {
            return;
        }
        syncLock.lock();
        try {
            if (synced < sequence) {
                if (failedSync != null) {
                    throw failedSync;
                }
                long covered = appended;
                file.getFD().sync();
                synced = covered;
            }
        } catch (IOException e) {
            failedSync = e;
            throw e;
        } finally {
            syncLock.unlock();
        }
    }

    /** Empties the log but for a marker, by which a data file that is older than this checkpoint is found out. */
    void restartAfter(long checkpoint) throws IOException {
        // In this order, a crash never leaves the log without a marker.
        end = 0;
        file.seek(0);
        write(LogRecord.marker(checkpoint));
        cutTo(end);
        markerBytes = end;
        file.getFD().sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
