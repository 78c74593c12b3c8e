package dev.kindred.datastore;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A moment after which a thread stops waiting for a database server, and gets a {@link StoreException}. A commit that
 * runs out of time is not applied, unless its exception is an {@link UnknownOutcomeException}.
 *
 * <pre>{@code
 * Optional<Entity> post = Deadline.after(Duration.ofSeconds(2)).call(() -> datastore.get(key));
 * }</pre>
 */
public final class Deadline {
    private static final ThreadLocal<@Nullable Deadline> CURRENT = new ThreadLocal<>();

    private final long nanoTime;

    private Deadline(long nanoTime) {
        this.nanoTime = nanoTime;
    }

    public static Deadline after(Duration limit) {
        return new Deadline(System.nanoTime() + limit.toNanos());
    }

    /** The earliest of those that this thread is {@linkplain #call under}; null if there is none. */
    public static @Nullable Deadline current() {
        return CURRENT.get();
    }

    /** So many nanoseconds, or fewer if this thread's deadline comes sooner. */
    public static long cap(long nanos) {
        Deadline deadline = current();
        return deadline == null ? nanos : Math.min(nanos, deadline.nanoTime - System.nanoTime());
    }

    /** Runs work in this thread. Within another such call, the earlier deadline holds. */
    public <T extends @Nullable Object> T call(Supplier<T> work) {
        Deadline outer = current();
        CURRENT.set(outer != null && outer.nanoTime - nanoTime < 0 ? outer : this);
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }

    /** Whether this thread is under a deadline that has passed. */
    public static boolean hasPassed() {
        return cap(1) <= 0;
    }
}
