package dev.kindred.appengine.services.internal.memcache;

import com.google.appengine.api.memcache.MemcacheServicePb.MemcacheIncrementRequest;
import com.google.appengine.repackaged.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** Memcache's numbers: decimal text of 64 unsigned bits, which wraps when it grows and stops at 0 when it shrinks. */
final class Counters {
    /** The value is no such number. */
    static final class NotANumber extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static final int MOST_CHARACTERS = 21;

    private Counters() {}

    /** Gives the new number, or null if the key has none and the request gives none to start from. */
    static @Nullable Long increment(Items items, String key, MemcacheIncrementRequest request) {
        while (true) {
            Item read = items.get(key);
            Item start = read != null && read.isValue() ? read : initial(request);
            if (start == null) {
                return null;
            }
            long number = numberIn(start.value());
            long delta = request.getDelta();
            long changed = request.getDirection() == MemcacheIncrementRequest.Direction.INCREMENT
                    ? number + delta
                    : Long.compareUnsigned(number, delta) < 0 ? 0 : number - delta;
            if (items.replace(key, read, Item.of(textOf(changed), start.flags(), start.expires()))) {
                return changed;
            }
        }
    }

    private static @Nullable Item initial(MemcacheIncrementRequest request) {
        return request.hasInitialValue()
                ? Item.of(textOf(request.getInitialValue()), request.getInitialFlags(), 0)
                : null;
    }

    private static ByteString textOf(long number) {
        return ByteString.copyFromUtf8(Long.toUnsignedString(number));
    }

    private static long numberIn(ByteString value) {
        try {
            return Long.parseUnsignedLong(value.size() > MOST_CHARACTERS ? "" : value.toStringUtf8());
        } catch (NumberFormatException e) {
            throw new NotANumber();
        }
    }
}
