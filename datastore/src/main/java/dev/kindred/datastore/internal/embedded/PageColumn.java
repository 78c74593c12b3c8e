package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.spi.ByteArrays;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;

/**
 * How the keys or the values of a B-tree page are saved. Each array omits the prefix that it shares with the one
 * before, and a checksum follows the last, since MVStore checks only a page's position and length.
 */
final class PageColumn extends BasicDataType<byte[]> {
    static final PageColumn KEYS = new PageColumn();
    static final PageColumn VALUES = new PageColumn();

    private PageColumn() {}

    @Override
    public int compare(byte[] a, byte[] b) {
        return ByteArrays.compare(a, b);
    }

    @Override
    public int binarySearch(byte[] key, Object storage, int size, int initialGuess) {
        byte[][] keys = (byte[][]) storage;
        int low = 0;
        int high = size - 1;
        // A batch is applied in key order, so the search starts where the page's last one ended.
        for (int at = initialGuess > 0 && initialGuess <= size ? initialGuess - 1 : high >>> 1;
                low <= high;
                at = (low + high) >>> 1) {
            int order = ByteArrays.compare(key, keys[at]);
            if (order == 0) {
                return at;
            }
            if (order > 0) {
                low = at + 1;
            } else {
                high = at - 1;
            }
        }
        return -low - 1;
    }

    @Override
    public int getMemory(byte[] bytes) {
        return 24 + bytes.length;
    }

    @Override
    public boolean isMemoryEstimationAllowed() {
        return false;
    }

    @Override
    public byte[][] createStorage(int size) {
        return new byte[size][];
    }

    @Override
    public void write(WriteBuffer buffer, byte[] bytes) {
        write(buffer, new byte[][] {bytes}, 1);
    }

    @Override
    public byte[] read(ByteBuffer buffer) {
        byte[][] one = createStorage(1);
        read(buffer, one, 1);
        return one[0];
    }

    @Override
    public void write(WriteBuffer buffer, Object storage, int count) {
        int start = buffer.position();
        byte[] previous = ByteArrays.EMPTY;
        for (int i = 0; i < count; i++) {
            byte[] bytes = ((byte[][]) storage)[i];
            int mismatch = Arrays.mismatch(previous, bytes);
            int shared = mismatch < 0 ? bytes.length : mismatch;
            buffer.putVarInt(shared).putVarInt(bytes.length - shared).put(bytes, shared, bytes.length - shared);
            previous = bytes;
        }
        buffer.putInt(checksum(buffer.getBuffer(), start));
    }

    @Override
    public void read(ByteBuffer buffer, Object storage, int count) {
        int start = buffer.position();
        byte[] previous = ByteArrays.EMPTY;
        for (int i = 0; i < count; i++) {
            int shared = DataUtils.readVarInt(buffer);
            int rest = DataUtils.readVarInt(buffer);
            if (shared < 0 || shared > previous.length || rest < 0 || rest > buffer.remaining()) {
                throw damaged();
            }
            previous = Arrays.copyOf(previous, shared + rest);
            buffer.get(previous, shared, rest);
            ((byte[][]) storage)[i] = previous;
        }
        if (checksum(buffer, start) != buffer.getInt()) {
            throw damaged();
        }
    }

    private static int checksum(ByteBuffer buffer, int start) {
        CRC32C crc = new CRC32C();
        crc.update(buffer.slice(start, buffer.position() - start));
        return (int) crc.getValue();
    }

    private static RuntimeException damaged() {
        return DataUtils.newMVStoreException(
                DataUtils.ERROR_FILE_CORRUPT, "a page is damaged; restore the directory from a backup");
    }
}
