package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.Snapshot;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A real snapshot of the table, which keeps its rows from moving on under snapshots that last long. They take turns on it. */
final class Pin {
    private final Snapshot table;
    private final @Nullable Marker marker;
    private final CombiningLock lock;
    private final AtomicInteger users = new AtomicInteger(1);

    /** The caller is its first user. */
    Pin(Snapshot table, Environment environment) {
        this.table = table;
        this.lock = new CombiningLock(environment);
        try {
            this.marker = Marker.of(table.get(JournalRows.MARKER));
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
    }

    @Nullable
    Marker marker() {
        return marker;
    }

    boolean fits(Overlay overlay) {
        return marker != null && marker.fits(overlay);
    }

    <T extends @Nullable Object> T read(Overlay overlay, Function<Snapshot, T> work) {
        return lock.call(() -> work.apply(new OverlaidTable(overlay, table)));
    }

    Pin share() {
        users.incrementAndGet();
        return this;
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            table.close();
        }
    }
}
