package dev.kindred.datastore.internal.query;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.internal.catalog.KindInfo;
import dev.kindred.datastore.internal.codec.ColumnDecoder;
import dev.kindred.datastore.spi.Row;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some adjacent entities of a kind, with the properties that scans have asked for as columns. The process keeps segments in
 * an eighth of its heap. One is used only after the reader's snapshot has given the very bytes that it was made from, so it is
 * never stale, and a write costs the next scan the decoding of one segment.
 */
final class Segment {
    private static final Cache<Start, Segment> KEPT = Caffeine.newBuilder()
            .maximumWeight(Runtime.getRuntime().maxMemory() / 8)
            .<Start, Segment>weigher((start, segment) -> (int) Math.min(Integer.MAX_VALUE, segment.bytes.get()))
            .softValues()
            .executor(Runnable::run)
            .build();

    /** The row with its arrays, and the key. */
    private static final int BYTES_PER_ENTITY = 110;

    /** Where a segment begins: at this key of a store's rows, or the first after it. */
    record Start(Object store, String namespace, ByteBuffer from) {}

    /** For each entity, the ordered encodings of its values in a column; null where it has to be decoded by itself. */
    private record Encoded(KindInfo kind, byte[][][] values) {}

    private final Start start;

    /** Where the next one begins; null for the last. */
    final byte @Nullable [] end;

    private final byte[][] rowKeys;
    final byte[][] heads;
    final long storedBytes;
    private final AtomicLong bytes = new AtomicLong();
    private volatile WeakReference<@Nullable Object> seenIn = new WeakReference<>(null);
    private volatile Key @Nullable [] keys;
    private final Map<Integer, @Nullable Object[]> columns = new ConcurrentHashMap<>();
    private final Map<String, Encoded> encoded = new ConcurrentHashMap<>();

    Segment(Start start, List<Row> rows, byte @Nullable [] end) {
        this.start = start;
        this.end = end;
        rowKeys = new byte[rows.size()][];
        heads = new byte[rows.size()][];
        long size = 0;
        for (int i = 0; i < heads.length; i++) {
            rowKeys[i] = rows.get(i).key();
            heads[i] = rows.get(i).value();
            size += rowKeys[i].length + heads[i].length;
        }
        storedBytes = size;
        bytes.set(size + (long) BYTES_PER_ENTITY * (heads.length + 4));
    }

    static @Nullable Segment keptAt(Start start) {
        return KEPT.getIfPresent(start);
    }

    /** A store's cache gives the same arrays again, which makes this a comparison of addresses. */
    boolean isMadeFrom(List<Row> rows) {
        if (rows.size() != heads.length) {
            return false;
        }
        for (int i = 0; i < heads.length; i++) {
            Row row = rows.get(i);
            if (!Arrays.equals(row.value(), heads[i]) || !Arrays.equals(row.key(), rowKeys[i])) {
                return false;
            }
        }
        return true;
    }

    /** Whether a snapshot with this {@linkplain Snapshot#identity identity} has given its rows. */
    @SuppressWarnings("ReferenceEquality")
    boolean isIn(@Nullable Object snapshot) {
        return snapshot != null && seenIn.get() == snapshot;
    }

    void noteIn(@Nullable Object snapshot) {
        seenIn = new WeakReference<>(snapshot);
    }

    boolean has(int[] ids) {
        return keys != null && IntStream.of(ids).allMatch(columns::containsKey);
    }

    /** Decodes the keys and the columns that it lacks. Threads that race to do so come to the same. */
    void decode(int[] ids, int pathStart) {
        if (keys == null) {
            KeyDecoder decoder = new KeyDecoder(start.namespace());
            Key[] decoded = new Key[heads.length];
            Arrays.setAll(decoded, i -> decoder.keyOf(rowKeys[i], pathStart));
            keys = decoded;
        }
        int[] lacking = IntStream.of(ids).filter(id -> !columns.containsKey(id)).toArray();
        List<ColumnDecoder.DecodedColumns> decoded = ColumnDecoder.decode(heads, lacking);
        for (int i = 0; i < lacking.length; i++) {
            columns.put(lacking[i], decoded.get(i).values());
            bytes.addAndGet(decoded.get(i).bytes());
        }
        KEPT.put(start, this);
    }

    Key[] keys() {
        return requireNonNull(keys);
    }

    @Nullable
    Object[] column(int id) {
        return requireNonNull(columns.get(id));
    }

    /** A column as filters and sorts see it, which depends on the kind's defaults and collations. */
    @SuppressWarnings("ReferenceEquality") // a kind is described anew only when the catalog changes
    byte[][][] encoded(String column, KindInfo kind, IntFunction<byte @Nullable [][]> encode) {
        Encoded known = encoded.get(column);
        if (known != null && known.kind == kind) {
            return known.values;
        }
        byte[][][] values = new byte[heads.length][][];
        long size = 0;
        for (int row = 0; row < values.length; row++) {
            values[row] = encode.apply(row);
            for (int i = 0; values[row] != null && i < values[row].length; i++) {
                size += 48 + values[row][i].length;
            }
        }
        if (encoded.put(column, new Encoded(kind, values)) == null) {
            bytes.addAndGet(size);
            KEPT.put(start, this);
        }
        return values;
    }
}
