package dev.kindred.datastore.internal.journal;

import dev.kindred.datastore.spi.Store;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * This process's snapshots that hold no connection. Records are applied once they are old, whoever may still be reading. So
 * a snapshot that has lived for a third of that time, and is behind the journal, is given a {@link Pin}.
 */
final class OpenSnapshots {
    private final Store store;
    private final Follower follower;
    private final Environment environment;
    private final Bounds bounds;
    private final Set<JournalSnapshot> unpinned = ConcurrentHashMap.newKeySet();

    OpenSnapshots(Store store, Follower follower, Environment environment, Bounds bounds) {
        this.store = store;
        this.follower = follower;
        this.environment = environment;
        this.bounds = bounds;
    }

    void add(JournalSnapshot snapshot) {
        unpinned.add(snapshot);
    }

    void remove(JournalSnapshot snapshot) {
        unpinned.remove(snapshot);
    }

    boolean isEmpty() {
        return unpinned.isEmpty();
    }

    /** The newest record that may be applied without overtaking any of them. */
    long oldestHead() {
        return unpinned.stream()
                .mapToLong(snapshot -> snapshot.overlay().head())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    void pinOld() {
        long now = environment.nanos();
        long head = follower.state().overlay().head();
        List<JournalSnapshot> behind = unpinned.stream()
                .filter(snapshot -> snapshot.overlay().head() != head && now - snapshot.began() > bounds.delay() / 10)
                .toList();
        if (behind.stream().anyMatch(snapshot -> now - snapshot.began() > bounds.delay() / 3)) {
            Pin pin = new Pin(store.snapshot(), environment);
            behind.forEach(snapshot -> snapshot.pinTo(pin));
            behind.forEach(unpinned::remove);
            pin.release();
        }
    }
}
