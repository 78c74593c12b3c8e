package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.internal.bytes.ByteWriter;
import dev.kindred.datastore.spi.Range;

/** The keys of the journal's own rows. They sort before all others, and the layers above never see them. */
final class JournalRows {
    static final Range ALL = Range.prefixed(new byte[] {0, 0});
    /** See {@link Tail}. */
    static final byte[] TAIL = {0, 0, 0};

    static final byte[] MARKER = {0, 0, 1};

    /** Where a process that keeps losing the race for the next number says so. It follows the records, so polls bring it. */
    static final byte[] WAITING = {0, 0, 3};

    static final byte[] AFTER_WAITING = {0, 0, 3, 0};

    /** A record's header comes after its parts, so that reading on from a header reads none of that record's parts. */
    static final int HEADER = 0xFF;

    private static final byte[] RECORDS = {0, 0, 2};

    private JournalRows() {}

    /** Where a record's rows begin. */
    static byte[] start(long number) {
        return new ByteWriter(12).put(RECORDS).bigEndian(number, Long.BYTES).toArray();
    }

    static byte[] part(long number, int part) {
        return new ByteWriter(12)
                .put(RECORDS)
                .bigEndian(number, Long.BYTES)
                .put(part)
                .toArray();
    }

    static byte[] header(long number) {
        return part(number, HEADER);
    }

    static boolean isHeader(byte[] key) {
        return (key[key.length - 1] & 0xFF) == HEADER;
    }

    static byte[] bytesOf(long number) {
        return new ByteWriter(Long.BYTES).bigEndian(number, Long.BYTES).toArray();
    }
}
