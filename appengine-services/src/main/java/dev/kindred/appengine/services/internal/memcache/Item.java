package dev.kindred.appengine.services.internal.memcache;

import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import java.nio.ByteBuffer;

/**
 * A cached value, or the hold that a delete leaves so that nobody adds the key again too soon.
 *
 * @param flags the client's note of the value's type, or {@link #HOLD}
 * @param expires in milliseconds since 1970; 0 is never
 * @param version what the cache that it was read from knows it by
 */
record Item(ByteString value, int flags, long expires, long version) {
    private static final int HOLD = -1;
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES;

    static Item of(ByteString value, int flags, long expires) {
        return new Item(value, flags, expires, 0);
    }

    static Item holdUntil(long expires) {
        return of(ByteString.EMPTY, HOLD, expires);
    }

    boolean hasExpired() {
        return expires != 0 && expires <= System.currentTimeMillis();
    }

    boolean isValue() {
        return flags != HOLD && !hasExpired();
    }

    byte[] toBytes() {
        ByteBuffer bytes =
                ByteBuffer.allocate(HEADER_BYTES + value.size()).putInt(flags).putLong(expires);
        value.copyTo(bytes);
        return bytes.array();
    }

    static Item fromBytes(byte[] stored, long version) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        int flags = bytes.getInt();
        long expires = bytes.getLong();
        return new Item(ByteString.copyFrom(bytes), flags, expires, version);
    }
}
