package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Placement;
import dev.kindred.datastore.spi.Row;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the journal: the commits that one process made together. Its random id and its predecessor's chain the
 * records, so that a reader notices when the database has gone back in time and used a number again.
 *
 * @param millis its author's wall clock
 * @param inTail whether its append has put it in the {@link Tail}
 */
record JournalRecord(
        long number,
        long id,
        long previousId,
        long millis,
        long author,
        RecordType sort,
        Control control,
        boolean inTail,
        Changes changes) {
    /** Each poll reads the newest header again, so a larger body goes into parts. */
    private static final int INLINE_BYTES = 7 << 10;

    /** A record that the server numbers is one row. Such a header is seldom the newest for long. */
    static final int PLACED_BYTES = 56 << 10;

    private static final int PART_BYTES = 128 << 10;

    private static final int FLAGS_OFFSET = 5 * Long.BYTES + 2;
    private static final int PINNING = 1;

    /** The server may have numbered the record. In the place of the previous id it has the number of its basis. */
    private static final int PLACED = 2;

    private static final int IN_TAIL = 4;

    private static final long UNKNOWN_ID = 0;

    /** The codes are stored, and count up from 0. */
    enum RecordType {
        COMMITS(0),
        /** Changes of control, and writes that a lease's holder may see late. */
        HOUSEKEEPING(1),
        /** A commit that wrote the ordinary rows itself. What was cached before it is void. */
        DIRECT(2);

        private static final List<RecordType> BY_CODE = List.of(values());

        final int code;

        RecordType(int code) {
            this.code = code;
        }
    }

    /** One that does nothing but take the number after another's. */
    static JournalRecord emptyAfter(long number, long id, long author, Control control, Environment environment) {
        return new JournalRecord(
                number + 1,
                environment.random(),
                id,
                environment.millis(),
                author,
                RecordType.HOUSEKEEPING,
                control,
                false,
                Changes.NONE);
    }

    /** Adds the record's rows, on the conditions that its number is free and that its predecessor is not trimmed. */
    Batch appendTo(Batch batch) {
        return writeTo(batch.alone().expect(JournalRows.header(number - 1), JournalRows.bytesOf(previousId)));
    }

    Batch writeTo(Batch batch) {
        boolean placed = batch.placement() != null;
        ByteWriter body = new ByteWriter((int) Math.min(changes.bytes(), PART_BYTES) + 16);
        changes.write(body);
        byte[] bytes = body.toArray();
        int parts = placed || bytes.length <= INLINE_BYTES ? 0 : (bytes.length + PART_BYTES - 1) / PART_BYTES;
        for (int part = 0; part < parts; part++) {
            batch.put(
                    JournalRows.part(number, part),
                    Arrays.copyOfRange(bytes, part * PART_BYTES, Math.min(bytes.length, (part + 1) * PART_BYTES)));
        }
        ByteWriter header = new ByteWriter(48 + (parts == 0 ? bytes.length : 0))
                .bigEndian(id, Long.BYTES)
                .bigEndian(placed ? number - 1 : previousId, Long.BYTES)
                .bigEndian(millis, Long.BYTES)
                .bigEndian(author, Long.BYTES)
                .bigEndian(control.holder(), Long.BYTES)
                .put(sort.code)
                .put(control.stage().code)
                .put((control.pinning() ? PINNING : 0) | (placed ? PLACED : 0) | (inTail ? IN_TAIL : 0))
                .put(parts)
                .put(parts == 0 ? bytes : ByteArrays.EMPTY);
        return batch.expect(JournalRows.header(number), null).put(JournalRows.header(number), header.toArray());
    }

    static long idOf(Row header) {
        return new ByteReader(header.value()).bigEndian(Long.BYTES);
    }

    private static boolean isPlaced(Row header) {
        return (header.value()[FLAGS_OFFSET] & PLACED) != 0;
    }

    /** The number of the newest record that its author knew. */
    static long basisOf(Row header) {
        return isPlaced(header)
                ? new ByteReader(header.value(), Long.BYTES).bigEndian(Long.BYTES)
                : Placement.numberOf(header.key()) - 1;
    }

    /** With the id of the record that was read before it, if its author could not know that. */
    JournalRecord readAfter(long before) {
        return previousId == UNKNOWN_ID
                ? new JournalRecord(number, id, before, millis, author, sort, control, inTail, changes)
                : this;
    }

    /** @param parts the values of the rows before the header; null to leave the changes unread */
    static JournalRecord read(Row header, @Nullable List<byte[]> parts) {
        ByteReader in = new ByteReader(header.value());
        long id = in.bigEndian(Long.BYTES);
        long previous = in.bigEndian(Long.BYTES);
        long previousId = isPlaced(header) ? UNKNOWN_ID : previous;
        long millis = in.bigEndian(Long.BYTES);
        long author = in.bigEndian(Long.BYTES);
        long holder = in.bigEndian(Long.BYTES);
        RecordType sort = RecordType.BY_CODE.get(in.next());
        Control.Stage stage = Control.Stage.of(in.next());
        int flags = in.next();
        Control control = new Control(stage, holder, (flags & PINNING) != 0);
        int count = in.next();
        long number = Placement.numberOf(header.key());
        if (parts != null && parts.size() != count) {
            throw new StoreException(
                    "Record " + number + " of the journal lacks some of its parts. Restore the table from a dump.");
        }
        if (parts != null && count > 0) {
            ByteWriter body = new ByteWriter(count * PART_BYTES);
            parts.forEach(body::put);
            in = new ByteReader(body.toArray());
        }
        return new JournalRecord(
                number,
                id,
                previousId,
                millis,
                author,
                sort,
                control,
                (flags & IN_TAIL) != 0,
                parts == null ? Changes.NONE : Changes.read(in));
    }
}
