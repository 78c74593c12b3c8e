package dev.kindred.datastore.internal.index;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.internal.codec.Layout;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Snapshot;
import dev.kindred.datastore.spi.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One commit's changes to index entries, in key order and packed into a few rows; and a position among them. */
final class SortedRun implements Comparable<SortedRun> {
    static final int PART_BYTES = 8 << 10;

    private final Store store;
    private final int number;
    private int parts;
    private ByteReader part = new ByteReader(ByteArrays.EMPTY);
    private byte[] key = ByteArrays.EMPTY;
    private byte @Nullable [] value;

    SortedRun(Store store, int number) {
        this.store = store;
        this.number = number;
    }

    /** Replaces a batch's writes to index entries by a run, and says whether there were any. */
    static boolean pack(int number, Batch batch) {
        List<ByteWriter> parts = new ArrayList<>();
        byte[] previous = ByteArrays.EMPTY;
        for (var writes = batch.writes().entrySet().iterator(); writes.hasNext(); ) {
            Map.Entry<byte[], byte @Nullable []> write = writes.next();
            byte[] key = write.getKey();
            byte[] value = write.getValue();
            if (Layout.isIn(Layout.INDEX, key)) {
                if (parts.isEmpty() || parts.get(parts.size() - 1).size() >= PART_BYTES) {
                    parts.add(new ByteWriter());
                }
                int shared = Arrays.mismatch(previous, key);
                ByteWriter out = parts.get(parts.size() - 1);
                out.varint(shared).varint(key.length - shared).put(key, shared, key.length);
                if (value == null) {
                    out.varint(0);
                } else {
                    out.varint(value.length + 1L).put(value);
                }
                previous = key;
                writes.remove();
            }
        }
        for (int i = 0; i < parts.size(); i++) {
            // The batch has counted these bytes already.
            batch.writes().put(Layout.run(number, i), parts.get(i).toArray());
        }
        return !parts.isEmpty();
    }

    /** Moves to the next change, if there is one. */
    boolean advance() {
        if (!part.hasMore()) {
            // A snapshot that lasted would keep the file from reusing any space.
            try (Snapshot snapshot = store.briefSnapshot()) {
                byte[] next = snapshot.get(Layout.run(number, parts++));
                if (next == null) {
                    return false;
                }
                part = new ByteReader(next);
            }
        }
        int shared = part.smallVarint();
        byte[] rest = part.sized();
        key = Arrays.copyOf(key, shared + rest.length);
        System.arraycopy(rest, 0, key, shared, rest.length);
        long length = part.varint();
        value = length == 0 ? null : part.take(length - 1);
        return true;
    }

    void writeTo(Batch batch) {
        if (value == null) {
            batch.delete(key);
        } else {
            batch.put(key, value);
        }
    }

    /** Of two changes to one entry, the later commit's comes last and wins. */
    @Override
    public int compareTo(SortedRun other) {
        int order = ByteArrays.compare(key, other.key);
        return order != 0 ? order : Integer.compare(number, other.number);
    }
}
