package dev.kindred.datastore.internal.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.mvstore.Chunk;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.SFChunk;
import org.h2.mvstore.SingleFileStore;

/** MVStore's file, with two repairs to its behaviour around crashes and one to its use of memory. */
final class ChunkFile extends SingleFileStore {
    static final int TARGET_FILL_PERCENT = 70;
    private static final int FIRST_BLOCK = 2;
    private static final long COMPACTION_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** What a page of small rows takes on the heap beyond its bytes in the file. */
    private static final int PAGE_OVERHEAD = 2_500;

    /** A change to one row has its whole page saved again, so MVStore's 16 KB would slow random updates of a large store. */
    private static final int PAGE_BYTES = 4 << 10;

    ChunkFile(int cacheMegabytes) {
        super(new HashMap<>(Map.<String, Object>of("cacheSize", cacheMegabytes, "pageSplitSize", PAGE_BYTES)));
    }

    /**
     * MVStore's header names the chunk before the newest, and recovery looks for a later one only where that predicted
     * it and at the end of the file. A chunk in reused space would be lost, so every sync brings the header up to date.
     */
    @Override
    public void sync() {
        super.sync();
        Chunk<?> newest = lastChunk;
        if (newest != null) {
            storeHeader.putAll(Map.of("block", newest.block, "chunk", newest.id, "version", lastChunkVersion()));
            StringBuilder text = DataUtils.appendMap(new StringBuilder(), storeHeader);
            byte[] fields = text.toString().getBytes(ISO_8859_1);
            DataUtils.appendMap(text, "fletcher", DataUtils.getFletcher32(fields, 0, fields.length));
            byte[] header = text.append('\n').toString().getBytes(ISO_8859_1);
            writeFully(
                    null,
                    0,
                    ByteBuffer.allocate(FIRST_BLOCK * DataFile.BLOCK_BYTES)
                            .put(0, header)
                            .put(DataFile.BLOCK_BYTES, header));
            super.sync();
        }
    }

    /**
     * A crash in a checkpoint may leave a dead chunk overwritten, which recovery marks as having no place. MVStore frees
     * dead chunks in order and stops at such a one, so the file would grow for ever after.
     */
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

    /**
     * MVStore bounds a compaction by its bytes in the file, and pages of small rows take many times that on the heap. So
     * it may choose only among as many of the emptiest chunks as fit there.
     */
    @Override
    @SuppressWarnings("unchecked") // SFChunk is not public in H2 2.3, so no code here may cast to it
    public Collection<SFChunk> getRewriteCandidates() {
        List<Chunk<?>> emptiestFirst = new ArrayList<Chunk<?>>(getChunks().values())
                .stream()
                        .filter(chunk -> chunk.maxLenLive > 0 && chunk.version < lastChunkVersion())
                        .filter(chunk -> 100 * chunk.maxLenLive < TARGET_FILL_PERCENT * chunk.maxLen)
                        .sorted(Comparator.comparingDouble(chunk -> (double) chunk.maxLenLive / chunk.maxLen))
                        .toList();
        List<Chunk<?>> fitting = new ArrayList<>();
        long heap = 0;
        for (Chunk<?> chunk : emptiestFirst) {
            Map<String, String> fields = DataUtils.parseMap(chunk.asString());
            long pages = DataUtils.readHexLong(fields, "livePages", DataUtils.readHexLong(fields, "pages", 0));
            heap += chunk.maxLenLive + pages * PAGE_OVERHEAD;
            if (heap > COMPACTION_HEAP_BYTES && !fitting.isEmpty()) {
                break;
            }
            fitting.add(chunk);
        }
        return (Collection<SFChunk>) (Collection<?>) fitting;
    }
}
