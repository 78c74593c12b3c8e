package dev.kindred.datastore.store.embedded;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.store.Batch;
import dev.kindred.datastore.store.Range;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One record of the redo log, as {@code docs/storage-format.md} lays it out. */
record LogRecord(long sequence, ByteBuffer payload) {
    private static final int HEADER_BYTES = 20;
    private static final int CHECKED_HEADER_BYTES = 16;
    private static final int DELETED = -1;

    static byte[] marker(long checkpoint) {
        return seal(ByteBuffer.allocate(HEADER_BYTES), checkpoint);
    }

    static byte[] encode(long sequence, Batch batch) {
        int size = HEADER_BYTES + Integer.BYTES;
        for (Range range : batch.deletedRanges()) {
            size += 2 * Integer.BYTES + range.from().length + range.to().length;
        }
        for (Map.Entry<byte[], byte @Nullable []> write : batch.writes().entrySet()) {
            byte[] value = write.getValue();
            size = Math.addExact(size, 2 * Integer.BYTES + write.getKey().length + (value == null ? 0 : value.length));
        }
        ByteBuffer out = ByteBuffer.allocate(size).position(HEADER_BYTES);
        out.putInt(batch.deletedRanges().size());
        batch.deletedRanges().forEach(range -> putPair(out, range.from(), range.to()));
        batch.writes().forEach((key, value) -> putPair(out, key, value));
        return seal(out, sequence);
    }

    private static void putPair(ByteBuffer out, byte[] first, byte @Nullable [] second) {
        out.putInt(first.length).put(first);
        if (second == null) {
            out.putInt(DELETED);
        } else {
            out.putInt(second.length).put(second);
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // allocated by this class, so the array is the whole buffer
    private static byte[] seal(ByteBuffer out, long sequence) {
        byte[] bytes = out.array();
        int length = bytes.length - HEADER_BYTES;
        out.position(0).putLong(sequence).putInt(length).putInt(checksum(bytes, HEADER_BYTES, length));
        out.putInt(checksum(bytes, 0, CHECKED_HEADER_BYTES));
        return bytes;
    }

    /** The whole, undamaged record at an offset, or null. */
    static @Nullable LogRecord readAt(byte[] log, int offset) {
        if (!hasHeader(log, offset)) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(log).position(offset);
        long sequence = in.getLong();
        int length = in.getInt();
        int start = offset + HEADER_BYTES;
        return length >= 0 && length <= log.length - start && in.getInt() == checksum(log, start, length)
                ? new LogRecord(sequence, in.slice(start, length))
                : null;
    }

    private static boolean hasHeader(byte[] log, int offset) {
        return log.length - offset >= HEADER_BYTES
                && ByteBuffer.wrap(log).getInt(offset + CHECKED_HEADER_BYTES)
                        == checksum(log, offset, CHECKED_HEADER_BYTES);
    }

    /** Whether a commit after {@code last} follows the bad record at an offset, which is then no torn tail. */
    static boolean followsDamage(byte[] log, int offset, long last) {
        // A sound header says where its record ends, which keeps the search out of users' data.
        long from = hasHeader(log, offset)
                ? offset
                        + HEADER_BYTES
                        + Integer.toUnsignedLong(ByteBuffer.wrap(log).getInt(offset + Long.BYTES))
                : offset + 1L;
        for (long at = from; at < log.length; at++) {
            LogRecord record = readAt(log, (int) at);
            if (record != null && record.sequence() > last) {
                return true;
            }
        }
        return false;
    }

    private static int checksum(byte[] bytes, int offset, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    int length() {
        return HEADER_BYTES + payload.capacity();
    }

    boolean isMarker() {
        return payload.capacity() == 0;
    }

    Batch batch() {
        ByteBuffer in = payload.duplicate();
        Batch batch = new Batch();
        try {
            for (int ranges = in.getInt(); ranges > 0; ranges--) {
                batch.deleteRange(Range.between(take(in, in.getInt()), take(in, in.getInt())));
            }
            while (in.hasRemaining()) {
                byte[] key = take(in, in.getInt());
                int length = in.getInt();
                batch.writes().put(key, length == DELETED ? null : take(in, length));
            }
        } catch (BufferUnderflowException e) {
            throw new StoreException("Commit " + sequence + " in the log is malformed; restore from a backup.", e);
        }
        return batch;
    }

    private static byte[] take(ByteBuffer in, int length) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
