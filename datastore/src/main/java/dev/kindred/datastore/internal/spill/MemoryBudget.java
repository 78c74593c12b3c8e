package dev.kindred.datastore.internal.spill;

import dev.kindred.datastore.Settings;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that one query may hold, on one thread. Each operator takes a {@link Share}, and spills when that is full: when
 * it has half of the budget, when the query has all of it, or when all queries together have a third of the heap. A share
 * is never full below its minimum, so an operator that comes late still makes progress.
 */
public final class MemoryBudget {
    static final Cleaner CLEANER = Cleaner.create();

    private static final long PROCESS_BYTES = Runtime.getRuntime().maxMemory() / 3;
    private static final AtomicLong IN_PROCESS = new AtomicLong();

    /** The process hears of a query's memory in steps of this size, and so never of a small query's. */
    private static final long STEP = 1 << 20;

    private static final long SMALLEST_SHARE = 64 << 10;
    private static final ThreadLocal<@Nullable MemoryBudget> LENT = new ThreadLocal<>();

    private final Settings settings;
    private final long limit;
    private long used;
    private @Nullable AtomicLong reported;
    private long reportedSteps;

    public MemoryBudget(Settings settings) {
        this.settings = settings;
        this.limit = (long) settings.queryMegabytes() << 20;
    }

    /** The budget of the query on whose behalf this thread is starting another, or else a new one. */
    public static MemoryBudget lentOrNew(Settings settings) {
        MemoryBudget lent = LENT.get();
        return lent != null ? lent : new MemoryBudget(settings);
    }

    /** Has the datastore queries that some work starts draw on this budget. */
    public <T> T lend(Supplier<T> work) {
        MemoryBudget outer = LENT.get();
        LENT.set(this);
        try {
            return work.get();
        } finally {
            LENT.set(outer);
        }
    }

    public Share share() {
        return new Share(SMALLEST_SHARE);
    }

    /** A share for an operator that takes more passes over its files the less it has. */
    public Share largeShare() {
        return new Share(Math.max(SMALLEST_SHARE, largeShareBytes()));
    }

    long largeShareBytes() {
        return Math.min(limit, PROCESS_BYTES) / 16;
    }

    SpillFile newFile() {
        return new SpillFile(settings);
    }

    private void change(long bytes) {
        used += bytes;
        long steps = used / STEP;
        if (steps != reportedSteps) {
            if (reported == null) {
                AtomicLong own = new AtomicLong();
                // Results that are abandoned must not keep their part.
                CLEANER.register(this, () -> IN_PROCESS.addAndGet(-own.get()));
                reported = own;
            }
            IN_PROCESS.addAndGet(steps * STEP - reported.getAndSet(steps * STEP));
            reportedSteps = steps;
        }
    }

    /** What one operator holds. */
    public final class Share {
        private final long minimum;
        private long bytes;
        private long rows;

        private Share(long minimum) {
            this.minimum = minimum;
        }

        /** Counts one more row. */
        public void add(long size) {
            rows++;
            bytes += size;
            change(size);
        }

        public boolean isFull() {
            return rows >= settings.maxRowsInMemory()
                    || (bytes > minimum && (bytes > limit / 2 || used > limit || IN_PROCESS.get() > PROCESS_BYTES));
        }

        public long bytes() {
            return bytes;
        }

        public void clear() {
            change(-bytes);
            bytes = 0;
            rows = 0;
        }
    }
}
