package dev.kindred.datastore.internal.embedded;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import org.h2.store.fs.FakeFileChannel;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;

/**
 * The B-tree's file, as an H2 file system on stream I/O. An NIO channel closes for every thread when one is
 * interrupted, and keeps a direct buffer as large as a checkpoint in each thread that has written one.
 */
public final class DataFile extends FilePathWrapper {
    private static final String SCHEME = "kindred";
    static final int BLOCK_BYTES = 4_096;

    static {
        FilePath.register(new DataFile());
    }

    /** The name by which MVStore opens a file through this class. */
    static String nameOf(Path path) {
        return SCHEME + ":" + path;
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileChannel open(String mode) throws IOException {
        return new Channel(new RandomAccessFile(getBase().toString(), mode));
    }

    @SuppressWarnings("ByteBufferBackingArray") // MVStore's buffers are on the heap
    private static final class Channel extends FileBaseDefault {
        private final RandomAccessFile file;

        Channel(RandomAccessFile file) {
            this.file = file;
        }

        @Override
        public synchronized int read(ByteBuffer into, long position) throws IOException {
            file.seek(position);
            int count = file.read(into.array(), into.arrayOffset() + into.position(), into.remaining());
            into.position(into.position() + Math.max(0, count));
            return count;
        }

        /** MVStore takes a chunk for whole if its last block is there, so that must reach the disk after the rest. */
        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized") // readers need not wait for the disk
        public int write(ByteBuffer from, long position) throws IOException {
            int count = from.remaining();
            int first = position == 0 ? 0 : Math.max(0, count - BLOCK_BYTES);
            if (first > 0) {
                write(from, position, first);
                force(true);
            }
            write(from, position + first, count - first);
            return count;
        }

        private synchronized void write(ByteBuffer from, long position, int count) throws IOException {
            file.seek(position);
            file.write(from.array(), from.arrayOffset() + from.position(), count);
            from.position(from.position() + count);
        }

        @Override
        public synchronized long size() throws IOException {
            return file.length();
        }

        @Override
        protected void implTruncate(long size) throws IOException {
            file.setLength(Math.min(size, file.length()));
        }

        @Override
        public void force(boolean metaData) throws IOException {
            file.getFD().sync();
        }

        /** The directory's lock covers this file. */
        @Override
        public FileLock tryLock(long position, long size, boolean shared) {
            return new FileLock(FakeFileChannel.INSTANCE, position, size, shared) {
                @Override
                public boolean isValid() {
                    return true;
                }

                @Override
                public void release() {}
            };
        }

        @Override
        protected synchronized void implCloseChannel() throws IOException {
            file.close();
        }
    }
}
