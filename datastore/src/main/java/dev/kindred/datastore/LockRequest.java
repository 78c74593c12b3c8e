package dev.kindred.datastore;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to {@linkplain Transaction#lock(Key, LockRequest) lock}. Start from {@link #EXCLUSIVE} or {@link #SHARED}.
 *
 * @param timeout the longest wait; null for {@link Settings#lockTimeout}
 */
public record LockRequest(boolean exclusive, @Nullable Duration timeout, boolean skipsLocked, boolean refreshes) {
    /** Makes all other holders and writers wait. */
    public static final LockRequest EXCLUSIVE = new LockRequest(true, null, false, false);

    /** Makes writers and exclusive holders wait. */
    public static final LockRequest SHARED = new LockRequest(false, null, false, false);

    public LockRequest {
        if (timeout != null && timeout.isNegative()) {
            throw new IllegalArgumentException(
                    "A lock's timeout cannot be negative. Give zero to fail without waiting.");
        }
    }

    /** Fails after this long; at once for zero. */
    public LockRequest waiting(Duration limit) {
        return new LockRequest(exclusive, limit, false, refreshes);
    }

    /** Leaves out the entities that it would have to wait for. */
    public LockRequest skippingLocked() {
        return new LockRequest(exclusive, timeout, true, refreshes);
    }

    /** Takes an entity as it is now, even if it has changed since the transaction read it. Use no earlier copy afterwards. */
    public LockRequest refreshing() {
        return new LockRequest(exclusive, timeout, skipsLocked, true);
    }
}
