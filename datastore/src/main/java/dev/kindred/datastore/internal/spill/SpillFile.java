package dev.kindred.datastore.internal.spill;

import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.Settings;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file of records, which are appended and then read from any of their starts. Only its owner may read it, and
 * the operating system removes it when the process ends in any way: on Unix it has no name once it is open.
 */
final class SpillFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 32 << 10;

    /** The store may be on the same disk, and has to be able to commit. */
    private static final long SPARED_DISK_BYTES = 128 << 20;

    private static final long DISK_CHECK_BYTES = 16 << 20;
    private static final AtomicLong IN_PROCESS = new AtomicLong();

    private final Settings settings;
    private final FileChannel channel;
    private final AtomicLong written = new AtomicLong();
    private final Cleaner.Cleanable removal;
    private ByteWriter pending = new ByteWriter();

    SpillFile(Settings settings) {
        this.settings = settings;
        try {
            Path path = Files.createTempFile(settings.spillDirectory(), "kindred-", ".spill");
            channel = FileChannel.open(
                    path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
        removal = MemoryBudget.CLEANER.register(this, new Removal(channel, written));
    }

    private record Removal(FileChannel channel, AtomicLong written) implements Runnable {
        @Override
        public void run() {
            IN_PROCESS.addAndGet(-written.get());
            try {
                channel.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Where the next record will start. */
    long size() {
        return written.get() + pending.size();
    }

    void append(ByteWriter record) {
        pending.bigEndian(record.size(), Integer.BYTES).put(record.toArray());
        if (pending.size() >= BUFFER_BYTES) {
            flush();
        }
    }

    private void flush() {
        ByteBuffer bytes = ByteBuffer.wrap(pending.toArray());
        pending = new ByteWriter();
        long start = written.getAndAdd(bytes.limit());
        if (IN_PROCESS.addAndGet(bytes.limit()) > (long) settings.spillMegabytes() << 20) {
            throw new DatastoreException(
                    "The running queries need more than %d MB of temporary files. Narrow the query with a condition, or raise kindred.spill_megabytes."
                            .formatted(settings.spillMegabytes()));
        }
        try {
            if (start / DISK_CHECK_BYTES != written.get() / DISK_CHECK_BYTES
                    && Files.getFileStore(settings.spillDirectory()).getUsableSpace() < SPARED_DISK_BYTES) {
                throw new IOException("the disk is nearly full");
            }
            while (bytes.hasRemaining()) {
                channel.write(bytes, start + bytes.position());
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private DatastoreException failure(IOException cause) {
        return new DatastoreException(
                "The query does not fit into its memory, and cannot use a temporary file in %s (%s). Name another directory in kindred.spill_directory, or raise kindred.query_megabytes."
                        .formatted(settings.spillDirectory(), cause),
                cause);
    }

    /** Reads the records between two positions, so many bytes at a time. */
    RecordReader read(long from, long to, int bufferBytes) {
        if (pending.size() > 0) {
            flush();
        }
        return new RecordReader(from, to, bufferBytes);
    }

    /** A position among the records. */
    final class RecordReader {
        private final long end;
        private final int bufferBytes;
        private long position;
        private ByteBuffer buffer = ByteBuffer.allocate(0);

        private RecordReader(long from, long to, int bufferBytes) {
            this.position = from;
            this.end = to;
            this.bufferBytes = bufferBytes;
        }

        /** A reader at the start of the next record; null at the end. */
        @Nullable
        ByteReader next() {
            if (position == end) {
                return null;
            }
            require(Integer.BYTES);
            int length = Integer.BYTES + buffer.getInt(buffer.position());
            require(length);
            ByteReader record = new ByteReader(buffer.array(), buffer.position() + Integer.BYTES);
            buffer.position(buffer.position() + length);
            position += length;
            return record;
        }

        private void require(int bytes) {
            if (buffer.remaining() >= bytes) {
                return;
            }
            buffer = ByteBuffer.allocate((int) Math.min(end - position, Math.max(bytes, bufferBytes)));
            try {
                while (buffer.hasRemaining()) {
                    if (channel.read(buffer, position + buffer.position()) < 0) {
                        throw new EOFException();
                    }
                }
            } catch (IOException e) {
                throw failure(e);
            }
            buffer.flip();
        }
    }

    @Override
    public void close() {
        removal.clean();
    }
}
