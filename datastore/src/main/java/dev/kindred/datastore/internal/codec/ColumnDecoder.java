package dev.kindred.datastore.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.kindred.datastore.internal.bytes.ByteReader;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one property of many entities into an array. Short values that repeat become one object, which spares decoding,
 * memory, and hashing them later.
 */
public final class ColumnDecoder {
    /** What stands in a column for an entity that has no plain value there. */
    public enum Gap {
        ABSENT,
        /** The value is large, or lies in chunks or a damaged head, so the entity has to be decoded by itself. */
        UNREAD
    }

    private static final int LARGEST_VALUE = 1 << 10;
    private static final int LARGEST_SHARED = 48;
    private static final int SLOTS = 128;

    private final @Nullable Object[] values;
    private long bytes;

    private final byte[][] sources = new byte[SLOTS][];
    private final int[] starts = new int[SLOTS];
    private final int[] ends = new int[SLOTS];
    private final @Nullable Object[] shared = new Object[SLOTS];

    /** @param bytes about how much of the heap it takes */
    public record DecodedColumns(@Nullable Object[] values, long bytes) {}

    private ColumnDecoder(int rows) {
        values = new Object[rows];
        Arrays.fill(values, Gap.ABSENT);
        bytes = 4L * rows;
    }

    /** A column for each of some properties' numbers. It touches nothing but the heads, so any thread may do it. */
    public static List<DecodedColumns> decode(byte[][] heads, int[] ids) {
        ColumnDecoder[] columns = new ColumnDecoder[ids.length];
        Arrays.setAll(columns, unused -> new ColumnDecoder(heads.length));
        for (int row = 0; row < heads.length && ids.length > 0; row++) {
            if (!decodeRow(heads[row], row, ids, columns)) {
                for (ColumnDecoder column : columns) {
                    column.values[row] = Gap.UNREAD;
                }
            }
        }
        return Stream.of(columns)
                .map(column -> new DecodedColumns(column.values, column.bytes))
                .toList();
    }

    private static boolean decodeRow(byte[] head, int row, int[] ids, ColumnDecoder[] columns) {
        try {
            boolean plain = Bodies.isPlain(head);
            if (!plain && Bodies.chunkCount(head) > 0) {
                return false;
            }
            byte[] payload = plain ? head : Bodies.unpack(new Bodies.Body(head, List.of()));
            ByteReader in = new ByteReader(payload, plain ? Bodies.PAYLOAD_START : 0);
            for (int lacking = ids.length; lacking > 0 && in.hasMore(); ) {
                int id = in.smallVarint() >> 1;
                int start = in.position();
                ValueCodec.skip(in);
                for (int i = 0; i < ids.length; i++) {
                    if (ids[i] == id) {
                        columns[i].values[row] = columns[i].valueOf(payload, start, in.position(), plain);
                        lacking--;
                    }
                }
            }
            return true;
        } catch (IllegalArgumentException damaged) {
            // Decoding it by itself gives the error that names it.
            return false;
        }
    }

    private @Nullable Object valueOf(byte[] payload, int start, int end, boolean mayKeepPayload) {
        if (end - start > LARGEST_SHARED || !mayKeepPayload) {
            return end - start > LARGEST_VALUE ? Gap.UNREAD : read(payload, start, end);
        }
        int hash = 0;
        for (int i = start; i < end; i++) {
            hash = 31 * hash + payload[i];
        }
        int slot = hash & (SLOTS - 1);
        if (sources[slot] == null || !Arrays.equals(sources[slot], starts[slot], ends[slot], payload, start, end)) {
            shared[slot] = read(payload, start, end);
            sources[slot] = payload;
            starts[slot] = start;
            ends[slot] = end;
        }
        return shared[slot];
    }

    private @Nullable Object read(byte[] payload, int start, int end) {
        int tag = payload[start];
        Object value = ValueCodec.read(new ByteReader(payload, start));
        bytes += 40 + (end - start) * (tag == ValueType.LIST.tag || tag == ValueType.EMBEDDED.tag ? 8L : 1L);
        return tag == ValueType.LIST.tag ? Collections.unmodifiableList((List<?>) requireNonNull(value)) : value;
    }
}
