package dev.kindred.datastore.internal.embedded;

import dev.kindred.datastore.spi.Batch;
import dev.kindred.datastore.spi.Range;
import java.nio.ByteBuffer;

/** The log's decoder, for the fuzzer. */
public final class LogBytes {
    private LogBytes() {}

    public static byte[] sample() {
        byte[] key = {1, 2};
        return LogRecord.numbered(
                LogRecord.encode(
                        new Batch().deleteRange(Range.only(key)).put(key, key).delete(new byte[] {3})),
                1);
    }

    /** Reads the bytes as a log, and as a payload whose checksum happens to fit. */
    public static void decode(byte[] bytes) {
        LogRecord record = LogRecord.readAt(bytes, 0);
        int end = record == null ? 0 : record.length();
        LogRecord.followsDamage(bytes, end, 0);
        LogRecord.wasWhole(bytes, end);
        (record == null ? new LogRecord(1, ByteBuffer.wrap(bytes)) : record).batch();
    }
}
