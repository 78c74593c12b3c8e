package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One record of the redo log, as {@code docs/storage-format.md} lays it out. */
record LogRecord(long sequence, ByteBuffer payload) {
    private static final int HEADER_BYTES = 20;
    private static final int CHECKED_HEADER_BYTES = 16;
    private static final int DELETED = -1;
    private static final byte[] SECTOR = new byte[512];

    static byte[] marker(long checkpoint) {
        return numbered(seal(ByteBuffer.allocate(HEADER_BYTES)), checkpoint);
    }

    /** A record that has yet to be {@link #numbered}, which is all of the work that has to wait for a commit's turn. */
    static byte[] encode(Batch batch) {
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
        return seal(out);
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
    private static byte[] seal(ByteBuffer out) {
        byte[] bytes = out.array();
        int length = bytes.length - HEADER_BYTES;
        out.position(Long.BYTES).putInt(length).putInt(checksum(bytes, HEADER_BYTES, length));
        return bytes;
    }

    static byte[] numbered(byte[] record, long sequence) {
        ByteBuffer.wrap(record)
                .putLong(0, sequence)
                .putInt(CHECKED_HEADER_BYTES, checksum(record, 0, CHECKED_HEADER_BYTES));
        return record;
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

    /**
     * Whether the bad record at an offset was written whole and changed later. A crash leaves a record short, or
     * leaves sectors of it as zeros.
     */
    static boolean wasWhole(byte[] log, int offset) {
        int rest = log.length - offset - HEADER_BYTES;
        if (rest <= 0) {
            return false;
        }
        ByteBuffer header = ByteBuffer.wrap(log);
        int length = header.getInt(offset + Long.BYTES);
        if (hasHeader(log, offset)) {
            return length >= 0 && length <= rest && !hasBlankSector(log, offset, offset + HEADER_BYTES + length);
        }
        // Some field of a damaged header still fits its payload, and none of a stray tail does.
        return (length == rest
                        || header.getInt(offset + Long.BYTES + Integer.BYTES)
                                == checksum(log, offset + HEADER_BYTES, rest))
                && !hasBlankSector(log, offset, log.length);
    }

    private static boolean hasBlankSector(byte[] log, int from, int to) {
        for (int start = from; start < to; start = (start / SECTOR.length + 1) * SECTOR.length) {
            int end = Math.min(to, (start / SECTOR.length + 1) * SECTOR.length);
            // Every record starts with some zeros, the high bytes of its number.
            if ((start > from || end - start >= Long.BYTES) && Arrays.equals(log, start, end, SECTOR, 0, end - start)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a commit after {@code last} follows the bad record at an offset, which is then no torn tail. */
    static boolean followsDamage(byte[] log, int offset, long last) {
        // A sound header says where its record ends, which keeps the search out of users' data.
        long from = hasHeader(log, offset)
                ? (long) offset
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
