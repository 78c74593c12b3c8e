package dev.kindred.datastore.spi;

import java.util.Arrays;

/**
 * How each row of a range names another row: by {@code prefix} and the end of its own key. That end starts at {@code
 * offset} plus the unsigned bytes of its value from {@code firstLength} up to {@code endLength}.
 */
public record Lookup(byte[] prefix, int offset, int firstLength, int endLength) {
    /** Where in the row's key the end starts. */
    public int start(Row row) {
        int start = offset;
        for (int i = firstLength; i < endLength; i++) {
            start += row.value()[i] & 0xFF;
        }
        return start;
    }

    public byte[] target(Row row) {
        return ByteArrays.concat(prefix, Arrays.copyOfRange(row.key(), start(row), row.key().length));
    }
}
