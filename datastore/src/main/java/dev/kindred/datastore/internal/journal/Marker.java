package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Range;
import dev.kindred.datastore.spi.Row;
import dev.kindred.datastore.spi.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the table's ordinary rows have got. They have every record up to {@code applied} and none after {@code reached}.
 * The two differ while a run is applied in pieces.
 *
 * @param applier the process that wrote it
 * @param token differs at each write, so that appliers can compare and set
 */
record Marker(long applied, long reached, long applier, long token) {
    static final Range ROW = Range.only(JournalRows.MARKER);

    static @Nullable Marker of(byte @Nullable [] value) {
        if (value == null) {
            return null;
        }
        ByteReader in = new ByteReader(value);
        return new Marker(
                in.bigEndian(Long.BYTES), in.bigEndian(Long.BYTES), in.bigEndian(Long.BYTES), in.bigEndian(Long.BYTES));
    }

    static @Nullable Marker in(List<Row> rows) {
        return rows.isEmpty() ? null : of(rows.get(0).value());
    }

    /** Null if the store has no journal. */
    static @Nullable Marker read(Store store) {
        return in(store.readOnce(List.of(ROW)).get(0));
    }

    /** Whether an overlay on rows with this marker gives the state at its head. */
    boolean fits(Overlay overlay) {
        return applied >= overlay.floor() && reached <= overlay.head();
    }

    byte[] bytes() {
        return new ByteWriter(4 * Long.BYTES)
                .bigEndian(applied, Long.BYTES)
                .bigEndian(reached, Long.BYTES)
                .bigEndian(applier, Long.BYTES)
                .bigEndian(token, Long.BYTES)
                .toArray();
    }
}
