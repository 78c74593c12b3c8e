package dev.kindred.datastore.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** A growing array of bytes. */
public final class ByteWriter {
    private byte[] bytes;
    private int size;

    public ByteWriter() {
        this(48);
    }

    public ByteWriter(int capacity) {
        bytes = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** A full array is handed out as it is, since a later write has to replace it. */
    public byte[] toArray() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), size + (size >> 1) + 64));
        }
    }

    public ByteWriter put(int oneByte) {
        reserve(1);
        bytes[size++] = (byte) oneByte;
        return this;
    }

    public ByteWriter put(byte[] source) {
        return put(source, 0, source.length);
    }

    public ByteWriter put(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
        return this;
    }

    /** The low {@code count} bytes of a number, most significant first. */
    public ByteWriter bigEndian(long value, int count) {
        reserve(count);
        for (int shift = 8 * (count - 1); shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    /** Seven bits a byte, least significant first; the top bit says that more follow. */
    public ByteWriter varint(long value) {
        reserve(varintLength(value));
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[size++] = (byte) (rest | 0x80);
        }
        bytes[size++] = (byte) rest;
        return this;
    }

    public static int varintLength(long value) {
        return (70 - Long.numberOfLeadingZeros(value | 1)) / 7;
    }

    public ByteWriter zigzag(long value) {
        return varint(value << 1 ^ value >> 63);
    }

    public ByteWriter sized(byte[] source) {
        return varint(source.length).put(source);
    }

    public ByteWriter text(String text) {
        return sized(text.getBytes(UTF_8));
    }

    /** Bytes that keep their order and end in a zero: 0 is written as 1 1, and 1 as 1 2. */
    public ByteWriter terminated(byte[] source) {
        int start = 0;
        for (int i = 0; i < source.length; i++) {
            if ((source[i] & 0xFE) == 0) {
                put(source, start, i).put(1).put(source[i] + 1);
                start = i + 1;
            }
        }
        return put(source, start, source.length).put(0);
    }

    /** {@link #terminated} UTF-8. */
    public ByteWriter terminated(String text) {
        reserve(text.length() + 1);
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < 2 || next > 0x7F) {
                return terminated(text.getBytes(UTF_8));
            }
            bytes[size + i] = (byte) next;
        }
        size += text.length();
        return put(0);
    }

    /** A number that keeps its order: {@code zero} plus or minus the count of the significant bytes, then those. */
    public ByteWriter ordered(int zero, long value) {
        int count = orderedLength(value) - 1;
        return put(value < 0 ? zero - 1 - count : zero + count).bigEndian(value, count);
    }

    public static int orderedLength(long value) {
        return 1 + (71 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8;
    }
}
