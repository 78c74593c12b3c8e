package dev.kindred.datastore.spi;

/** The first {@code limit} keys from {@code from} up to but without {@code to}; the last ones if {@code reverse}. */
public record Range(byte[] from, byte[] to, boolean reverse, int limit) {
    public static Range between(byte[] from, byte[] to) {
        return new Range(from, to, false, Integer.MAX_VALUE);
    }

    public static Range prefixed(byte[] prefix) {
        return between(prefix, ByteArrays.afterPrefix(prefix));
    }

    public static Range only(byte[] key) {
        return new Range(key, ByteArrays.next(key), false, 1);
    }

    public Range first(int count) {
        return new Range(from, to, false, count);
    }

    public Range last(int count) {
        return new Range(from, to, true, count);
    }

    /** This range without the keys below {@code bound}. */
    public Range atLeast(byte[] bound) {
        return ByteArrays.compare(bound, from) > 0 ? new Range(bound, to, reverse, limit) : this;
    }

    /** This range without {@code bound} and the keys above it. */
    public Range below(byte[] bound) {
        return ByteArrays.compare(bound, to) < 0 ? new Range(from, bound, reverse, limit) : this;
    }

    /** What is left of this range once it has been read up to a key. */
    public Range after(byte[] key) {
        return reverse ? below(key) : atLeast(ByteArrays.next(key));
    }

    public boolean isEmpty() {
        return ByteArrays.compare(from, to) >= 0;
    }

    public boolean isOneKey() {
        return to.length == from.length + 1 && to[from.length] == 0 && ByteArrays.startsWith(to, from);
    }

    /** Whether the other starts in this range and ends no later. Limits and directions do not count. */
    public boolean encloses(Range other) {
        return contains(other.from) && ByteArrays.compare(other.to, to) <= 0;
    }

    public boolean contains(byte[] key) {
        return ByteArrays.compare(from, key) <= 0 && ByteArrays.compare(key, to) < 0;
    }
}
