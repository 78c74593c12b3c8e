package dev.kindred.datastore.store.embedded;

import java.util.HashMap;
import java.util.Map;
import org.h2.mvstore.Chunk;
import org.h2.mvstore.SingleFileStore;

/**
 * MVStore's file, with one repair. A crash in a checkpoint may leave a dead chunk overwritten, which recovery marks as
 * having no place. MVStore frees dead chunks in order and stops at such a one, so the file would grow for ever after.
 */
final class ChunkFile extends SingleFileStore {
    private static final int FIRST_BLOCK = 2;

    ChunkFile(int cacheMegabytes) {
        super(new HashMap<>(Map.<String, Object>of("cacheSize", cacheMegabytes)));
    }

    @Override
    protected void readStoreHeader(boolean recoveryMode) {
        super.readStoreHeader(recoveryMode);
        Map<Integer, ? extends Chunk<?>> chunks = getChunks();
        for (Chunk<?> chunk : chunks.values()) {
            if (chunk.block == 0) {
                // A place of no length, which is freed like any other.
                chunk.block = FIRST_BLOCK;
                chunk.len = 0;
            }
        }
    }
}
