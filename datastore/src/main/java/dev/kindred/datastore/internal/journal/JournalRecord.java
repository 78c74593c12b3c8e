package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.StoreException;
import dev.kindred.datastore.internal.bytes.ByteReader;
import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.ByteArrays;
import dev.kindred.datastore.spi.Row;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the journal: the commits that one process made together. Its random id and its predecessor's chain the
 * records, so that a reader notices when the database has gone back in time and used a number again.
 *
 * @param millis its author's wall clock
 */
record JournalRecord(
        long number,
        long id,
        long previousId,
        long millis,
        long author,
        RecordType sort,
        Control control,
        Changes changes) {
    /** Each poll reads the newest header again, so a larger body goes into parts. */
    private static final int INLINE_BYTES = 7 << 10;

    /** A record that the server numbers is one row. Such a header is seldom the newest for long. */
    static final int PLACED_BYTES = 56 << 10;

    private static final int PART_BYTES = 128 << 10;

    /** Stored for the previous id of a record that the server numbers. */
    private static final long UNKNOWN_ID = 0;

    /** The codes are stored. */
    enum RecordType {
        COMMITS(0),
        /** Changes of control, and writes that a lease's holder may see late. */
        HOUSEKEEPING(1),
        /** A commit that wrote the ordinary rows itself. What was cached before it is void. */
        DIRECT(2);

        final int code;

        RecordType(int code) {
            this.code = code;
        }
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
        byte[] footprint = control.equals(Control.FREE) ? Footprints.writtenBy(changes) : Footprints.BARRIER;
        ByteWriter header = new ByteWriter(48 + (parts == 0 ? bytes.length : 0) + footprint.length)
                .bigEndian(id, Long.BYTES)
                .bigEndian(placed ? UNKNOWN_ID : previousId, Long.BYTES)
                .bigEndian(millis, Long.BYTES)
                .bigEndian(author, Long.BYTES)
                .bigEndian(control.holder(), Long.BYTES)
                .put(sort.code)
                .put(control.stage().code)
                .put(control.pinning() ? 1 : 0)
                .put(parts)
                .put(parts == 0 ? bytes : ByteArrays.EMPTY)
                .put(footprint);
        return batch.expect(JournalRows.header(number), null).put(JournalRows.header(number), header.toArray());
    }

    static long idOf(Row header) {
        return new ByteReader(header.value()).bigEndian(Long.BYTES);
    }

    /** With the id of the record that was read before it, if its author could not know that. */
    JournalRecord readAfter(long before) {
        return previousId == UNKNOWN_ID
                ? new JournalRecord(number, id, before, millis, author, sort, control, changes)
                : this;
    }

    /** @param parts the values of the rows before the header; null to leave the changes unread */
    static JournalRecord read(Row header, @Nullable List<byte[]> parts) {
        ByteReader in = new ByteReader(header.value());
        long id = in.bigEndian(Long.BYTES);
        long previousId = in.bigEndian(Long.BYTES);
        long millis = in.bigEndian(Long.BYTES);
        long author = in.bigEndian(Long.BYTES);
        long holder = in.bigEndian(Long.BYTES);
        int code = in.next();
        RecordType sort = Stream.of(RecordType.values())
                .filter(each -> each.code == code)
                .findFirst()
                .orElseThrow();
        Control control = new Control(Control.Stage.of(in.next()), holder, in.next() != 0);
        int count = in.next();
        long number = JournalRows.numberOf(header.key());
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
                number, id, previousId, millis, author, sort, control, parts == null ? Changes.NONE : Changes.read(in));
    }
}
