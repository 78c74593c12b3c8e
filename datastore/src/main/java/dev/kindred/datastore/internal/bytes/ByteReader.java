package dev.kindred.datastore.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads what {@link ByteWriter} wrote. Malformed input gives an {@link IllegalArgumentException}. */
public final class ByteReader {
    private final byte[] bytes;
    private int position;

    public ByteReader(byte[] bytes) {
        this(bytes, 0);
    }

    public ByteReader(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    public int position() {
        return position;
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    public void expectEnd() {
        if (hasMore()) {
            throw new IllegalArgumentException("bytes follow the end");
        }
    }

    private int advance(long count) {
        if (count < 0 || count > bytes.length - position) {
            throw new IllegalArgumentException("the bytes end too soon");
        }
        position += (int) count;
        return position - (int) count;
    }

    public int next() {
        return bytes[advance(1)] & 0xFF;
    }

    public byte[] take(long count) {
        int start = advance(count);
        return Arrays.copyOfRange(bytes, start, position);
    }

    /** Takes back the last {@link #next}. */
    public void back() {
        position--;
    }

    public void skip(long count) {
        advance(count);
    }

    public byte[] rest() {
        return take((long) bytes.length - position);
    }

    public long bigEndian(int count) {
        long value = 0;
        for (int i = advance(count); i < position; i++) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return value;
    }

    public long varint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = next();
            value |= (long) (next & 0x7F) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new IllegalArgumentException("a number is too long");
    }

    public int smallVarint() {
        long value = varint();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a number is too large");
        }
        return (int) value;
    }

    public long zigzag() {
        long value = varint();
        return value >>> 1 ^ -(value & 1);
    }

    public byte[] sized() {
        return take(varint());
    }

    public String text() {
        int start = advance(varint());
        return start == position ? "" : new String(bytes, start, position - start, UTF_8);
    }

    public String terminatedText() {
        int start = position;
        int next = next();
        while (next > 1) {
            next = next();
        }
        if (next == 0) {
            return new String(bytes, start, position - 1 - start, UTF_8);
        }
        position = start;
        return new String(terminated(), UTF_8);
    }

    public byte[] terminated() {
        ByteWriter plain = new ByteWriter();
        for (int next = next(); next != 0; next = next()) {
            plain.put(next == 1 ? next() - 1 : next);
        }
        return plain.toArray();
    }

    /** A hash of the bytes up to the next zero, which stay unread. */
    public int peekHash() {
        int hash = 0;
        for (int i = position; i < bytes.length && bytes[i] != 0; i++) {
            hash = 31 * hash + bytes[i];
        }
        return hash;
    }

    /** Passes over a terminated text if it is this one, in plain ASCII. */
    public boolean skipTerminated(String text) {
        int end = position + text.length();
        if (end >= bytes.length || bytes[end] != 0) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (bytes[position + i] != text.charAt(i) || bytes[position + i] < 2) {
                return false;
            }
        }
        position = end + 1;
        return true;
    }

    /** The rest of an {@linkplain ByteWriter#ordered ordered number} whose first byte has been read. */
    public long ordered(int zero, int first) {
        int count = first < zero ? zero - 1 - first : first - zero;
        if (count > Long.BYTES) {
            throw new IllegalArgumentException("a number is too long");
        }
        long value = bigEndian(count);
        return first < zero && count < Long.BYTES ? value | (-1L << (8 * count)) : value;
    }
}
