package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import dev.kindred.datastore.Limits;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file in LevelDB's log format. That is a series of 32 KiB blocks, each of which holds fragments and then perhaps
 * zeros. A fragment has a checksum, a length and a type, which says whether it is a whole record or which part of one.
 */
final class RecordLog implements Closeable {
    private static final int BLOCK = 32 << 10;
    private static final int HEADER = 7;
    private static final int FULL = 1;
    private static final int FIRST = 2;
    private static final int LAST = 4;
    private static final int CHECKSUM_MASK = 0xA282EAD8;

    private final Path file;
    private final InputStream in;
    private final ByteBuffer block =
            ByteBuffer.allocate(BLOCK).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    private long blockOffset;
    private long recordOffset;
    private long firstBlank = -1;
    private boolean hasGap;

    RecordLog(Path file) throws IOException {
        this.file = file;
        this.in = Files.newInputStream(file);
    }

    /** The next record, or null at the end. */
    @Nullable
    ByteString next() throws IOException {
        ByteString begun = null;
        while (findFragment()) {
            int start = block.position();
            long offset = blockOffset + start;
            int length = Short.toUnsignedInt(block.getShort(start + 4));
            int type = block.get(start + 6);
            if (HEADER + length > block.remaining()) {
                throw damage(
                        offset,
                        start + HEADER + length > BLOCK
                                ? "a record has an impossible length"
                                : "the file ends inside a record");
            }
            if (block.getInt(start) != checksum(start + 6, length + 1)) {
                throw damage(offset, "a record does not match its checksum");
            }
            if (type < FULL || type > LAST || (type <= FIRST) != (begun == null)) {
                throw damage(offset, "a part of a record is missing");
            }
            block.position(start + HEADER + length);
            hasGap |= firstBlank >= 0;
            ByteString fragment = ByteString.copyFrom(block.array(), start + HEADER, length);
            recordOffset = begun == null ? offset : recordOffset;
            begun = begun == null ? fragment : begun.concat(fragment);
            if (type == FULL || type == LAST) {
                return begun;
            }
            if (begun.size() > Limits.ENTITY_BYTES) {
                throw damage(recordOffset, "a record is larger than any entity");
            }
        }
        if (begun != null) {
            throw damage(recordOffset, "the file ends inside a record");
        }
        return null;
    }

    private boolean findFragment() throws IOException {
        while (block.remaining() < HEADER || block.get(block.position() + 6) == 0) {
            int start = block.position();
            while (block.hasRemaining()) {
                if (block.get() != 0) {
                    throw damage(
                            blockOffset + start,
                            block.limit() - start < HEADER && block.limit() < BLOCK
                                    ? "the file ends inside a record"
                                    : "there is neither a record nor padding");
                }
            }
            if (start == 0 && block.limit() == BLOCK && firstBlank < 0) {
                firstBlank = blockOffset;
            }
            blockOffset += block.limit();
            block.clear().limit(in.readNBytes(block.array(), 0, BLOCK));
            if (!block.hasRemaining()) {
                return false;
            }
        }
        return true;
    }

    private int checksum(int start, int length) {
        CRC32C crc = new CRC32C();
        crc.update(block.array(), start, length);
        return Integer.rotateRight((int) crc.getValue(), 15) + CHECKSUM_MASK;
    }

    /** Where the latest record starts. */
    long offset() {
        return recordOffset;
    }

    /** The format allows a block of zeros between records, but Google writes none, and a broken download does. */
    void refuseGap() {
        if (hasGap) {
            throw damage(firstBlank, "a whole block is zeros");
        }
    }

    IllegalArgumentException damage(long offset, String what) {
        return new IllegalArgumentException(
                file + " is damaged at offset " + offset + ": " + what + ". Download it again.");
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
